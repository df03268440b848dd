// Whatever is done to a file, it loads as a scene that works or is refused with an error of ours.
import { readFileSync } from 'node:fs';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { CatchlightError, cameraFraming, loadScene, measure } from '../../src/node/index.ts';
import { GltfFile, row } from './build.ts';
import { compressed } from './compress.ts';

type Json = GltfFile['json'];

async function addMaterials(file: GltfFile) {
  const transform = { offset: [0, 1], scale: [2, 2], rotation: 1, texCoord: 0 };
  const sampler = file.add('samplers', { magFilter: 9728, minFilter: 9729, wrapS: 33071, wrapT: 33648 });
  const map = () => ({ index: 0, texCoord: 0 });
  file.texture(await row([1, 2, 3, 4]).png().toBuffer(), { sampler });
  const normalTexture = { index: file.texture(readFileSync('tests/fixtures/gltf/quadrants-etc1s.ktx2')), scale: 1 };
  const pbrMetallicRoughness = {
    baseColorFactor: [1, 1, 1, 1],
    baseColorTexture: { index: 0, extensions: { KHR_texture_transform: transform } },
    metallicFactor: 0,
    roughnessFactor: 0.5,
  };
  const glass = {
    KHR_materials_transmission: { transmissionFactor: 1, transmissionTexture: map() },
    KHR_materials_volume: { thicknessFactor: 1, attenuationColor: [1, 0, 0] },
    KHR_materials_emissive_strength: { emissiveStrength: 2 },
  };
  const older = { diffuseFactor: [1, 1, 1, 1], specularFactor: [1, 1, 1], glossinessFactor: 1, diffuseTexture: map() };
  file.add('materials', {
    name: 'glass',
    pbrMetallicRoughness,
    normalTexture,
    emissiveFactor: [1, 0, 0],
    extensions: glass,
  });
  file.painted({ alphaMode: 'MASK', alphaCutoff: 0.1, extensions: { KHR_materials_pbrSpecularGlossiness: older } });
}

/** A small file with a bit of everything. Every number in it is one that is read. */
async function everything() {
  const file = new GltfFile().uses('KHR_lights_punctual', 'KHR_texture_transform', 'EXT_mesh_gpu_instancing');
  await addMaterials(file);
  const three = file.accessor('VEC3', [0, 0, 1, 0, 1, 0, 1, 0, 0]);
  const indices = file.accessor('SCALAR', Uint8Array.of(0, 1, 2));
  const changed = { bufferView: file.view(Uint8Array.of(1)), componentType: 5121 };
  const sparse = { count: 1, indices: changed, values: { bufferView: file.view(Float32Array.of(7, 8, 9)) } };
  const attributes = {
    NORMAL: three,
    TEXCOORD_0: 0,
    JOINTS_0: file.accessor('VEC4', new Uint8Array(12)),
    WEIGHTS_0: file.accessor('VEC4', new Uint8Array(12).fill(64), { normalized: true }),
  };
  const targets = [{ POSITION: file.add('accessors', { type: 'VEC3', componentType: 5126, count: 3, sparse }) }];
  const mesh = file.mesh({ attributes, indices, mode: 4, material: 0, targets });
  const camera = file.add('cameras', { type: 'perspective', perspective: { yfov: 1, znear: 1, zfar: 9 } });
  const matrix = [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 5, 1];
  const joint = file.add('nodes', { camera, matrix, extensions: { KHR_lights_punctual: { light: 0 } } });
  const spot = { innerConeAngle: 0.1, outerConeAngle: 1 };
  file.json.extensions = {
    KHR_lights_punctual: { lights: [{ type: 'spot', intensity: 3, range: 9, color: [1, 1, 1], spot }] },
  };
  const skin = file.add('skins', { joints: [joint], inverseBindMatrices: file.accessor('MAT4', matrix) });
  file.node({ mesh, skin, weights: [1], children: [joint], rotation: [0, 0, 0, 1], scale: [1, 2, 3] });
  file.node({
    mesh,
    translation: [1, 2, 3],
    extensions: { EXT_mesh_gpu_instancing: { attributes: { TRANSLATION: three } } },
  });
  const samplers = [{ input: file.accessor('SCALAR', [0, 1, 2]), output: three, interpolation: 'LINEAR' }];
  file.add('animations', { samplers, channels: [{ sampler: 0, target: { node: joint, path: 'translation' } }] });
  return file;
}

/** The file that a GLB holds, for changing its JSON. */
function unpacked(glb: Buffer) {
  const file = new GltfFile();
  const jsonEnd = 20 + glb.readUInt32LE(12);
  file.json = JSON.parse(glb.toString('utf8', 20, jsonEnd));
  file.binary = glb.subarray(jsonEnd + 8);
  return file;
}

/** Every member at any depth, as its parent and its key. */
function membersOf(parent: Json): [parent: Json, key: string][] {
  if (typeof parent !== 'object' || parent === null) return [];
  return Object.keys(parent).flatMap((key) => [[parent, key], ...membersOf(parent[key])] as [Json, string][]);
}

/** What JavaScript says when code trips, which a message must not pass on under our name. */
const TRIPPED = /Cannot (read|convert|destructure|use)|is not (a function|iterable)|Invalid .*length|call stack/;

/** Whether the bytes gave a scene that works. Any error but ours, naming the file on one line, fails the test. */
async function loads(bytes: Uint8Array, strict = false) {
  const warnings: string[] = [];
  const onWarning = (message: string) => warnings.push(message);
  const scene = await loadScene(bytes, { name: 'odd.glb', strict, onWarning }).catch((error) => {
    expect(error).toBeInstanceOf(CatchlightError);
    expect(error.message).toMatch(/^odd\.glb[^\n]+$/);
    for (let { cause } = error; cause; cause = cause.cause)
      expect([TypeError, RangeError]).not.toContain(cause.constructor);
  });
  expect(warnings.join()).not.toMatch(TRIPPED);
  if (!scene) return false;
  scene.time = 0.5;
  expect(cameraFraming(scene).pose.back.every(Number.isFinite)).toBe(true);
  return measure(scene).triangles >= 0;
}

const WRONG_VALUES = [undefined, null, -1, 0.5, 1e12, 1e308, 'x', 'constructor', true, [], [null], {}];

const glbs = {
  plain: (await everything()).glb(),
  draco: await compressed('draco'),
  meshopt: await compressed('meshopt'),
};

describe.each(Object.entries({ ...glbs, json: (await everything()).gltf() }))('the bytes of %s', (_, bytes) => {
  test('cut at any length are refused', async () => {
    for (let length = 0; length < bytes.length; length++) expect(await loads(bytes.subarray(0, length))).toBe(false);
    expect(await loads(bytes, true)).toBe(true);
  });

  test('with flipped bits', async () => {
    const flips = fc.array(fc.tuple(fc.nat(bytes.length - 1), fc.nat(7)), { minLength: 1, maxLength: 3 });
    const property = fc.asyncProperty(fc.noBias(flips), async (chosen) => {
      const damaged = new Uint8Array(bytes);
      for (const [at, bit] of chosen) damaged[at] ^= 1 << bit;
      await loads(damaged);
    });
    await fc.assert(property, { seed: 11, numRuns: 400 });
  });
});

describe.each(Object.entries(glbs))('the JSON of %s', (_, glb) => {
  test('with any one member removed or replaced', async () => {
    const file = unpacked(glb);
    for (const [parent, key] of membersOf(file.json)) {
      const value = parent[key];
      for (const wrong of WRONG_VALUES) {
        parent[key] = wrong;
        await loads(file.glb());
      }
      parent[key] = value;
    }
    expect(await loads(file.glb(), true)).toBe(true);
  });

  test('with several members changed to values that look right', async () => {
    const count = membersOf(unpacked(glb).json).length;
    const plausible = fc.oneof(
      fc.nat(12),
      fc.constantFrom(undefined, 3e38, -3e38, 5120, 5125, 'SCALAR', 'VEC4', 'MAT4'),
    );
    const changes = fc.array(fc.tuple(fc.nat(count - 1), plausible), { minLength: 1, maxLength: 3 });
    const property = fc.asyncProperty(fc.noBias(changes), async (chosen) => {
      const file = unpacked(glb);
      const members = membersOf(file.json);
      for (const [at, value] of chosen) members[at][0][members[at][1]] = value;
      await loads(file.glb());
    });
    await fc.assert(property, { seed: 12, numRuns: 400 });
  });
});

test('no number may be null or text', async () => {
  const file = await everything();
  // A buffer is as long as its data, whatever it declares.
  const numbers = membersOf({ ...file.json, buffers: [] }).filter(([parent, key]) => typeof parent[key] === 'number');
  expect(numbers.length).toBeGreaterThan(150);
  for (const [parent, key] of numbers) {
    const value = parent[key];
    for (const wrong of [null, `${value}`]) {
      parent[key] = wrong;
      expect(await loads(file.glb(), true), `${key} in ${JSON.stringify(parent)}`).toBe(false);
    }
    parent[key] = value;
  }
});
