// Scenes and callers far from the usual: vast, deep, degenerate, or short of memory.

import { setFlagsFromString } from 'node:v8';
import { runInNewContext } from 'node:vm';
import { Worker } from 'node:worker_threads';
import { afterEach, expect, it, onTestFinished, vi } from 'vitest';
import { Heap } from '../../src/cpu/heap.ts';
import { finiteIndices } from '../../src/gpu/finite-indices.ts';
import { box, createRenderer, Mesh, Node, plane, Scene, Sky, sphere, Texture } from '../../src/node/index.ts';
import { cpu, onEachBackend } from './support/backends.ts';
import { colorsIn, expectPicture, expectSameBytes, paint, pixelAt, pixelsApart } from './support/pictures.ts';
import { rayCaster } from './support/ray-caster.ts';
import { ball, GLOSSY, HEAD_ON, lamp, shown, square, stage, stillLife, sun, unlit } from './support/scenes.ts';

const SHADOWS = { settings: { shadows: true } };

afterEach(() => vi.restoreAllMocks());

async function ownRenderer() {
  const renderer = await createRenderer({ backend: 'cpu', threads: 1 });
  onTestFinished(() => renderer.dispose());
  return renderer;
}

onEachBackend(({ name, render, edges }) => {
  it.each([1e-25, 1e-15, 1e10, 1e15, 1e25])('lights a node that is scaled by %d as any other', async (scale) => {
    const sized = (by) =>
      stage([shown(ball(), GLOSSY, { scale: by }), sun()], { camera: { position: [0, by, 3 * by] } });
    await expectPicture(await render(sized(scale)), rayCaster(sized(1)).picture(), { edges });
  });

  it.each([
    // This one is near enough for the shadow maps to take it in, which gives them other texels.
    [100, 'perspective', 24],
    [1e4, 'orthographic', 3],
    [1e10, 'perspective', 3],
    [1e30, 'perspective', 3],
    [1e30, 'orthographic', 3],
  ])(
    'lights, shadows and grounds a model that has a stray corner %d below it (%s)',
    async (distance, projection, tolerance) => {
      const options = { camera: { projection, height: 3 }, settings: { shadows: true, ground: true } };
      const withCorners = (...corners) => {
        const { positions, indices, vertexCount: next } = ball();
        const mesh = new Mesh({
          positions: [...positions, ...corners.flat()],
          indices: [...indices, ...corners.map((_, i) => next + i)],
        });
        return stage([shown(mesh, GLOSSY), sun()], options);
      };
      const expected = await render(withCorners());
      expect(pixelsApart(expected, await render(withCorners(), { ground: false }), 8).length).toBeGreaterThan(50);
      const stray = [distance, -distance, 0];
      await expectPicture(await render(withCorners(stray, stray, stray)), expected, { tolerance, edges });
    },
  );

  it('still shows a stray that the camera looks at', async () => {
    const moon = shown(box({ size: 0.5 }), unlit([1, 0, 0]), { position: [0, 0, 5000] });
    const dense = shown(sphere({ segments: 64 }));
    for (const projection of ['perspective', 'orthographic']) {
      for (const z of [4997, 5003]) {
        const camera = { projection, position: [0, 0, z], target: moon.position };
        expect(pixelAt(await render(stage([dense, moon], { camera })), 32, 24)).toEqual([255, 0, 0, 255]);
      }
    }
  });

  it('shows what stands close by on a ground a million units wide', async () => {
    const ground = shown(plane({ size: 2e6 }), unlit([0, 1, 0]), { position: [0, -0.8, 0] });
    const picture = await render(stage([ground, shown(ball(), unlit([1, 0, 0]))]));
    expect(pixelAt(picture, 32, 24)).toEqual([255, 0, 0, 255]);
    // A GPU's own clipping may lose the nearest part of so large a triangle.
    if (name === 'cpu') expect(pixelAt(picture, 3, 46)).toEqual([0, 255, 0, 255]);
  });
});

it.each([
  ['triangles', [0, 1, 2, 0, 1, 3, 4, 0, 1, 2, 1, 0], [0, 1, 2, 2, 1, 0]],
  ['lines', [0, 3, 0, 1, 4, 2, 1, 2], [0, 1, 1, 2]],
  ['points', [4, 0, 3, 2], [0, 2]],
])('sends no %s with a corner that is not finite to a GPU', (topology, indices, kept) => {
  const positions = [0, 0, 0, 1, 0, 0, 0, 1, 0, 0, Number.NaN, 0, 0, 0, -Infinity];
  expect([...finiteIndices(new Mesh({ topology, positions, indices }))]).toEqual(kept);
});

it('lays the ground against a tilted model, and not against its box', async () => {
  const mesh = sphere({ radius: 0.8, segments: 96 });
  const turned = (rotation) =>
    cpu.render(stage([shown(mesh, unlit([1, 1, 1]), { rotation }), sun()], SHADOWS), { ground: true });
  const upright = await turned([0, 0, 0]);
  expect(colorsIn(upright).length).toBeGreaterThan(3);
  await expectPicture(await turned([45, 0, 35]), upright, { tolerance: 24, share: 0.002 });
});

it('keeps all below a node from casting, but for what says otherwise', async () => {
  const drawn = (group, own) => {
    const [floor, first, second] = stillLife();
    const children = [new Node({ children: [first.set({ castShadow: own[0] }), second.set({ castShadow: own[1] })] })];
    return cpu.render(stage([floor, new Node({ castShadow: group, children }), sun()], SHADOWS));
  };
  const expected = await drawn(undefined, [false, true]);
  expect(pixelsApart(expected, await drawn(undefined, []), 8).length).toBeGreaterThan(20);
  await expectSameBytes(await drawn(false, [undefined, true]), expected);
});

it('spends no shadow on strong lights whose range ends short of the scene', async () => {
  const distant = [1, 2, 3, 4].map((x) => lamp({ position: [x, 30, 0], range: 5, intensity: 1e5 }));
  const expected = await cpu.render(stage([...stillLife(), sun()], SHADOWS));
  await expectPicture(await cpu.render(stage([...stillLife(), sun(), ...distant], SHADOWS)), expected);
});

it('frames and moves a hierarchy that is deeper than the call stack', async () => {
  const leaf = shown(square(), unlit([1, 0, 0]));
  const scene = stage([], { camera: HEAD_ON });
  let parent = scene;
  for (let depth = 0; depth < 15_000; depth++) parent = parent.add(new Node());
  parent.add(leaf);
  expect(pixelAt(await cpu.render(scene), 32, 24)).toEqual([255, 0, 0, 255]);
  scene.children[0].position = [5, 0, 0];
  expect(leaf.worldMatrix[12]).toBe(5);
  expect(colorsIn(await cpu.render(scene))).toHaveLength(1);
});

it('draws the background where no vertex is a number, or a mesh or material was set to null', async () => {
  const nowhere = shown(new Mesh({ positions: Array(9).fill(Number.NaN) })).set({ material: null });
  const scene = new Scene({ children: [nowhere, shown(ball()).set({ mesh: null })], background: [0, 0, 1] });
  expect(colorsIn(await cpu.render(scene, { size: [16, 16], ground: true }))).toEqual(['0,0,255,255']);
});

it.each([Node, Scene])("takes over all of another node's children", (Parent) => {
  const children = [1, 2, 3, 4].map((name) => new Node({ name }));
  expect(new Parent({ children: new Node({ children }).children }).children).toEqual(children);
});

it('draws the same from addresses past 2 GB', async () => {
  const map = new Texture(paint(4, 4, (x, y) => [60 * x, 60 * y, 200, 128 + 40 * x]));
  const dense = shown(sphere({ radius: 0.4, segments: 96 }), { shading: 'vertex' }, { position: [0, 0.8, 0] });
  const sky = new Sky({ picture: paint(8, 4, (x, y) => [x * 30, y * 60, 0]) });
  const scene = stage([...stillLife({ map }), dense, sun(), lamp({ range: 6, castShadow: false })], {
    ...SHADOWS,
    sky,
  });
  const expected = await cpu.render(scene);
  const { allocate } = Heap.prototype;
  vi.spyOn(Heap.prototype, 'allocate').mockImplementationOnce(function (bytes) {
    allocate.call(this, 2 ** 31);
    return allocate.call(this, bytes);
  });
  const renderer = await ownRenderer();
  for (let frame = 0; frame < 2; frame++) await expectSameBytes(await renderer.render(scene), expected);
});

it('goes on after a scene whose see-through layers did not fit its memory', async () => {
  const { allocate } = Heap.prototype;
  vi.spyOn(Heap.prototype, 'allocate').mockImplementation(function (bytes) {
    return allocate.call(this, bytes > 4 * 2 ** 20 ? 2 ** 32 : bytes);
  });
  const layers = Array.from({ length: 60 }, (_, i) => shown(square(), { opacity: 0.1 }, { position: [0, 0, i / 60] }));
  const renderer = await ownRenderer();
  const crowded = renderer.render(stage(layers, { camera: HEAD_ON }), { size: [64, 64] });
  await expect(crowded).rejects.toMatchObject({ code: 'limit' });
  const scene = stage([...stillLife(), sun()]);
  await expectPicture(await renderer.render(scene), rayCaster(scene).picture());
});

it('stops the workers of a renderer that is dropped, once it has drawn what it was asked', async () => {
  setFlagsFromString('--expose-gc');
  const collect = runInNewContext('gc');
  const terminate = vi.spyOn(Worker.prototype, 'terminate');
  const scene = stage([...stillLife(), sun()]);
  const drawing = createRenderer({ backend: 'cpu', threads: 2 }).then((renderer) => renderer.render(scene));
  await vi.waitUntil(() => collect() ?? terminate.mock.calls.length >= 2, { timeout: 20_000 });
  await expectPicture(await drawing, rayCaster(scene).picture());
});
