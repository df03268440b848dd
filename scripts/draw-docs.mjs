// Draws docs/pictures/, or the folder that is given. Run `npm run build` first.
import { mkdir, readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import sharp from 'sharp';
import { createRenderer, encodeWebp, loadScene, renderSupersampled } from '../dist/node/index.js';
import { FIGURES } from './docs/figures.mjs';

const FIGURE_SIZE = [400, 300];
const EXAMPLE_SIZE = [640, 360];
const HERO_SIZE = [1600, 600];
const EXAMPLES = ['sine-wave', 'capsule', 'four-terms', 'deferred-highlights', 'windmill', 'night', 'shelf'];

const folder = process.argv[2] ?? 'docs/pictures';
const renderer = await createRenderer({ backend: 'cpu' });

async function drawWebp(name, scene, size) {
  const picture = await renderSupersampled(renderer, scene, 2, { size });
  await writeFile(join(folder, `${name}.webp`), await encodeWebp(picture, { quality: 92 }));
}

async function drawHero() {
  const scene = await loadScene(await readFile('scripts/docs/still-life.json'), { root: 'examples', strict: true });
  const { data, width, height } = await renderSupersampled(renderer, scene, 2, { size: HERO_SIZE });
  const picture = sharp(data, { raw: { width, height, channels: 4 } }).removeAlpha();
  await picture.png({ compressionLevel: 9, adaptiveFiltering: true }).toFile(join(folder, 'hero.png'));
}

await mkdir(folder, { recursive: true });
for (const [name, json] of Object.entries(FIGURES)) {
  const scene = await loadScene(Buffer.from(JSON.stringify(json)), { name, root: 'examples', strict: true });
  await drawWebp(name, scene, FIGURE_SIZE);
}
for (const name of EXAMPLES) await drawWebp(`example-${name}`, await loadScene(`examples/${name}.json`), EXAMPLE_SIZE);
await drawHero();
renderer.dispose();
