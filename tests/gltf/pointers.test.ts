// KHR_animation_pointer. An animated file, at a moment, must equal the file that stores that moment's values.
import { expect, test } from 'vitest';
import { type Camera, loadScene, type Material, measure, type Scene, saveScene } from '../../src/node/index.ts';
import { digest } from '../scenes/support.ts';
import { workshop } from '../support/command.ts';
import { drawn, GltfFile, rounded, row } from './build.ts';

const png = await row([255, 0, 0, 255]).png().toBuffer();
const TYPES = ['SCALAR', 'VEC2', 'VEC3', 'VEC4'] as const;
const LIGHT = '/extensions/KHR_lights_punctual/lights/0';
const TRANSFORM = '/materials/0/pbrMetallicRoughness/baseColorTexture/extensions/KHR_texture_transform';
const STRENGTH = '/materials/0/extensions/KHR_materials_emissive_strength/emissiveStrength';

function stage() {
  const file = new GltfFile().uses('KHR_animation_pointer');
  const extensions = { KHR_texture_transform: { offset: [0.125, 0.25], scale: [2, 3], rotation: 0.5 } };
  const baseColorTexture = { index: file.texture(png), extensions };
  file.painted({
    alphaMode: 'BLEND',
    emissiveFactor: [0.5, 0.25, 0],
    pbrMetallicRoughness: { baseColorTexture },
    occlusionTexture: { index: 0 },
    extensions: { KHR_materials_emissive_strength: { emissiveStrength: 2 } },
  });
  file.json.extensions = { KHR_lights_punctual: { lights: [{ type: 'spot', intensity: 8, spot: {} }] } };
  file.node({ translation: [0.25, 0.25, 1], extensions: { KHR_lights_punctual: { light: 0 } } });
  file.node({ camera: file.add('cameras', { type: 'perspective', perspective: { yfov: 1, znear: 1, zfar: 9 } }) });
  file.node({ camera: file.add('cameras', { type: 'orthographic', orthographic: { xmag: 1, ymag: 1, zfar: 9 } }) });
  return file;
}

/** Adds one animation, with keyframes at 0 and 2 seconds. */
function animate(file: GltfFile, keyframes: Record<string, number[][]>, interpolation = 'LINEAR') {
  const samplers = Object.values(keyframes).map((values) => ({
    input: file.accessor('SCALAR', [0, 2]),
    output: file.accessor(TYPES[values[0].length - 1], values.flat()),
    interpolation,
  }));
  const channels = Object.keys(keyframes).map((pointer, sampler) => ({
    sampler,
    target: { path: 'pointer', extensions: { KHR_animation_pointer: { pointer } } },
  }));
  file.add('animations', { samplers, channels });
  return file;
}

function store(file: GltfFile, pointer: string, value: number[]) {
  const keys = pointer.split('/').slice(1);
  const last = keys.pop() as string;
  const holder = keys.reduce((object, key) => Object.assign(object, { [key]: object[key] ?? {} })[key], file.json);
  holder[last] = value.length === 1 ? value[0] : value;
}

async function at(seconds: number, file: GltfFile, options = {}) {
  const scene = await file.scene({ physicalLights: true, ...options });
  scene.time = seconds;
  return scene;
}

const materialOf = (scene: Scene) => drawn(scene)[0].material as Material;

test.each<Record<string, number[]>>([
  { '/nodes/0/translation': [1, 2, 3], '/nodes/0/scale': [2, 2, 4] },
  { '/materials/0/pbrMetallicRoughness/baseColorFactor': [0.5, 0.25, 0.125, 0.5] },
  { '/materials/0/pbrMetallicRoughness/roughnessFactor': [0.25], '/materials/0/occlusionTexture/strength': [0.5] },
  { '/materials/0/emissiveFactor': [0, 0.5, 0.25] },
  { [STRENGTH]: [6] },
  { '/materials/0/extensions/KHR_materials_anisotropy/anisotropyRotation': [1.5] },
  { '/materials/0/extensions/KHR_materials_sheen/sheenColorFactor': [0.5, 0.25, 0] },
  { '/materials/0/extensions/KHR_materials_volume/attenuationDistance': [3] },
  { '/materials/0/extensions/KHR_materials_ior/ior': [2] },
  { [STRENGTH]: [6], '/materials/0/emissiveFactor': [0, 0.5, 0.25] },
  { [`${TRANSFORM}/offset`]: [0.5, 0.75] },
  { [`${TRANSFORM}/rotation`]: [2] },
  { [`${TRANSFORM}/scale`]: [4, 5], [`${TRANSFORM}/offset`]: [0.5, 0.75], [`${TRANSFORM}/rotation`]: [2] },
  { [`${LIGHT}/color`]: [0.5, 0.25, 0], [`${LIGHT}/intensity`]: [30], [`${LIGHT}/range`]: [7] },
  { [`${LIGHT}/spot/innerConeAngle`]: [0.25], [`${LIGHT}/spot/outerConeAngle`]: [0.5] },
  { '/cameras/0/perspective/yfov': [0.5], '/cameras/0/perspective/znear': [2], '/cameras/0/perspective/zfar': [20] },
  { '/cameras/1/orthographic/ymag': [3], '/cameras/1/orthographic/xmag': [3] },
])('half way from zero to twice %j is the file that stores it', async (values) => {
  const keyframes = Object.entries(values).map(([key, value]) => [key, [value.map(() => 0), value.map((x) => 2 * x)]]);
  const still = stage();
  for (const [pointer, value] of Object.entries(values)) store(still, pointer, value);
  const [played] = digest(await at(1, animate(stage(), Object.fromEntries(keyframes))));
  expect(played).toEqual(digest(await at(1, still))[0]);
  expect(played).not.toEqual(digest(await at(1, stage()))[0]);
});

test('a node is hidden and shown', async () => {
  const file = animate(stage(), { '/nodes/0/extensions/KHR_node_visibility/visible': [[0], [7]] }, 'STEP');
  expect([measure(await at(1, file)).triangles, measure(await at(2, file)).triangles]).toEqual([0, 1]);
});

test('one morph weight is driven, and the others stay', async () => {
  const file = new GltfFile();
  const lift = (z: number) => ({ POSITION: file.accessor('VEC3', [0, 0, z, 0, 0, z, 0, 0, z]) });
  file.node({ mesh: file.mesh({ targets: [lift(1), lift(10)] }), weights: [0.5, 0] });
  expect(measure(await at(1, animate(file, { '/nodes/0/weights/1': [[0], [1]] }))).bounds?.max[2]).toBe(5.5);
});

test("a light's intensity is scaled as its stored one is", async () => {
  const file = animate(stage(), { [`${LIGHT}/intensity`]: [[8], [24]] });
  const [first, later] = await Promise.all([0, 1].map((time) => at(time, file, { physicalLights: false })));
  expect(first.lights[0].intensity).toBe((await stage().scene()).lights[0].intensity);
  expect(later.lights[0].intensity).toBeCloseTo(2 * first.lights[0].intensity);
});

test('values out of range are held in range', async () => {
  const wild = [[-9], [9]];
  const pointers = [
    '/materials/0/pbrMetallicRoughness/metallicFactor',
    `${LIGHT}/intensity`,
    '/cameras/0/perspective/yfov',
  ];
  const scene = await at(0, animate(stage(), Object.fromEntries(pointers.map((key) => [key, wild]))), { camera: 0 });
  expect([materialOf(scene).metallic, scene.lights[0].intensity]).toEqual([0, 0]);
  scene.time = 2;
  expect([materialOf(scene).metallic, (scene.camera as Camera).fov]).toEqual([1, 179]);
});

test('an opaque material stays opaque', async () => {
  const file = stage();
  file.json.materials[0].alphaMode = 'OPAQUE';
  const clear = [0, 1, 0, 0];
  const { diffuse, opacity } = materialOf(
    await at(1, animate(file, { '/materials/0/pbrMetallicRoughness/baseColorFactor': [clear, clear] })),
  );
  expect([diffuse, opacity]).toEqual([[0, 1, 0], 1]);
});

test('playing another animation puts a texture back', async () => {
  const file = animate(animate(stage(), { [`${TRANSFORM}/rotation`]: [[0], [2]] }), { [STRENGTH]: [[0], [2]] });
  const scene = await at(1, file);
  scene.play(scene.animations[1]);
  expect(materialOf(scene).map?.offset).toEqual(materialOf(await stage().scene()).map?.offset);
});

test.each(['/materials/9/alphaCutoff', '/materials/0/doubleSided', '/nodes/0/weights.length', '/scene', ''])(
  'the pointer %j is a warning',
  async (pointer) => {
    expect(await animate(stage(), { [pointer]: [[0], [1]] }).warnings()).toEqual([
      `the animation of "${pointer}" is not supported, so the model is drawn without it`,
    ]);
  },
);

test('extras, and a material that nothing shows, are no warning', async () => {
  const file = stage();
  file.add('materials', {});
  const keys = [[0], [1]];
  expect(await animate(file, { '/nodes/0/extras/heat': keys, '/materials/1/alphaCutoff': keys }).warnings()).toEqual(
    [],
  );
});

test('an output of the wrong type is refused on loading', async () => {
  const file = animate(stage(), { '/materials/0/pbrMetallicRoughness/baseColorFactor': [[0], [1]] });
  await expect(file.scene()).rejects.toThrow('animations[0].channels[0]: output must be 3 or 4 numbers');
});

test('in a scene file each use of a model plays on its own, and saving writes nothing that is animated', async () => {
  const nodes = [{ mesh: 'lamp.glb' }, { mesh: 'lamp.glb', animation: false }];
  const { path } = workshop({
    'lamp.glb': animate(stage(), { [STRENGTH]: [[0], [16]], [`${TRANSFORM}/rotation`]: [[0], [2]] }).glb(),
    'scene.json': JSON.stringify({ nodes, time: 1 }),
  });
  const scene = await loadScene(path('scene.json'));
  expect(drawn(scene).map(({ material }) => rounded(material?.emissive as number[])?.[0])).toEqual([4, 1]);
  expect(JSON.parse(await saveScene(scene, { folder: path('.') })).nodes[0]).toEqual(nodes[0]);
});
