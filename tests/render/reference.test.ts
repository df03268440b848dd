// Each scene of tests/fixtures/reference lies beside the picture that Mesa's OpenGL draws of it.
import { readdirSync } from 'node:fs';
import { expect, it } from 'vitest';
import { loadPicture, loadScene } from '../../src/node/index.ts';
import { onEachBackend } from './support/backends.ts';
import { expectPicture } from './support/pictures.ts';

const folder = new URL('../fixtures/reference/', import.meta.url);
const names = readdirSync(folder).flatMap((file) => file.match(/.*(?=\.json$)/) ?? []);

it('has all of the scenes', () => expect(names).toHaveLength(33));

onEachBackend(({ render }) =>
  it.each(names)('draws %s as OpenGL does', async (name) => {
    const scene = await loadScene(new URL(`${name}.json`, folder));
    const expected = await loadPicture(new URL(`${name}.png`, folder));
    await expectPicture(await render(scene), expected, { tolerance: 4, share: 0.005 });
  }),
);
