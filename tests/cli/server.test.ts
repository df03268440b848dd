// One renderer as a server uses it.
import { type ChildProcessWithoutNullStreams, spawn } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { createRenderer, Light, loadScene } from '../../src/node/index.ts';
import { boxFile, coverage, decode, PROJECT } from '../support/command.ts';

const boxScene = (size) => loadScene(Buffer.from(boxFile('obj', size)));

async function cpuRenderer() {
  const renderer = await createRenderer({ backend: 'cpu', threads: 2 });
  onTestFinished(() => renderer.dispose());
  return renderer;
}

async function heavyScene() {
  const scene = await boxScene();
  for (let i = 0; i < 300; i++) scene.add(new Light({ position: [i / 100, 5, 5] }));
  scene.settings.set({ size: [1200, 1200], shadows: false });
  return scene;
}

test('overlapping calls each get their own picture', async () => {
  const renderer = await cpuRenderer();
  const scenes = await Promise.all([1, 2, 3, 4, 5, 6].map((height) => boxScene([1, height, 2])));
  const draw = (scene, i) => renderer.render(scene, { size: [40 + i, 40] });
  const together = await Promise.all(scenes.map(draw));
  for (const [i, scene] of scenes.entries()) expect(together[i]).toEqual(await draw(scene, i));
});

test('the event loop turns while a picture is drawn, and an abort leaves the renderer sound', async () => {
  const renderer = await cpuRenderer();
  const [small, heavy] = [await boxScene(), await heavyScene()];
  const before = await renderer.render(small, { size: [32, 32] });
  const stop = new AbortController();
  // This timer can fire before the picture is done only if the loop is free.
  setTimeout(() => stop.abort(), 20);
  await expect(renderer.render(heavy, { signal: stop.signal })).rejects.toMatchObject({ name: 'AbortError' });
  expect(await renderer.render(small, { size: [32, 32] })).toEqual(before);
});

test('a picture is drawn whole although its workers are killed', async () => {
  const workers = [];
  const collect = (worker) => workers.push(worker);
  process.on('worker', collect);
  onTestFinished(() => void process.off('worker', collect));
  const renderer = await cpuRenderer();
  const scene = await heavyScene();
  const before = await renderer.render(scene);
  const drawing = renderer.render(scene);
  await new Promise((resolve) => setTimeout(resolve, 20));
  expect(workers.length).toBeGreaterThan(0);
  await Promise.all(workers.map((worker) => worker.terminate()));
  expect(Buffer.compare((await drawing).data, before.data)).toBe(0);
  expect(Buffer.compare((await renderer.render(scene)).data, before.data)).toBe(0);
});

describe('the example thumbnail server', () => {
  let server: ChildProcessWithoutNullStreams;
  let address: string;
  beforeAll(async () => {
    server = spawn(process.execPath, [join(PROJECT, 'examples/thumbnail-server.mjs'), '0']);
    [address] = await once(createInterface(server.stdout), 'line');
  });
  afterAll(() => server.kill());
  const post = (query, body) => fetch(address + query, { method: 'POST', body });

  test('answers many requests at once, and a bad one alone', async () => {
    const uploads = ['obj', 'stl', 'ply'].flatMap((format) => [24, 48, 96].map((size) => ({ format, size })));
    const [bad, ...good] = await Promise.all([
      post('', 'v 0 0 0\nf 1 2 3\n'),
      ...uploads.map(({ format, size }) => post(`?size=${size}`, boxFile(format))),
    ]);
    expect([bad.status, await bad.text()]).toEqual([422, expect.stringMatching(/^upload/)]);
    for (const [i, response] of good.entries()) {
      const picture = await decode(Buffer.from(await response.arrayBuffer()));
      expect(picture.width).toBe(uploads[i].size);
      expect(coverage(picture).height).toBeGreaterThan(0.8 * picture.width);
    }
  });

  const copies = (count, more) => ({ mesh: { shape: 'box' }, repeat: { count }, ...more });
  test.each([
    ['instances', { nodes: [copies(2000, { mesh: { shape: 'sphere', segments: 300 } })] }],
    ['nodes', { nodes: [copies(3_999_999)] }],
    ['a dense shape', { nodes: [{ mesh: { shape: 'sphere', segments: 4096 } }] }],
    ['lights', { nodes: [copies(1)], lights: [{ type: 'directional', repeat: { count: 10_000 } }] }],
    ['layers', { nodes: [copies(1000, { material: { opacity: 0.1 } })], render: { size: [1, 1] } }],
  ])('refuses too much work in %s, and answers the next request', async (_, scene) => {
    const response = await post('?size=1024', JSON.stringify(scene));
    expect([response.status, await response.text()]).toEqual([422, expect.stringContaining('the budget is')]);
    expect((await post('', boxFile())).status).toBe(200);
  });

  test('refuses a size that is no number', async () => {
    expect((await post('?size=big', boxFile())).status).toBe(422);
  });
});
