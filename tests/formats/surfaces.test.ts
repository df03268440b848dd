// What the readers work out about faces: their winding, their twins, their triangles, and whether they are damaged.
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { sweepTriangles } from '../../src/formats/geometry/sweep-line.ts';
import { corners, expectNear, failure, loadFiles, signedAreas } from './support.ts';
import { grid, WRITERS, writeBinaryStl, writeObj, writePly, writePlyElements } from './writers.ts';

const hill = grid(12, (x, y) => Math.sin(x / 4) * Math.cos(y / 4));

it.each(Object.entries(WRITERS))('smooths %s across triangles that are wound the other way', async (name, write) => {
  const isReversed = (face: number): boolean => face % 3 === 0 || face > 250;
  const mixed = { ...hill, faces: hill.faces.map(([a, b, c], i) => (isReversed(i) ? [a, c, b] : [a, b, c])) };
  const clean = corners((await loadFiles({ [name]: write(hill) })).mesh, 'normals');
  const { mesh } = await loadFiles({ [name]: write(mixed) });
  const opposite = (face: number) => [0, 2, 1].map((corner) => clean[face * 3 + corner].map((value) => -value));
  const expected = hill.faces.flatMap((_, i) => (isReversed(i) ? opposite(i) : clean.slice(i * 3, i * 3 + 3)));
  expectNear(corners(mesh, 'normals'), expected);
  expect(signedAreas(mesh).map((area) => area < 0)).toEqual(hill.faces.map((_, i) => isReversed(i)));
});

describe('a face that an OBJ file writes again for its back', () => {
  const SQUARE = 'v 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\n';
  const sides = async (faces: string) => {
    const files = {
      'a.obj': `mtllib a.mtl\n${SQUARE}${SQUARE}v 0 0 1\nv 0 0 -1\n${faces}`,
      'a.mtl': 'newmtl a\nnewmtl b',
    };
    const { nodes } = await loadFiles(files);
    return nodes.map(({ mesh, material }) => [material.name, mesh.primitiveCount, material.doubleSided]);
  };

  it('shows its front alone, however it is cut into triangles', async () => {
    expect(await sides('usemtl a\nf 1 2 3 4\nusemtl b\nf 8 7 6 5\n')).toEqual([
      ['a', 2, false],
      ['b', 2, false],
    ]);
  });

  it('leaves the other faces of its material double-sided', async () => {
    expect(await sides('usemtl a\nf 1 2 3\nf 1 2 9\nusemtl b\nf 3 2 1\n')).toEqual([
      ['a', 1, true],
      ['a', 1, false],
      ['b', 1, false],
    ]);
  });

  it('is not a face that is merely repeated, or one that two solids share', async () => {
    expect(await sides('usemtl a\nf 1 2 3\nusemtl b\nf 1 2 3\n')).toEqual([
      ['a', 1, true],
      ['b', 1, true],
    ]);
    const solids = 'usemtl a\nf 3 2 1\nf 1 2 9\nf 2 3 9\nf 3 1 9\nusemtl b\nf 1 2 3\nf 2 1 10\nf 3 2 10\nf 1 3 10\n';
    expect(await sides(solids)).toEqual([
      ['a', 4, true],
      ['b', 4, true],
    ]);
  });
});

describe('a concave polygon of many corners', () => {
  type Point = number[];
  const area = (points: Point[]): number =>
    points.reduce((sum, [x, y], i) => sum + (points.at(i - 1)[0] * y - x * points.at(i - 1)[1]), 0);
  const star = (radii: number[]): Point[] =>
    radii.map((radius, i) =>
      [Math.cos, Math.sin].map((part) => Math.fround(radius * part((2 * Math.PI * i) / radii.length))),
    );
  /** Bars up and down from a common line, with many corners level, in line or repeated. */
  const bars = (heights: [number, number][]): Point[] => [
    ...heights.flatMap(([down], x) => [
      [x, -down],
      [x + 1, -down],
    ]),
    ...heights
      .flatMap(([, up], x) => [
        [x, up],
        [x + 1, up],
      ])
      .reverse(),
  ];
  /** A strip with square holes, each reached by a cut from its top. */
  const holes = (count: number): Point[] => [
    [0, 0],
    [3 * count, 0],
    [3 * count, 3],
    ...Array.from({ length: count }, (_, i) => 3 * (count - i) - 1).flatMap((x) => [
      [x, 3],
      [x, 2],
      [x, 1],
      [x - 1, 1],
      [x - 1, 2],
      [x, 2],
      [x, 3],
    ]),
    [0, 3],
  ];
  const expectCovered = (outline: Point[]): void => {
    for (const points of [
      outline,
      outline.map(([x, y]) => [-y, x]),
      outline.map(([x, y]) => [-x, -y]),
      outline.map(([x, y]) => [x - y, x + y]),
    ]) {
      const triangles = sweepTriangles(points.flat()).map((corner) => points[corner]);
      let covered = 0;
      for (let at = 0; at < triangles.length; at += 3) covered += Math.abs(area(triangles.slice(at, at + 3)));
      expect(covered / area(points)).toBeCloseTo(1, 9);
    }
  };
  const length = fc.integer({ min: 1, max: 5 });

  it('is covered exactly once', () => {
    fc.assert(
      fc.property(fc.array(length, { minLength: 3, maxLength: 80, size: 'max' }), (radii) =>
        expectCovered(star(radii)),
      ),
      { seed: 1 },
    );
    fc.assert(
      fc.property(fc.array(fc.tuple(length, length), { minLength: 1, maxLength: 40, size: 'max' }), (heights) =>
        expectCovered(bars(heights)),
      ),
      { seed: 1 },
    );
    expectCovered(holes(5));
  });

  it('gives triangles of its own corners where it crosses itself', () => {
    const crossing = fc.array(fc.tuple(length, length), { minLength: 3, maxLength: 60, size: 'max' });
    fc.assert(
      fc.property(crossing, (points) => sweepTriangles(points.flat()).every((corner) => corner < points.length)),
      { seed: 1 },
    );
  });

  it('is read from a file', async () => {
    const points = star(Array.from({ length: 40_000 }, (_, i) => (i % 2 ? 100 : 20)));
    const { mesh } = await loadFiles({
      'a.obj': writeObj({ points: points.map((point) => [...point, 0]), faces: [[...points.keys()]] }),
    });
    const flat = corners(mesh);
    const areas = Array.from({ length: mesh.primitiveCount }, (_, i) => area(flat.slice(i * 3, i * 3 + 3)));
    expect(areas).toHaveLength(39_998);
    expect(areas.reduce((sum, part) => sum + Math.abs(part), 0) / area(points)).toBeCloseTo(1, 4);
  });
});

describe('signs of damage', () => {
  const warningsOf = async (name: string, contents: string | Uint8Array) =>
    (await loadFiles({ [name]: contents })).warnings;
  const text = Buffer.from(writeObj(hill)).toString();
  const lines = text.trimEnd().split('\n');
  const upTo = (count: number): string => lines.slice(0, count).join('\n');
  const CUT = [expect.stringContaining('a.obj: the file may be cut short')];

  it('are seen in an OBJ file that is cut', async () => {
    expect(await warningsOf('a.obj', `${upTo(100)}\n`)).toEqual(CUT);
    expect(await warningsOf('a.obj', `${upTo(lines.length - 150)}\n`)).toEqual(CUT);
    expect(await warningsOf('a.obj', upTo(lines.length - 10).slice(0, -1))).toEqual(CUT);
    expect(await failure(loadFiles({ 'a.obj': upTo(100) }, { strict: true }))).toMatch(/^invalid-file/);
  });

  it('are not seen in a whole one without a last line end, with a spare vertex, or of coloured points', async () => {
    for (const whole of [text.trimEnd(), `${text}v 0 0 0\n`, 'v 0 0 0 1 0 0\nv 1 0 0 0 1 0\n']) {
      expect(await warningsOf('a.obj', whole)).toEqual([]);
    }
  });

  it('are seen in a run of zeros in a binary file, but not in one empty triangle', async () => {
    const stl = Uint8Array.from(writeBinaryStl(hill));
    const record = (triangle: number): number => 84 + 50 * triangle;
    expect(await warningsOf('a.stl', stl.fill(0, record(9), record(10)))).toEqual([]);
    expect(await warningsOf('a.stl', stl.fill(0, record(100), record(110)))).toEqual([
      expect.stringContaining('triangles 101 to 110 are all zeros'),
    ]);
    const points = hill.points.map((point, i) => (i > 80 ? [0, 0, 0] : point));
    expect(await warningsOf('a.ply', writePly({ ...hill, points }, 'binary_little_endian'))).toEqual([
      expect.stringContaining('all zeros'),
    ]);
  });
});

it('refuses compressed splats by that name', async () => {
  const ply = writePlyElements('binary_little_endian', {
    chunk: [['float min_x'], [[0]]],
    vertex: [['uint packed_position'], [[1]]],
  });
  expect(await failure(loadFiles({ 'a.ply': ply }))).toMatch(/^unsupported: a.ply: compressed Gaussian splats/);
});
