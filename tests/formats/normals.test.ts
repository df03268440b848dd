import { expect, it } from 'vitest';
import { corners, expectNear, loadFiles } from './support.ts';
import { WRITERS, writeObj } from './writers.ts';

const onCircle = (i, sides) => [Math.cos((2 * Math.PI * i) / sides), Math.sin((2 * Math.PI * i) / sides)];

/** A closed prism along Z. Its first `2 * sides` triangles are the wall. */
function prism(sides) {
  const ring = Array.from({ length: sides }, (_, i) => i);
  const points = [...[0, 1].flatMap((z) => ring.map((i) => [...onCircle(i, sides), z])), [0, 0, 0], [0, 0, 1]];
  const next = (i) => (i + 1) % sides;
  const wall = ring.flatMap((i) => [
    [i, next(i), next(i) + sides],
    [i, next(i) + sides, i + sides],
  ]);
  const lids = ring.flatMap((i) => [
    [2 * sides, next(i), i],
    [2 * sides + 1, i + sides, next(i) + sides],
  ]);
  return { points, faces: [...wall, ...lids] };
}

function expectRound(mesh, sides) {
  const expected = corners(mesh).map(([x, y, z], corner) => (corner < sides * 6 ? [x, y, 0] : [0, 0, z * 2 - 1]));
  expectNear(corners(mesh, 'normals'), expected);
}

it.each(Object.entries(WRITERS))('%s: a prism of 12 sides is round, with sharp rims', async (name, write) => {
  const { mesh } = await loadFiles({ [name]: write(prism(12)) });
  expectRound(mesh, 12);
  expect(mesh.vertexCount).toBe(12 * 4 + 2);
});

it('keeps edges of 45 degrees sharp', async () => {
  const { mesh } = await loadFiles({ 'a.obj': writeObj(prism(8)) });
  const expected = Array.from({ length: 48 }, (_, corner) => [...onCircle(Math.floor(corner / 6) + 0.5, 8), 0]);
  expectNear(corners(mesh, 'normals').slice(0, 48), expected);
});

it('smooths across vertices that the file repeats', async () => {
  const { points, faces } = prism(64);
  const soup = {
    points: faces.flat().map((i) => points[i]),
    faces: faces.map((_, i) => [i * 3, i * 3 + 1, i * 3 + 2]),
  };
  expectRound((await loadFiles({ 'a.obj': writeObj(soup) })).mesh, 64);
});

it('smooths both sides of a surface that is stored twice', async () => {
  const { points, faces } = prism(12);
  const { mesh } = await loadFiles({
    'a.obj': writeObj({ points, faces: [...faces, ...faces.map((face) => face.toReversed())] }),
  });
  expectNear(
    corners(mesh, 'normals').slice(144, 216),
    corners(mesh)
      .slice(144, 216)
      .map(([x, y]) => [-x, -y, 0]),
  );
});

it('does not point the tip of a cone along its axis, however many faces meet there', async () => {
  const sides = 20_000;
  const points = [...Array.from({ length: sides }, (_, i) => [...onCircle(i, sides), 0]), [0, 0, 2]];
  const faces = Array.from({ length: sides }, (_, i) => [i, (i + 1) % sides, sides]);
  const { mesh } = await loadFiles({ 'a.obj': writeObj({ points, faces }) });
  expectNear(
    corners(mesh, 'normals').map(([, , z]) => z),
    Array(sides * 3).fill(1 / Math.sqrt(5)),
    1e-3,
  );
});

it.each([
  ['s 1', '', [0, Math.SQRT1_2, Math.SQRT1_2]],
  ['s 1', 'usemtl other', [0, Math.SQRT1_2, Math.SQRT1_2]],
  ['s 1', 's 2', [0, 0, 1]],
  ['s 0', 's 1', [0, 0, 1]],
  ['', '', [0, 0, 1]],
])('at a right angle, follows %j and then %j', async (first, second, normal) => {
  const text = `v 0 0 0\nv 1 0 0\nv 0 1 0\nv 0 0 1\n${first}\nf 1 2 3\n${second}\nf 2 1 4\n`;
  expectNear(corners((await loadFiles({ 'a.obj': text })).mesh, 'normals')[0], normal);
});

it('leaves a model with smoothing off to be shaded flat', async () => {
  expect((await loadFiles({ 'a.obj': `s off\n${writeObj(prism(64))}` })).mesh.normals).toBeUndefined();
});
