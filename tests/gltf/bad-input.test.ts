import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import fc from 'fast-check';
import { afterAll, describe, expect, test } from 'vitest';
import { CatchlightError, loadScene, measure } from '../../src/node/index.ts';
import { GltfFile, row } from './build.ts';
import { compressed, tetrahedron } from './compress.ts';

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
    ['nodes[0]: position must be 3 numbers', (json) => (json.nodes[0].translation = [1, 2])],
    ['nodes[0]: rotation must be 4 numbers', (json) => (json.nodes[0].rotation = 90)],
    ['nodes[0]: matrix must be 16 numbers', (json) => (json.nodes[0].matrix = [1, 0, 0, 0, 1, 0, 0, 0, 1])],
    [
      'bufferViews[0]: mode cannot be "QUADS"',
      ({ bufferViews: [view] }) => (view.extensions = { EXT_meshopt_compression: { ...view, mode: 'QUADS' } }),
    ],
    [
      'meshes[0].primitives[0]: indices[5] must be below the vertex count of 3',
      (json) => (json.accessors[1].count = 3),
    ],
    ['meshes[0].primitives[0]: mode must be 0 to 6', (json) => (json.meshes[0].primitives[0].mode = 7)],
    ['POSITION cannot be of type VEC2', (json) => (json.accessors[1].type = 'VEC2')],
    ['accessors[1] needs 24000000000 bytes', (json) => (json.accessors[1].count = 2e9)],
    ['accessors[1].count must be a whole number', (json) => (json.accessors[1].count = -4)],
    ['accessors[1].componentType is 1', (json) => (json.accessors[1].componentType = 1)],
    [
      'accessors[1] declares 1200000000 bytes, which is more than the file can hold',
      (json) => Object.assign(json.accessors[1], { bufferView: undefined, count: 1e8 }),
    ],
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

/** A small file with a bit of everything. */
async function everything() {
  const file = new GltfFile().uses('KHR_lights_punctual', 'KHR_texture_transform', 'EXT_mesh_gpu_instancing');
  const extensions = { KHR_texture_transform: { scale: [2, 2] } };
  const baseColorTexture = { index: file.texture(await row([1, 2, 3, 4]).png().toBuffer()), extensions };
  const normalTexture = { index: file.texture(readFileSync('tests/fixtures/gltf/quadrants-etc1s.ktx2')) };
  const material = file.add('materials', { pbrMetallicRoughness: { baseColorTexture }, normalTexture });
  const three = file.accessor('VEC3', [0, 0, 1, 0, 1, 0, 1, 0, 0]);
  const attributes = {
    JOINTS_0: file.accessor('VEC4', new Uint8Array(12)),
    WEIGHTS_0: file.accessor('VEC4', new Uint8Array(12).fill(64), { normalized: true }),
  };
  const indices = file.accessor('SCALAR', Uint8Array.of(0, 1, 2));
  const mesh = file.mesh({ attributes, indices, material, targets: [{ POSITION: three }] });
  const camera = file.add('cameras', { type: 'perspective', perspective: { yfov: 1, znear: 1 } });
  const joint = file.add('nodes', { camera, extensions: { KHR_lights_punctual: { light: 0 } } });
  file.json.extensions = { KHR_lights_punctual: { lights: [{ type: 'directional', intensity: 3 }] } };
  file.node({ mesh, skin: file.add('skins', { joints: [joint] }), children: [joint], rotation: [0, 0, 0, 1] });
  file.node({ mesh, extensions: { EXT_mesh_gpu_instancing: { attributes: { TRANSLATION: three } } } });
  const samplers = [{ input: file.accessor('SCALAR', [0, 1, 2]), output: three }];
  file.add('animations', { samplers, channels: [{ sampler: 0, target: { node: joint, path: 'translation' } }] });
  return file;
}

/** Whether the bytes gave a scene that works. Any error but ours, naming the file on one line, fails the test. */
async function loads(bytes: Uint8Array) {
  const scene = await loadScene(bytes, { name: 'odd.glb', onWarning: () => {} }).catch((error) => {
    expect(error).toBeInstanceOf(CatchlightError);
    expect(error.message).toMatch(/^odd\.glb[^\n]+$/);
  });
  if (!scene) return false;
  scene.time = 0.5;
  return measure(scene).triangles >= 0;
}

describe('damage ends in a scene or in our error', async () => {
  const files = {
    glb: (await everything()).glb(),
    json: (await everything()).gltf(),
    draco: await compressed('draco'),
    meshopt: await compressed('meshopt'),
  };

  test.each(Object.entries(files))('%s cut at any length is refused', async (_, bytes) => {
    for (let length = 0; length < bytes.length; length++) expect(await loads(bytes.subarray(0, length))).toBe(false);
    expect(await loads(bytes)).toBe(true);
  });

  test.each(Object.entries(files))('%s with flipped bits', async (_, bytes) => {
    const flips = fc.array(fc.tuple(fc.nat(bytes.length - 1), fc.nat(7)), { minLength: 1, maxLength: 3 });
    const property = fc.asyncProperty(fc.noBias(flips), async (chosen) => {
      const damaged = new Uint8Array(bytes);
      for (const [at, bit] of chosen) damaged[at] ^= 1 << bit;
      await loads(damaged);
    });
    await fc.assert(property, { seed: 11, numRuns: 400 });
    expect(await loads(bytes)).toBe(true);
  });

  test('any one value replaced by a wrong one', async () => {
    const file = await everything();
    const wreck = async (parent: Json) => {
      for (const [key, value] of Object.entries(parent)) {
        for (const wrong of [undefined, null, -1, 1e12, 'x', []]) {
          parent[key] = wrong;
          await loads(file.glb());
        }
        parent[key] = value;
        if (typeof value === 'object') await wreck(value);
      }
    };
    await wreck(file.json);
    expect(await loads(file.glb())).toBe(true);
  });
});
