import { describe, expect, it } from 'vitest';
import { corners, expectNear, failure, loadFiles, pixel, signedAreas } from './support.ts';
import { grid, INDICES, PLY_ENCODINGS, writePly, writePlyElements, XYZ } from './writers.ts';

const { points } = grid(1);
const rgb = (type) => ['red', 'green', 'blue'].map((name) => `${type} ${name}`);
const TWO_FACES = [[INDICES], [[[0, 1, 3]], [[0, 3, 2]]]];

describe.each(PLY_ENCODINGS)('%s', (encoding) => {
  const ply = (elements, comments, others) =>
    loadFiles({ 'a.ply': writePlyElements(encoding, elements, comments), ...others });

  it.each(['char', 'uchar', 'short', 'ushort', 'int', 'uint', 'float', 'double'])(
    'reads %s among unknown things',
    async (type) => {
      const z = type.startsWith('u') ? 200 : -100;
      const { mesh } = await ply({
        camera: [
          ['double focal', 'list ushort short junk'],
          [
            [1.5, [1, 2]],
            [2.5, []],
          ],
        ],
        face: [
          ['uchar flags', `list ${type} ${type} vertex_index`],
          [
            [7, [0, 1, 3, 2]],
            [7, []],
            [7, [0, 1, 2]],
          ],
        ],
        vertex: [
          [`${type} z`, 'list uchar float junk', `${type} y`, `${type} x`],
          points.map(([x, y], i) => [z, Array(i).fill(9), y, x]),
        ],
      });
      expectNear(
        corners(mesh),
        [0, 1, 3, 0, 3, 2, 0, 1, 2].map((i) => [points[i][0], points[i][1], z]),
      );
    },
  );

  it.each([
    ['uchar', [255, 128, 0, 51], [1, 0.21586, 0, 0.2]],
    ['uchar', [255, 128, 0, 0], [1, 0.21586, 0, 1]],
    ['ushort', [65535, 32896, 0, 65535], [1, 0.21586, 0, 1]],
    ['float', [1, 0.5, 0, 0.5], [1, 0.21404, 0, 0.5]],
    ['float', [255, 128, 0, 1], [1, 0.21586, 0, 1]],
  ])('reads the %s colour %j', async (type, color, expected) => {
    const vertex = [[...XYZ, ...rgb(type), `${type} alpha`], points.map((point) => [...point, ...color])];
    expectNear(corners((await ply({ vertex, face: TWO_FACES })).mesh, 'colors')[0], expected);
  });

  it('prefers the colours of faces to blank ones on vertices', async () => {
    const { mesh } = await ply({
      vertex: [[...XYZ, ...rgb('uchar')], points.map((point) => [...point, 192, 192, 192])],
      face: [
        [INDICES, ...rgb('uchar')],
        [
          [[0, 1, 3], 255, 0, 0],
          [[0, 3, 2], 0, 0, 255],
        ],
      ],
    });
    expect(corners(mesh, 'colors').map(([red]) => red)).toEqual([1, 1, 1, 0, 0, 0]);
  });

  it('gives faces their own UVs and textures', async () => {
    const face = [
      [INDICES, 'list uchar float texcoord', 'int texnumber'],
      [
        [[0, 1, 3], [0, 0, 1, 0, 1, 1], 1],
        [[0, 3, 2], [0.5, 0.5, 1, 1, 0, 1], 0],
      ],
    ];
    const pictures = { 'Tex A.png': await pixel(10, 0, 0), 'b.png': await pixel(20, 0, 0) };
    const { nodes } = await ply(
      { vertex: [XYZ, points], face },
      ['comment TextureFile Tex A.png', 'comment TextureFile b.png'],
      pictures,
    );
    expect(nodes.map(({ material, mesh }) => [material.map.picture.data[0], corners(mesh, 'uvs').flat()])).toEqual([
      [20, [0, 0, 1, 0, 1, 1]],
      [10, [0.5, 0.5, 1, 1, 0, 1]],
    ]);
  });

  it('shares a vertex among the faces that give it the same UV', async () => {
    const rows = [
      [
        [0, 1, 3],
        [0, 0, 1, 0, 1, 1],
      ],
      [
        [0, 3, 2],
        [0, 0, 1, 1, 0, 1],
      ],
    ];
    const { mesh } = await ply({ vertex: [XYZ, points], face: [[INDICES, 'list uchar float texcoord'], rows] });
    expect([mesh.vertexCount, corners(mesh, 'uvs')]).toEqual([4, corners(mesh).map(([x, y]) => [x, y])]);
  });

  it("keeps the vertices' UVs and normals, and replaces a normal of zero", async () => {
    const rows = points.map(([x, y, z], i) => [x, y, z, i && 3, 0, 0, y, x]);
    const { mesh } = await ply({
      vertex: [[...XYZ, ...['nx', 'ny', 'nz', 's', 't'].map((name) => `float ${name}`)], rows],
      face: TWO_FACES,
    });
    expectNear(corners(mesh, 'normals').slice(0, 2), [0, 0, 1, 1, 0, 0]);
    expect(corners(mesh, 'uvs')).toEqual(corners(mesh).map(([x, y]) => [y, x]));
  });

  it('winds all the triangles of strips alike, and reads edges', async () => {
    const { nodes } = await ply({
      vertex: [XYZ, points],
      tristrips: [['list int int vertex_indices'], [[[0, 1, 2, 3, -1, 0, 1, 2, -1]]]],
      edge: [['int vertex1', 'int vertex2'], [[1, 2]]],
    });
    expect(signedAreas(nodes[0].mesh)).toEqual([1, 1, 1]);
    expectNear(corners(nodes[1].mesh), [points[1], points[2]]);
  });

  it('reads a cloud at map coordinates, without the points that are not numbers', async () => {
    const rows = [
      [NaN, NaN, NaN],
      [5e6 + 0.001, 0, 0],
      [5e6 + 0.002, 0, 0],
    ];
    const { mesh } = await ply({ vertex: [['double x', 'double y', 'double z'], rows], face: [[INDICES], []] });
    expect(mesh.topology).toBe('points');
    expectNear(corners(mesh), rows.slice(1), 1e-8);
  });

  it('names the face whose index is out of range', async () => {
    const loading = loadFiles({
      'a.ply': writePly(
        {
          points,
          faces: [
            [0, 1, 2],
            [0, 1, 4],
          ],
        },
        encoding,
      ),
    });
    expect(await failure(loading)).toBe(
      'invalid-file: a.ply, face 1: vertex 4 is out of range: the file has 4, counted from 0',
    );
  });

  it('checks a count against the size before it allocates', async () => {
    const bytes = Buffer.from(
      writePly(grid(1), encoding).toString('latin1').replace('vertex 4', 'vertex 4000000000'),
      'latin1',
    );
    expect(await failure(loadFiles({ 'a.ply': bytes }))).toContain(
      'it cannot hold the 4000000000 of "vertex" that it declares',
    );
  });
});

describe('text', () => {
  const TEXT = String(writePly(grid(1), 'ascii'));
  const ply = (text) => loadFiles({ 'a.ply': text });

  it.each([
    ['Windows line ends', TEXT.replaceAll('\n', ' \r\n')],
    ['returns alone', TEXT.replaceAll('\n', '\r')],
    ['empty lines', TEXT.replaceAll('\n', '\n\n')],
    ['a byte-order mark and free text', `\uFEFF${TEXT.replace('element', 'Créé par Blender\nelement')}`],
    ['a long header', TEXT.replace('element', `${'comment end_header soon\n'.repeat(500)}element`)],
    ['a strip with an index to a line', TEXT.replace('face 2', 'tristrips 1').replace(/3 0 1 3.*/s, '4\n0\n1\n2\n3\n')],
  ])('reads %s', async (_, text) => {
    const { mesh, warnings } = await ply(text);
    expect([signedAreas(mesh), warnings]).toEqual([[1, 1], []]);
  });

  it.each([
    [TEXT.replace('1 0 0\n', '1 0\n'), 'line 11: expected 3 numbers for vertex 1, but found 2'],
    [TEXT.replace('vertex 4', 'vertex 5'), 'line 14: expected 3 numbers for vertex 4, but found 4'],
    [TEXT.replace('1 0 0\n', '1 O 0\n'), 'line 11: expected a number, but found "O"'],
    [TEXT.replace('face 2', 'face 3'), 'face 2: the file is cut short: it declares 3'],
    [TEXT.replace('float x', 'real x'), 'line 4: the type is unknown in "property real x"'],
    [TEXT.replace('float x', 'float w'), 'header: the vertices have no x, y and z'],
    [TEXT.replace('1 0 0\n', 'inf 0 0\n'), 'vertex 1: a coordinate is too large or not a number'],
  ])('refuses bad file %#', async (text, message) => {
    expect(await failure(ply(text))).toBe(`invalid-file: a.ply, ${message}`);
  });

  it('warns of rows that the header does not declare', async () => {
    expect((await ply(TEXT.replace('face 2', 'face 1'))).warnings).toEqual([
      'a.ply: the data after the rows that its header declares is ignored',
    ]);
  });
});
