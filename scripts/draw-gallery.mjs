// Draws the small pictures in the lab's gallery. Run it after `npm run build` whenever an example's look has changed.
import sharp from 'sharp';
import { createRenderer, loadScene } from '../dist/node/index.js';

const [WIDTH, HEIGHT] = [240, 135];
/** Drawing larger and shrinking keeps thin lines and small lights. */
const OVERSIZE = 4;
const SHOWN = ['sine-wave', 'capsule', 'four-terms', 'deferred-highlights', 'windmill', 'night', 'shelf'];

const renderer = await createRenderer({ backend: 'cpu' });
for (const id of SHOWN) {
  const scene = await loadScene(`examples/${id}.json`);
  const { data, width, height } = await renderer.render(scene, { size: [WIDTH * OVERSIZE, HEIGHT * OVERSIZE] });
  await sharp(data, { raw: { width, height, channels: 4 } })
    .resize(WIDTH, HEIGHT)
    .webp({ quality: 85 })
    .toFile(`src/viewer/lab/assets/${id}.webp`);
}
renderer.dispose();
