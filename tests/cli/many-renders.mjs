// Draws many different models with one renderer, and prints the megabytes in use after each tenth of them.
//
//   node tests/cli/many-renders.mjs cpu 2000
import { createRenderer, loadScene, Material, Texture } from 'catchlight';

const [backend, count] = [process.argv[2], Number(process.argv[3])];
const TEXTURE_SIDE = 256;

/** A rippled strip, whose length differs from one model to the next. */
function stripFile(seed) {
  const lines = [];
  for (let i = 0; i < 200 + ((seed * 37) % 400); i++) {
    lines.push(`v ${i / 200} ${i % 2} ${Math.sin(i / 20 + seed)}`, `vt ${i / 200} ${i % 2}`);
    if (i >= 2) lines.push('f -3/-3 -2/-2 -1/-1');
  }
  return Buffer.from(`${lines.join('\n')}\n`);
}

const renderer = await createRenderer({ backend });
const megabytes = [];
for (let seed = 1; seed <= count; seed++) {
  const scene = await loadScene(stripFile(seed));
  const data = new Uint8Array(TEXTURE_SIDE * TEXTURE_SIDE * 4).fill(255).fill(seed, 0, 3);
  const material = new Material({ map: new Texture({ width: TEXTURE_SIDE, height: TEXTURE_SIDE, data }) });
  for (const node of scene.descendants()) node.material = material;
  await renderer.render(scene, { size: [48 + (seed % 16), 48] });
  if (seed % (count / 10) === 0) megabytes.push(Math.round(process.memoryUsage.rss() / 2 ** 20));
}
renderer.dispose();
console.log(JSON.stringify(megabytes));
