// Habits of real exporters that would otherwise draw a wrong picture without a word.
import { expect, it } from 'vitest';
import { loadScene, measure } from '../../src/node/index.ts';
import { GltfFile } from '../gltf/build.ts';
import { bytesOf, corners, expectNear, loadFiles, pixel, TRIANGLE } from './support.ts';

const FACE = `${TRIANGLE}vt 0 0\nf 1/1 2/1 3/1\n`;
const withLibrary = (mtl, others = {}) =>
  loadFiles({ 'a.obj': `mtllib a.mtl\nusemtl m\n${FACE}`, 'a.mtl': `newmtl m\n${mtl}\n`, ...others });

it.each([
  ['mtllib', `usemtl m\n${FACE}`],
  ['usemtl', `mtllib a.mtl\n${FACE}`],
])('finds the only material of a model that has no %s', async (_, obj) => {
  const { material, warnings } = await loadFiles({ 'a.obj': obj, 'a.mtl': 'newmtl m\nKd 1 0 0\n' });
  expect([material.diffuse, warnings]).toEqual([[1, 0, 0], []]);
});

it('says nothing of materials where a model names no library and has none', async () => {
  expect((await loadFiles({ 'a.obj': `usemtl m\n${FACE}` })).warnings).toEqual([]);
});

it('takes "d 0" for opaque only where it would hide the whole model', async () => {
  expect((await withLibrary('d 0')).material.opacity).toBe(1);
  const { nodes } = await loadFiles({
    'a.obj': `mtllib a.mtl\nusemtl hidden\n${FACE}usemtl shown\nf 1 2 3\n`,
    'a.mtl': 'newmtl hidden\nd 0\nnewmtl shown\n',
  });
  expect(nodes.map(({ material }) => material.opacity)).toEqual([0, 1]);
});

it('reads a colour in bytes as sRGB', async () => {
  expectNear((await withLibrary('Kd 255 128 0')).material.diffuse, [1, 0.21586, 0]);
  expect((await withLibrary('Kd 2 1 0')).material.diffuse).toEqual([2, 1, 0]);
});

it.each([
  ['map_Ka my skin.png', 'my skin.png'],
  ['map_Kd my%20skin.png', 'my skin.png'],
  ['map_Kd file:///C:/Users/Jos%C3%A9/my%20skin.png', 'my skin.png'],
  ['map_Kd my%20skin.png', 'my%20skin.png'],
])('takes "%s" for the colour map %s', async (statement, name) => {
  const { material, warnings } = await withLibrary(statement, { [name]: await pixel(9, 8, 7) });
  expect([[...material.map.picture.data], warnings]).toEqual([[9, 8, 7, 255], []]);
});

it('names a missing picture as the library spells it', async () => {
  const { warnings } = await withLibrary('map_Kd 100%.png');
  expect(warnings).toEqual([expect.stringContaining('"100%.png", which was not found')]);
});

it('gathers the faces of materials that take turns', async () => {
  const faces = [1, 2, 3, 4].map((z) => `v 0 0 ${z}\nusemtl m${z % 2}\nf 1 2 -1\n`);
  const { nodes } = await loadFiles({ 'a.obj': TRIANGLE + faces.join('') });
  expect(nodes.map(({ mesh }) => corners(mesh).flatMap(([, , z]) => z || []))).toEqual([
    [1, 3],
    [2, 4],
  ]);
});

it('merges groups on request', async () => {
  const bytes = bytesOf(`${TRIANGLE}o a\ng b\nf 1 2 3\ng c\nf 1 2 3\nusemtl m\nf 1 2 3\n`);
  const counts = async (options) =>
    (await loadScene(bytes, options)).descendants().flatMap(({ mesh }) => mesh?.primitiveCount ?? []);
  expect([await counts({}), await counts({ mergeGroups: true })]).toEqual([
    [1, 1, 1],
    [2, 1],
  ]);
});

it('does not paint an STL file black for a colour flag with no colour', async () => {
  const file = Buffer.alloc(134);
  file.writeUInt32LE(1, 80);
  for (const at of [108, 124]) file.writeFloatLE(1, at);
  file.writeUInt16LE(0x8000, 132);
  const plain = await loadFiles({ 'a.obj': FACE });
  expect((await loadFiles({ 'a.stl': file })).material).toBe(plain.material);
});

it('passes over empty glTF scenes where none is the default, and warns of a default that is empty', async () => {
  const file = new GltfFile();
  const node = file.node({ mesh: file.mesh() });
  Object.assign(file.json, { scene: undefined, scenes: [{}, { nodes: [node] }] });
  expect(measure(await file.scene()).triangles).toBe(1);
  file.json.scene = 0;
  await expect(file.scene({ strict: true })).rejects.toThrow('nothing to draw');
});
