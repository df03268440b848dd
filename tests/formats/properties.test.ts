import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { CatchlightError, loadScene, measure } from '../../src/node/index.ts';
import { bytesOf, corners, expectNear, loadFiles, matches } from './support.ts';
import { grid, INDICES, PLY_ENCODINGS, WRITERS, writeBinaryStl, writePlyElements, XYZ } from './writers.ts';

const SEEDED = { seed: 5, numRuns: 60 };
const coordinate = fc.float({ min: -1e6, max: 1e6, noNaN: true });
const meshes = fc
  .array(fc.tuple(coordinate, coordinate, coordinate), { minLength: 1, maxLength: 20 })
  .chain((points) => {
    const vertex = fc.nat(points.length - 1);
    return fc.record({
      points: fc.constant(points),
      faces: fc.array(fc.tuple(vertex, vertex, vertex), { minLength: 1, maxLength: 30 }),
    });
  });

describe.each(Object.entries(WRITERS))('%s', (name, write) => {
  it('reads back a random mesh, with unit normals', () =>
    fc.assert(
      fc.asyncProperty(meshes, async ({ points, faces }) => {
        const { mesh } = await loadFiles({ [name]: write({ points, faces }) });
        const expected = faces.flat().map((vertex) => points[vertex]);
        expectNear(corners(mesh), expected, Math.max(...expected.flat().map(Math.abs)) * 1e-7);
        for (const normal of corners(mesh, 'normals')) expect(Math.hypot(...normal)).toBeCloseTo(1, 4);
      }),
      SEEDED,
    ));

  it('is told from its content', async () => {
    expect((await loadFiles({ download: write(grid(2)) })).mesh.primitiveCount).toBe(8);
    expect((await loadFiles({ 'misnamed.obj': write(grid(2)) })).mesh.primitiveCount).toBe(8);
  });

  it('reads a file of several blocks', async () => {
    const { points, faces } = grid(name.endsWith('stl') ? 110 : 190, (x, y) => Math.fround(Math.sin(x * y)));
    const bytes = write({ points, faces });
    const { mesh } = await loadFiles({ [name]: bytes });
    expect(bytes.length).toBeGreaterThan(2 ** 20);
    expect(matches(mesh, { points, faces })).toBe(true);
  });
});

it('reads decimal numbers as JavaScript does', () => {
  const value = fc.double({ min: -1e30, max: 1e30, noNaN: true });
  const text = fc.tuple(value, fc.nat(20), fc.constantFrom('toFixed', 'toExponential', 'toString'));
  const written = text.map(([x, digits, method]) => (method === 'toString' ? String(x) : x[method](digits)));
  return fc.assert(
    fc.asyncProperty(fc.array(written, { minLength: 1, maxLength: 50 }), async (numbers) => {
      const uvs = numbers.map((number) => `vt ${number}\n`).join('');
      const faces = numbers.map((_, i) => `f 1/${i + 1} 1 1\n`).join('');
      const { mesh } = await loadFiles({ 'a.obj': `v 0 0 0\n${uvs}${faces}` });
      const found = corners(mesh, 'uvs').filter((_, corner) => corner % 3 === 0);
      expect(found.map(([u]) => u + 0)).toEqual(numbers.map((number) => Math.fround(number) + 0));
    }),
    SEEDED,
  );
});

const RICH_OBJ = `mtllib a.mtl
v 0 0 0 1 0 0\nv 2 0 0\nv 2 1 0\nv 1 .5 1e-1\nv 0 1 0\nvt 0 0\nvt 1 1\nvn 0 0 1
o one\nusemtl red\ns 1\nf 1/1/1 2/2/1 3//1 4/1 \\\n 5\ns off\ng two\nf -1 -2 -3\nl 1/1 2/2 3/1\np 4\n`;
const RICH_MTL = 'newmtl red\nKa 1\nKd 1 0 0\nKs .5\nNs 10\nd 0.5\nillum 2\nmap_Kd -s 2 2 -clamp on a.png\n';
const richPly = (encoding) =>
  writePlyElements(encoding, {
    vertex: [[...XYZ, 'uchar red', 'uchar green', 'uchar blue'], grid(1).points.map((point) => [...point, 9, 99, 199])],
    face: [
      [INDICES, 'list uchar float texcoord'],
      [
        [
          [0, 1, 3, 2],
          [0, 0, 1, 0, 1, 1, 0, 1],
        ],
        [[0, 1, 2], []],
      ],
    ],
    tristrips: [['list int int vertex_indices'], [[[0, 1, 2, 3, -1, 1, 2, 3]]]],
    edge: [['int vertex1', 'int vertex2'], [[0, 3]]],
  });
const SAMPLES = {
  'rich.obj': RICH_OBJ,
  'a.mtl': RICH_MTL,
  'text.stl': WRITERS['text.stl'](grid(1)),
  'colors.stl': writeBinaryStl(grid(2), { title: 'COLOR=abcd', colors: [1, 2, 0x8000] }),
  ...Object.fromEntries(PLY_ENCODINGS.map((encoding) => [`${encoding}.ply`, richPly(encoding)])),
};

/** Resolves to whether it loaded. Anything but a sound scene or our error with the file's name fails the test. */
async function survives(name, bytes) {
  const files = new Map(Object.entries({ ...SAMPLES, [name]: bytes }).map(([key, value]) => [key, bytesOf(value)]));
  try {
    const scene = await loadScene(name === 'a.mtl' ? 'rich.obj' : name, { files, onWarning: () => {} });
    const { min, max } = measure(scene).bounds;
    expect([...min, ...max].every(Number.isFinite)).toBe(true);
    return true;
  } catch (error) {
    if (!(error instanceof CatchlightError)) throw error;
    expect(error.code).toMatch(/invalid-file|unknown-format|limit/);
    expect(error.message).toContain(name);
    expect(error.message).not.toMatch(/\p{Cc}/u);
    return false;
  }
}

describe.each(Object.entries(SAMPLES))('a damaged %s', (name, contents) => {
  const whole = Uint8Array.from(bytesOf(contents));

  it('gives a scene or our error when cut at any length', async () => {
    const loadable = [];
    for (let length = 0; length <= whole.length; length++)
      if (await survives(name, whole.subarray(0, length))) loadable.push(length);
    expect(loadable).toContain(whole.length);
    // These formats say where they end, so only the last words can go unnoticed.
    if (/stl|ply/.test(name)) expect(loadable[0]).toBeGreaterThan(whole.length - 'endsolid part'.length);
  });

  it('gives a scene or our error when bytes are changed', () => {
    const byte = fc.oneof(fc.nat(255), fc.constantFrom(...bytesOf('0123456789-./\\# \n\re')));
    const changes = fc.array(fc.tuple(fc.noBias(fc.nat(whole.length - 1)), byte), { minLength: 1, maxLength: 4 });
    return fc.assert(
      fc.asyncProperty(changes, async (list) => {
        const bytes = whole.slice();
        for (const [at, value] of list) bytes[at] = value;
        await survives(name, bytes);
      }),
      { ...SEEDED, numRuns: 600 },
    );
  });
});
