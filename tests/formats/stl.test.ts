import { expect, it } from 'vitest';
import { corners, expectNear, failure, loadFiles, signedAreas } from './support.ts';
import { grid, writeBinaryStl, writeTextStl } from './writers.ts';

const stl = (contents) => loadFiles({ 'a.stl': contents });
const TEXT = String(writeTextStl(grid(1)));
const BINARY = writeBinaryStl(grid(1));
const withCount = (count) =>
  Buffer.concat([BINARY.subarray(0, 80), Buffer.from(Uint32Array.of(count).buffer), BINARY.subarray(84)]);

it.each([
  ['upper case', TEXT.toUpperCase()],
  ['a facet on one line', TEXT.replace(/\n(?=outer|vertex|endloop|endfacet)/g, ' ')],
  ['spaced keywords', TEXT.replaceAll('end', 'end ')],
  [
    'normals that are no numbers',
    TEXT.replace('0 0 0', '-nan(ind) 1.#QNAN0 -1.#IND00').replace('l 0 0 0', 'l *** *** ***'),
  ],
  ['a nameless solid after a byte-order mark', `\uFEFF${TEXT.replaceAll(' part', '')}`],
  ['a name made of keywords', TEXT.replaceAll('part', 'facet 1 vertex')],
  ['binary that is titled "solid"', writeBinaryStl(grid(1), { title: 'solid part\nfacet normal' })],
  [
    'binary with a line end after it',
    Buffer.concat([writeBinaryStl(grid(1), { title: 'solid part' }), Buffer.from('\r\n')]),
  ],
  ['binary whose count was never filled in', withCount(0)],
])('reads %s, welded and Z-up', async (_, contents) => {
  const { mesh, up, warnings, material } = await stl(contents);
  expect([signedAreas(mesh), mesh.vertexCount, up, warnings, material]).toEqual([[1, 1], 4, 'z', [], undefined]);
});

it('makes a node of each solid', async () => {
  const { nodes } = await stl(TEXT + TEXT.replaceAll('part', 'the lid'));
  expect(nodes.map(({ name, mesh }) => [name, mesh.primitiveCount])).toEqual([
    ['part', 2],
    ['the lid', 2],
  ]);
});

it('cuts a facet of four corners, at map coordinates', async () => {
  const points = [
    [0, 0],
    [2, 1],
    [0, 2],
    [1, 1],
  ].map(([x, y]) => [4e6 + x / 64, 5e6 + y / 64, 0]);
  expect(signedAreas((await stl(writeTextStl({ points, faces: [[0, 1, 2, 3]] }))).mesh)).toEqual([2 ** -12, 2 ** -12]);
});

const [RED, GREEN, BLUE] = [
  [1, 0, 0, 1],
  [0, 1, 0, 1],
  [0, 0, 1, 1],
];
it.each([
  ['VisCAM', '', [0xfc00, 0x801f], [RED, BLUE]],
  ['Magics', 'COLOR=\0\xff\0\xff', [0x001f, 0x8000], [RED, GREEN]],
  ['MeshLab', 'VCG COLOR=\x7f\x7f\x7f\xff', [0x801f, 0xfc00], [RED, BLUE]],
])('reads the colours of %s', async (_, title, colors, expected) => {
  const { mesh } = await stl(writeBinaryStl(grid(1), { title, colors }));
  expectNear(
    corners(mesh, 'colors'),
    expected.map((color) => [color, color, color]),
  );
});

it('makes a material of one colour, and nothing of filler', async () => {
  expect((await stl(writeBinaryStl(grid(1), { title: 'COLOR=\xff\0\0\xff' }))).material.diffuse).toEqual([1, 0, 0]);
  for (const filler of [0x2020, 0xcccc]) {
    expect((await stl(writeBinaryStl(grid(1), { colors: [filler, filler] }))).material).toBeUndefined();
  }
});

it.each([
  [BINARY.subarray(0, 150), 'a.stl, byte 150: the file is cut short: it declares 2 triangles and holds 1'],
  [withCount(4e9), 'a.stl, byte 184: the file is cut short: it declares 4000000000 triangles and holds 2'],
  [Buffer.alloc(84), 'a.stl, byte 80: the file has no triangles'],
  [
    writeBinaryStl(grid(1, (x, y) => (y > x ? NaN : 0))),
    'a.stl, triangle 2: a coordinate is too large or not a number',
  ],
  [TEXT.replace('endsolid part\n', ''), 'a.stl, line 15: the file is cut short: "endsolid" is missing'],
  [TEXT.replace(/vertex.*\n/, ''), 'a.stl, line 6: a facet has 2 corners, and needs 3'],
  [TEXT.replace('outer', 'otter'), 'a.stl, line 3: expected an STL keyword, but found "otter"'],
  ['solid a\nendsolid a\n', 'a.stl: the file has no triangles'],
])('refuses bad file %#', async (contents, message) => {
  expect(await failure(stl(contents))).toBe(`invalid-file: ${message}`);
});

it('warns of triangles past the declared count', async () => {
  expect((await stl(withCount(1))).warnings).toEqual(['a.stl: the data after its 1 triangles is ignored']);
});
