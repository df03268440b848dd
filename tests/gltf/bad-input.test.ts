import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, describe, expect, test } from 'vitest';
import type { LoadContext } from '../../src/formats/context.ts';
import { readGltf } from '../../src/formats/gltf/read.ts';
import { memoryFile } from '../../src/formats/memory-files.ts';
import { CatchlightError, loadScene, measure } from '../../src/node/index.ts';
import { LoadBudget } from '../../src/scene/budget.ts';
import { GltfFile } from './build.ts';
import { tetrahedron } from './compress.ts';

type Json = GltfFile['json'];

describe('a fault is named with its file, place and cause', () => {
  const chain = (length: number) => Array.from({ length }, (_, i) => ({ children: i ? [i - 1] : [] }));
  const cases: [message: string, damage: (json: Json) => unknown, code?: string][] = [
    ['nodes[0].mesh is 3, which is out of range: meshes has 1', (json) => (json.nodes[0].mesh = 3)],
    ['scenes[0].nodes[1] is -1, which is out of range', (json) => json.scenes[0].nodes.push(-1)],
    ['meshes[0].primitives[0].material is 0, which', (json) => (json.meshes[0].primitives[0].material = 0)],
    ['meshes[0].primitives is missing', (json) => (json.meshes[0] = {})],
    ['nodes must be a list', (json) => (json.nodes = {})],
    ['nodes[0] is in a cycle', (json) => (json.nodes[0].children = [0])],
    ['is in a cycle', (json) => (json.nodes = [{ children: [1] }, { children: [2] }, { children: [1] }])],
    ['is in a cycle', (json) => json.nodes.push({ children: [2] }, { children: [1] })],
    ['nodes[0] is a child of both', (json) => json.nodes.push({ children: [0] }, { children: [0] })],
    ['nested more than 2000 deep', (json) => (json.nodes = chain(5000)), 'limit'],
    ['nodes[0].translation must be 3 numbers', (json) => (json.nodes[0].translation = [1, 2])],
    ['nodes[0].rotation must be 4 numbers', (json) => (json.nodes[0].rotation = 90)],
    ['nodes[0].matrix must be 16 numbers', (json) => (json.nodes[0].matrix = [1, 0, 0, 0, 1, 0, 0, 0, 1])],
    [
      'mode must be one of ATTRIBUTES, TRIANGLES, INDICES, not "QUADS"',
      ({ bufferViews: [view] }) =>
        (view.extensions = { EXT_meshopt_compression: { ...view, count: 6, byteStride: 4, mode: 'QUADS' } }),
    ],
    [
      'meshes[0].primitives[0]: indices[5] must be below the vertex count of 3',
      (json) => (json.accessors[1].count = 3),
    ],
    ['meshes[0].primitives[0]: mode must be 0 to 6', (json) => (json.meshes[0].primitives[0].mode = 7)],
    ['POSITION cannot be of type VEC2', (json) => (json.accessors[1].type = 'VEC2')],
    ['accessors[1] needs 24000000000 bytes', (json) => (json.accessors[1].count = 2e9)],
    ['accessors[1].count must be a whole number', (json) => (json.accessors[1].count = -4)],
    ['accessors[1].componentType must be one of 5120', (json) => (json.accessors[1].componentType = 1)],
    ['nodes[0].rotation must be 4 numbers', (json) => (json.nodes[0].rotation = [0, null, 0, 1])],
    ['that fit in 32 bits, not [-1e+308, 0, 0]', (json) => (json.nodes[0].translation = [-1e308, 0, 0])],
    [
      'bufferViews[0] cannot hold 6 ATTRIBUTES of 3 bytes',
      ({ bufferViews: [view] }) =>
        (view.extensions = { EXT_meshopt_compression: { ...view, count: 6, byteStride: 3, mode: 'ATTRIBUTES' } }),
    ],
    ['asset.minVersion is 2.1, and only glTF 2.0', (json) => (json.asset.minVersion = '2.1'), 'unsupported'],
    ['asset.minVersion is 3.0', (json) => (json.asset.minVersion = '3.0'), 'unsupported'],
    ['asset.minVersion must be a version', (json) => (json.asset.minVersion = 'soon')],
    [
      'bufferViews[1] ends at byte 4024, and buffers[0] is cut short',
      (json) => (json.bufferViews[1].byteLength = 4000),
    ],
    ['ACME_holograms', (json) => (json.extensionsRequired = ['ACME_holograms']), 'unsupported'],
    ['glTF 1.0 is not supported', (json) => (json.asset.version = '1.0'), 'unsupported'],
  ];

  test.each(cases)('%s', async (message, damage, code) => {
    const file = tetrahedron();
    damage(file.json);
    const error = await file.scene().catch((thrown) => thrown);
    expect(error).toBeInstanceOf(CatchlightError);
    expect(error.message).toMatch(/^test\.glb: /);
    expect(error.message).toContain(message);
    expect(error.code).toBe(typeof code === 'string' ? code : 'invalid-file');
  });

  test('a position at infinity', async () => {
    const file = new GltfFile();
    file.node({ mesh: file.mesh({}, [0, 0, 0, 1, 0, 0, 0, Infinity, 0]) });
    await expect(file.scene()).rejects.toThrow('meshes[0].primitives[0]: POSITION');
  });
});

describe('files as people have them', () => {
  const folder = mkdtempSync(join(tmpdir(), 'catchlight-gltf-'));
  afterAll(() => rmSync(folder, { recursive: true }));
  const file = tetrahedron();

  test('an optional extension that is unknown, a byte-order mark and Windows line ends change nothing', async () => {
    const text = tetrahedron().uses('ACME_holograms').gltf().toString().replaceAll('],', '],\r\n');
    expect(measure(await loadScene(Buffer.from(`\uFEFF${text}`), { strict: true })).triangles).toBe(4);
  });

  test('a later version is read unless it says that it cannot be', async () => {
    const later = tetrahedron();
    later.json.asset = { version: '2.3', minVersion: '2.0' };
    expect(measure(await later.scene()).triangles).toBe(4);
  });

  test('every file that is named is reported, read or not, even by a file that is refused', async () => {
    const named = tetrahedron();
    named.json.images = [{ uri: 'unused%20wood.png' }, { uri: 'data:image/png;base64,AAAA' }];
    named.json.extensions = { EXT_lights_ies: { lights: [{ uri: 'lamp.ies' }] } };
    named.json.extensionsRequired = ['EXT_lights_ies'];
    const mentioned: string[] = [];
    const source = {
      ...memoryFile(named.gltf('data.bin'), { name: 'a.gltf', key: 'a' }),
      mentions: (name: string) => mentioned.push(name),
    };
    await expect(readGltf(source, { budget: new LoadBudget() } as LoadContext)).rejects.toThrow('EXT_lights_ies');
    expect(mentioned.sort()).toEqual(['data.bin', 'lamp.ies', 'unused wood.png']);
  });

  test.each([
    ['my data ♻.bin', 'my%20data%20%E2%99%BB.bin'],
    ['100% data.bin', '100% data.bin'],
  ])('the buffer %s is found as %s', async (name, uri) => {
    writeFileSync(join(folder, name), file.binary);
    writeFileSync(join(folder, 'model.gltf'), file.gltf(uri));
    expect(measure(await loadScene(join(folder, 'model.gltf'))).triangles).toBe(4);
  });

  test("a buffer outside the model's folder needs a wider root", async () => {
    mkdirSync(join(folder, 'inner'));
    const model = join(folder, 'inner', 'model.gltf');
    writeFileSync(join(folder, 'outer.bin'), file.binary);
    writeFileSync(model, file.gltf('%2E%2E/outer.bin'));
    await expect(loadScene(model)).rejects.toMatchObject({
      code: 'forbidden-path',
      message: expect.stringContaining('--root'),
    });
    expect(measure(await loadScene(model, { root: folder })).triangles).toBe(4);
  });
});
