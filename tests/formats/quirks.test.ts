import { readdirSync } from 'node:fs';
import { afterAll, expect, it } from 'vitest';
import { createRenderer, loadScene } from '../../src/node/index.ts';

const QUIRKS = 'tests/fixtures/quirks';
const renderer = await createRenderer({ backend: 'cpu' });
afterAll(() => renderer.dispose());

function shareApart(a, b) {
  return a.data.filter((value, i) => Math.abs(value - b.data[i]) > 4).length / a.data.length;
}

it.each(readdirSync(QUIRKS))('%s draws as its clean twin does', async (quirk) => {
  const pictures = {};
  for (const name of readdirSync(`${QUIRKS}/${quirk}`).filter((file) => /\.(obj|stl|ply)$/.test(file))) {
    const scene = await loadScene(`${QUIRKS}/${quirk}/${name}`, { strict: true });
    pictures[name.split('.')[0]] = await renderer.render(scene, { width: 96, height: 96 });
  }
  expect(shareApart(pictures.odd, pictures.clean)).toBeLessThan(0.002);
  if (pictures.wrong) expect(shareApart(pictures.wrong, pictures.clean)).toBeGreaterThan(0.005);
});
