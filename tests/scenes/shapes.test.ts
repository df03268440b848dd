import { describe, expect, test } from 'vitest';
import {
  arrow,
  axes,
  box,
  capsule,
  cone,
  cylinder,
  grid,
  lathe,
  MATERIAL_NAMES,
  namedMaterial,
  plane,
  Scene,
  sineWave,
  sphere,
  torus,
} from '../../src/node/index.ts';
import { crossProduct, dotProduct, lengthOf, minus, unit } from '../../src/scene/vector.ts';

const { PI } = Math;
const at = (values, vertex) => [...values.subarray(3 * vertex, 3 * vertex + 3)];
const trianglesOf = (mesh) => Array.from({ length: mesh.primitiveCount }, (_, i) => at(mesh.indices, i));

const SOLIDS = [
  ['box', box({ size: [1, 2, 3], segments: 3 }), 6],
  ['sphere', sphere({ radius: 2 }), (4 / 3) * PI * 8],
  ['capsule', capsule({ radius: 1, height: 5 }), (4 / 3) * PI + 3 * PI],
  ['capsule with no middle', capsule({ radius: 1, height: 2 }), (4 / 3) * PI],
  ['cylinder', cylinder({ radius: 2, height: 3 }), 12 * PI],
  ['cone', cone({ radius: 2, height: 3 }), 4 * PI],
  ['torus', torus({ radius: 3, tube: 1 }), 6 * PI ** 2],
  [
    'lathe',
    lathe({
      outline: [
        [0, 0],
        [1, 0],
        [1, 0],
        [1, 1],
        [0, 4],
      ],
    }),
    2 * PI,
  ],
];

describe.each(SOLIDS)('%s', (_name, mesh, volume) => {
  test('encloses the volume that geometry gives', () => {
    const corners = trianglesOf(mesh).map((triangle) => triangle.map((vertex) => at(mesh.positions, vertex)));
    const enclosed = corners.reduce((sum, [a, b, c]) => sum + dotProduct(a, crossProduct(b, c)) / 6, 0);
    expect(Math.abs(enclosed / volume - 1)).toBeLessThan(0.01);
  });

  test('has no cracks: each edge is met once in each direction, at the very same points', () => {
    const point = (vertex) => at(mesh.positions, vertex).join();
    const edges = trianglesOf(mesh).flatMap((corners) =>
      corners.map((from, i) => [point(from), point(corners[(i + 1) % 3])]),
    );
    const forwards = new Set(edges.map(([from, to]) => `${from} ${to}`));
    expect(forwards.size).toBe(edges.length);
    expect(edges.filter(([from, to]) => !forwards.has(`${to} ${from}`))).toEqual([]);
  });

  test('has unit normals on the front side, and a picture that is not mirrored', () => {
    const faults = trianglesOf(mesh).filter((triangle) => {
      const [a, b, c] = triangle.map((vertex) => at(mesh.positions, vertex));
      const facing = unit(crossProduct(minus(b, a), minus(c, a)));
      const normals = triangle.map((vertex) => at(mesh.normals, vertex));
      const [s, t, u] = triangle.map((vertex) => [mesh.uvs[2 * vertex], mesh.uvs[2 * vertex + 1], 0]);
      const mirrored = crossProduct(minus(t, s), minus(u, s))[2] <= 0;
      return (
        mirrored || normals.some((normal) => Math.abs(lengthOf(normal) - 1) > 1e-6 || dotProduct(normal, facing) < 0.98)
      );
    });
    expect(faults).toEqual([]);
    expect(mesh.uvs.every((part) => part >= 0 && part <= 1)).toBe(true);
  });
});

test('flat shapes and guides have the sizes that were asked for', () => {
  expect(plane({ size: [4, 2] }).bounds).toEqual({ min: [-2, 0, -1], max: [2, 0, 1] });
  expect(at(plane().normals, 0).map(Math.abs)).toEqual([0, 1, 0]);
  expect(axes({ length: 3 }).bounds.max).toEqual([3, 3, 3]);
  expect(grid({ size: 6, segments: 3 })).toMatchObject({
    topology: 'lines',
    primitiveCount: 8,
    bounds: { max: [3, 0, 3] },
  });
  expect(arrow({ length: 2 }).bounds).toMatchObject({ min: { 1: 0 }, max: { 1: 2 } });
});

test('the sine wave follows the time, with exact normals however coarse it is', () => {
  const wave = sineWave({ size: 3, amplitude: 0.2, wavelength: 1.3, period: 5 });
  const scene = new Scene();
  scene.animations.push(wave.animation);
  scene.time = 1.1;
  wave.segments = 3;
  const along = (x) => 0.2 * Math.sin(2 * PI * (x / 1.3 + 1.1 / 5));
  const slope = (x) => (along(x + 1e-6) - along(x - 1e-6)) / 2e-6;
  expect(wave.primitiveCount).toBe(18);
  for (let vertex = 0; vertex < wave.vertexCount; vertex++) {
    const [x, y, z] = at(wave.positions, vertex);
    expect(y).toBeCloseTo(along(x) + along(z), 5);
    expect(dotProduct(at(wave.normals, vertex), unit([-slope(x), 1, -slope(z)]))).toBeCloseTo(1, 6);
  }
});

test.each([
  [() => sphere({ radius: -1 }), 'radius must be a number above 0, not -1'],
  [() => sphere({ diameter: 1 }), 'there is no option "diameter": this shape has radius, segments'],
  [() => sphere({ segments: 2.5 }), 'segments must be a whole number from 3 to 4096'],
  [() => capsule({ radius: 1, height: 1 }), 'height must be a number of at least 2'],
  [() => box({ size: [1, 2] }), 'size must be 3 numbers'],
  [() => box({ segments: 4096 }), 'the limit is 64000000'],
  [
    () =>
      lathe({
        outline: [
          [1, 1],
          [1, 1],
        ],
      }),
    'at least two different points',
  ],
  [() => namedMaterial('brass'), 'one of gold'],
])('a wrong option is refused: %#', (make, message) => {
  expect(make).toThrow(message);
});

test('each named material is new, and can be changed as it is made', () => {
  expect(MATERIAL_NAMES.map((name) => namedMaterial(name).name)).toEqual(MATERIAL_NAMES);
  expect(namedMaterial('gold')).not.toBe(namedMaterial('gold'));
  expect(namedMaterial('gold').reflectivity).toBeGreaterThan(0);
  expect(namedMaterial('rubber', { shininess: 3 })).toMatchObject({ shininess: 3, reflectivity: 0 });
});
