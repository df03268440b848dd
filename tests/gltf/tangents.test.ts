import { expect, test } from 'vitest';
import { measure } from '../../src/node/index.ts';
import { drawn, GltfFile, rounded, row } from './build.ts';

const png = await row([128, 128, 255, 255]).png().toBuffer();

interface Shape {
  positions: number[];
  /** As glTF has them, with V running down. */
  uvs: number[];
  indices: number[];
  normals?: number[];
}

/** Two triangles that face +Z and share the edge at x = 0, where the picture is mirrored. It stands upright. */
const MIRRORED: Shape = {
  positions: [0, 0, 0, 0, 1, 0, 1, 0, 0, -1, 0, 0],
  uvs: [0, 1, 0, 0, 1, 1, 1, 1],
  indices: [0, 2, 1, 0, 1, 3],
};

/** A strip around the Y axis, on which U follows the angle. */
function cylinder(sides: number): Shape {
  const shape = { positions: [], normals: [], uvs: [], indices: [] } as Required<Shape>;
  for (let i = 0; i <= sides; i++) {
    const [x, z] = [Math.sin, Math.cos].map((of) => of((2 * Math.PI * i) / sides));
    shape.positions.push(x, 0, z, x, 1, z);
    shape.normals.push(x, 0, z, x, 0, z);
    shape.uvs.push(i / sides, 1, i / sides, 0);
    if (i < sides) shape.indices.push(...[0, 2, 3, 0, 3, 1].map((corner) => 2 * i + corner));
  }
  return shape;
}

const bumpy = (map: object) => ({ normalTexture: map });

function fileOf(shape: Shape, materialWith: (map: object) => object = bumpy, file = new GltfFile()) {
  const { positions, uvs, indices, normals = positions.map((_, i) => Number(i % 3 === 2)) } = shape;
  const attributes = { NORMAL: file.accessor('VEC3', normals), TEXCOORD_0: file.accessor('VEC2', uvs) };
  const material = file.add('materials', materialWith({ index: file.texture(png) }));
  const primitive = { attributes, material, indices: file.accessor('SCALAR', Uint32Array.from(indices)) };
  file.node({ mesh: file.mesh(primitive, positions) });
  return file;
}

async function cornerTangents(file: GltfFile) {
  const [{ mesh }] = drawn(await file.scene());
  return [...mesh.indices].map((vertex) => rounded(mesh.tangents?.subarray(vertex * 4, vertex * 4 + 4)));
}

test.each<[string, (map: object) => object]>([
  ['a normal map', bumpy],
  ["a clearcoat's", (map) => ({ extensions: { KHR_materials_clearcoat: { clearcoatNormalTexture: map } } })],
  ['anisotropy', () => ({ extensions: { KHR_materials_anisotropy: { anisotropyStrength: 1 } } })],
])("%s gets tangents towards the picture's right, split at a mirror seam", async (_, material) => {
  // On both halves cross(+Z, tangent) * w is +Y, the picture's top.
  const [right, left] = [Array(3).fill([1, 0, 0, 1]), Array(3).fill([-1, 0, 0, -1])];
  expect(await cornerTangents(fileOf(MIRRORED, material))).toEqual([...right, ...left]);
});

test('on a cylinder they follow the circle, and no vertex is added', async () => {
  const { normals = [] } = cylinder(12);
  const [{ mesh }] = drawn(await fileOf(cylinder(12)).scene());
  const expected = Array.from({ length: 26 }, (_, i) => [normals[i * 3 + 2], 0, -normals[i * 3], 1]);
  expect(rounded(mesh.tangents, 3)).toEqual(rounded(expected.flat(), 3));
});

test('a vertex that is split keeps its joints', async () => {
  const file = fileOf(MIRRORED);
  Object.assign(file.json.meshes[0].primitives[0].attributes, {
    JOINTS_0: file.accessor('VEC4', new Uint8Array(16)),
    WEIGHTS_0: file.accessor('VEC4', Array(4).fill([1, 0, 0, 0]).flat()),
  });
  file.json.nodes[0].skin = file.add('skins', { joints: [file.node({ translation: [0, 0, 5] })] });
  const scene = await file.scene();
  expect([drawn(scene)[0].mesh.vertexCount, measure(scene).bounds]).toEqual([6, { min: [-1, 0, 5], max: [1, 1, 5] }]);
});

test('degenerate triangles and coordinates that are not numbers harm no others', async () => {
  const positions = [...MIRRORED.positions, 2, 2, 0];
  const shape = { positions, uvs: [...MIRRORED.uvs, Number.NaN, 0], indices: [0, 2, 1, 3, 3, 0, 2, 4, 1] };
  const tangents = await cornerTangents(fileOf(shape));
  expect(tangents.slice(0, 3)).toEqual(Array(3).fill([1, 0, 0, 1]));
  expect(tangents.flat().every(Number.isFinite)).toBe(true);
});

test.each<[string, (map: object) => object]>([
  ['no map reads them', () => ({})],
  ['the map is turned', (map) => bumpy({ ...map, extensions: { KHR_texture_transform: { rotation: 1 } } })],
  ['the map is mirrored', (map) => bumpy({ ...map, extensions: { KHR_texture_transform: { scale: [-1, 1] } } })],
])('there are none where %s', async (_, material) => {
  expect(drawn(await fileOf(MIRRORED, material).scene())[0].mesh.tangents).toBeUndefined();
});

test('a fan that would take minutes goes without, and the rest of the file does not', async () => {
  const rim = cylinder(30_000);
  const fan = { ...rim, indices: Array.from({ length: 29_000 }, (_, i) => [1, 2 * i, 2 * i + 2]).flat() };
  const scene = await fileOf(MIRRORED, bumpy, fileOf(fan)).scene();
  expect(drawn(scene).map(({ mesh }) => mesh.tangents !== undefined)).toEqual([false, true]);
});

test('a budget that has no room for making them still admits the file', async () => {
  const file = fileOf(cylinder(5000));
  const hasTangents = async (memory: number) =>
    drawn(await file.scene({ budget: { memory } }))[0].mesh.tangents !== undefined;
  expect([await hasTangents(2e6), await hasTangents(20e6)]).toEqual([false, true]);
});
