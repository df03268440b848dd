import suzanneUrl from '@pmndrs/assets/models/suzi.glb.js';
import { TeapotGeometry } from 'three/addons/geometries/TeapotGeometry.js';
import { box, loadModel } from '../../dist/node/index.js';

/** Quads along each side of the teapot's 32 patches. */
const TEAPOT_SEGMENTS = 20;

function groupsOf(size, values) {
  return Array.from({ length: values.length / size }, (_, i) => [...values.slice(size * i, size * (i + 1))]);
}

/** Each distinct value of `vectors` as one line, and for each vector the number of its line. */
function objPool(keyword, vectors, decimals) {
  const lines = vectors.map((vector) => `${keyword} ${vector.map((part) => Number(part.toFixed(decimals))).join(' ')}`);
  const numbers = new Map([...new Set(lines)].map((line, i) => [line, i + 1]));
  return { lines: [...numbers.keys()], numbers: lines.map((line) => numbers.get(line)) };
}

function obj(comment, { positions, uvs, normals, triangles }) {
  const pools = [objPool('v', positions, 5), objPool('vt', uvs, 3), objPool('vn', normals, 3)];
  const corner = (vertex) => pools.map(({ numbers }) => numbers[vertex]).join('/');
  const faces = triangles.map((triangle) => `f ${triangle.map(corner).join(' ')}`);
  return [`# ${comment}`, ...pools.flatMap(({ lines }) => lines), ...faces, ''].join('\n');
}

/** It stands on y = 0 and is 1 high. */
export function teapotObj() {
  const { attributes, index } = new TeapotGeometry(0.5, TEAPOT_SEGMENTS).translate(0, 0.5, 0);
  return obj("Martin Newell's Utah teapot, divided by three.js. See CREDITS.md.", {
    positions: groupsOf(3, attributes.position.array),
    uvs: groupsOf(2, attributes.uv.array),
    normals: groupsOf(3, attributes.normal.array),
    triangles: groupsOf(3, index.array),
  });
}

/** The original has no UVs, so a picture is cast on it from the front. */
export async function suzannePly() {
  const { root } = await loadModel(Buffer.from(suzanneUrl.split(',')[1], 'base64'));
  const { mesh } = root.descendants().find((node) => node.mesh);
  const header = [
    'ply',
    'format binary_little_endian 1.0',
    "comment Blender's Suzanne, from @pmndrs/assets (CC0). See CREDITS.md.",
    `element vertex ${mesh.vertexCount}`,
    ...['x', 'y', 'z', 'nx', 'ny', 'nz', 's', 't'].map((name) => `property float ${name}`),
    `element face ${mesh.primitiveCount}`,
    'property list uchar ushort vertex_indices',
    'end_header\n',
  ];
  const normals = groupsOf(3, mesh.normals);
  const vertices = groupsOf(3, mesh.positions).flatMap(([x, y, z], i) => [x, y, z, ...normals[i], x + 0.5, y + 0.5]);
  const bytesOf = ({ buffer }) => Buffer.from(buffer);
  const faces = groupsOf(3, mesh.indices).flatMap((corners) => [Buffer.of(3), bytesOf(Uint16Array.from(corners))]);
  return Buffer.concat([Buffer.from(header.join('\n')), bytesOf(Float32Array.from(vertices)), ...faces]);
}

/** One sail of a windmill along +Y, facing +Z: a stock, a leading board, and a lattice half covered by its cloth. */
export function bladeObj() {
  const beams = [
    { size: [0.24, 8, 0.24], center: [0, 4, 0] },
    { size: [0.36, 6.2, 0.05], center: [-0.3, 4.8, 0] },
    { size: [0.62, 6.2, 0.02], center: [0.43, 4.8, -0.05] },
    ...[0.74, 1.2, 1.66].map((x) => ({ size: [0.07, 6.27, 0.07], center: [x, 4.8, 0] })),
    ...Array.from({ length: 13 }, (_, i) => ({ size: [1.66, 0.07, 0.09], center: [0.83, 1.7 + (6.2 * i) / 12, 0] })),
  ];
  const all = { positions: [], uvs: [], normals: [], triangles: [] };
  for (const { size, center } of beams) {
    const { positions, uvs, normals, indices } = box({ size });
    all.triangles.push(...groupsOf(3, indices).map((corners) => corners.map((i) => i + all.positions.length)));
    all.positions.push(...groupsOf(3, positions).map((point) => point.map((part, axis) => part + center[axis])));
    all.uvs.push(...groupsOf(2, uvs));
    all.normals.push(...groupsOf(3, normals));
  }
  return obj("A windmill's blade.", all);
}
