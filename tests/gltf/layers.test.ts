// The names, defaults and units here are those of each extension's specification.
import { expect, test } from 'vitest';
import { loadScene, Material, Mesh, Node, Scene, Sky, saveScene, Texture } from '../../src/node/index.ts';
import { MAP_SLOTS, PARAMETER_ROWS } from '../../src/scene/material-parameters.ts';
import { drawn, GltfFile, row, TRIANGLE } from './build.ts';

async function layered(name: string, layer: object, file = new GltfFile()) {
  const extension = `KHR_materials_${name}`;
  file.uses(extension).json.extensionsRequired = [extension];
  return drawn(await file.painted({ extensions: { [extension]: layer } }).scene())[0].material as Material;
}

test.each<[string, object, object]>([
  ['ior', {}, { ior: 1.5 }],
  ['ior', { ior: 2.42 }, { ior: 2.42 }],
  ['ior', { ior: 0 }, { ior: 0 }],
  ['ior', { ior: 0.5 }, { ior: 1 }],
  ['specular', {}, { specularStrength: 1, specularTint: [1, 1, 1] }],
  [
    'specular',
    { specularFactor: 0.5, specularColorFactor: [9, 1, 0] },
    { specularStrength: 0.5, specularTint: [9, 1, 0] },
  ],
  ['clearcoat', {}, { clearcoat: 0, clearcoatRoughness: 0, clearcoatNormalScale: 1 }],
  ['clearcoat', { clearcoatFactor: 1.2, clearcoatRoughnessFactor: 0.3 }, { clearcoat: 1, clearcoatRoughness: 0.3 }],
  ['sheen', {}, { sheenColor: [0, 0, 0], sheenRoughness: 0 }],
  [
    'sheen',
    { sheenColorFactor: [0.1, 0, 2], sheenRoughnessFactor: 0.6 },
    { sheenColor: [0.1, 0, 1], sheenRoughness: 0.6 },
  ],
  ['anisotropy', {}, { anisotropy: 0, anisotropyRotation: 0 }],
  [
    'anisotropy',
    { anisotropyStrength: 0.7, anisotropyRotation: Math.PI / 2 },
    { anisotropy: 0.7, anisotropyRotation: 90 },
  ],
  ['iridescence', {}, { iridescence: 0, iridescenceIor: 1.3, iridescenceThicknessMin: 100, iridescenceThickness: 400 }],
  [
    'iridescence',
    { iridescenceFactor: 1, iridescenceIor: 1.8, iridescenceThicknessMinimum: 50, iridescenceThicknessMaximum: 900 },
    { iridescence: 1, iridescenceIor: 1.8, iridescenceThicknessMin: 50, iridescenceThickness: 900 },
  ],
  ['diffuse_transmission', {}, { diffuseTransmission: 0, diffuseTransmissionColor: [1, 1, 1] }],
  [
    'diffuse_transmission',
    { diffuseTransmissionFactor: 0.25, diffuseTransmissionColorFactor: [1, 0.5, 0] },
    { diffuseTransmission: 0.25, diffuseTransmissionColor: [1, 0.5, 0] },
  ],
  ['transmission', {}, { transmission: 0 }],
  ['transmission', { transmissionFactor: 0.9 }, { transmission: 0.9, opacity: 1, alphaMode: 'opaque' }],
  ['volume', {}, { thickness: 0, attenuationColor: [1, 1, 1], attenuationDistance: undefined }],
  [
    'volume',
    { thicknessFactor: 2, attenuationColor: [1, 0.25, 0], attenuationDistance: 0.1 },
    { thickness: 2, attenuationColor: [1, 0.25, 0], attenuationDistance: 0.1, diffuse: [1, 1, 1] },
  ],
  ['volume', { attenuationDistance: null }, { attenuationDistance: undefined }],
  ['volume', { attenuationDistance: 0 }, { attenuationDistance: undefined }],
  ['volume', { attenuationDistance: Number.MAX_VALUE }, { attenuationDistance: undefined }],
  ['dispersion', {}, { dispersion: 0 }],
  ['dispersion', { dispersion: 0.36 }, { dispersion: 0.36 }],
])('%s %j', async (name, layer, expected) => {
  const material = await layered(name, layer);
  for (const [key, value] of Object.entries(expected)) expect(material[key as keyof Material], key).toEqual(value);
});

const png = await row([10, 20, 30, 40]).png().toBuffer();

test.each([
  ['specular', 'specularTexture', 'specularStrengthMap'],
  ['specular', 'specularColorTexture', 'specularTintMap'],
  ['clearcoat', 'clearcoatTexture', 'clearcoatMap'],
  ['clearcoat', 'clearcoatRoughnessTexture', 'clearcoatRoughnessMap'],
  ['clearcoat', 'clearcoatNormalTexture', 'clearcoatNormalMap'],
  ['sheen', 'sheenColorTexture', 'sheenColorMap'],
  ['sheen', 'sheenRoughnessTexture', 'sheenRoughnessMap'],
  ['anisotropy', 'anisotropyTexture', 'anisotropyMap'],
  ['iridescence', 'iridescenceTexture', 'iridescenceMap'],
  ['iridescence', 'iridescenceThicknessTexture', 'iridescenceThicknessMap'],
  ['diffuse_transmission', 'diffuseTransmissionTexture', 'diffuseTransmissionMap'],
  ['diffuse_transmission', 'diffuseTransmissionColorTexture', 'diffuseTransmissionColorMap'],
  ['transmission', 'transmissionTexture', 'transmissionMap'],
  ['volume', 'thicknessTexture', 'thicknessMap'],
] as const)("%s's %s becomes %s, with its own placement", async (name, member, slot) => {
  const file = new GltfFile();
  const info = { index: file.texture(png), texCoord: 1, extensions: { KHR_texture_transform: { scale: [2, 3] } } };
  const { picture, uvSet, scale } = (await layered(name, { [member]: info }, file))[slot] as Texture;
  expect([[...picture.data], uvSet, scale]).toEqual([[10, 20, 30, 40], 1, [2, 3]]);
});

test("the clearcoat's normal map has a scale of its own", async () => {
  const file = new GltfFile();
  const material = await layered('clearcoat', { clearcoatNormalTexture: { index: file.texture(png), scale: 3 } }, file);
  expect([material.clearcoatNormalScale, material.normalScale]).toEqual([3, 1]);
});

test('a factor of the wrong type is refused by its place', async () => {
  await expect(layered('sheen', { sheenColorFactor: 1 })).rejects.toThrow(
    'materials[0].extensions.KHR_materials_sheen.sheenColorFactor must be',
  );
});

async function reopened(scene: Scene) {
  const text = await saveScene(scene, { embed: true });
  return loadScene(new TextEncoder().encode(text), { name: 'saved.json', strict: true });
}

test('a saved scene keeps every parameter and map, and the new settings', async () => {
  const values = Object.fromEntries(
    PARAMETER_ROWS.map(({ name, kind, range }, i) => {
      const value = (Array.isArray(range) ? range[0] : 0) + (i + 1) / 64;
      return [name, kind === 'color' ? [value, 0.5, 0.25] : value];
    }),
  );
  const texture = (i: number) =>
    new Texture({ width: 1, height: 1, data: Uint8Array.of(i, 2, 3, 255) }, { anisotropic: i % 2 > 0 });
  const maps = Object.fromEntries(MAP_SLOTS.map((slot, i) => [slot, texture(i)]));
  const material = new Material({ model: 'ggx', ...values, ...maps });
  const scene = new Scene({
    children: [new Node({ mesh: new Mesh({ positions: TRIANGLE }), material })],
    sky: new Sky({ lightsClassic: true, intensity: 2, rotation: 30 }),
    settings: { bloom: 0.25, toneMapping: 'agx' },
  });
  const copy = await reopened(scene);
  const kept = drawn(copy)[0].material as Material;
  expect(kept).toMatchObject(values);
  const marks = (of: Material) => MAP_SLOTS.map((slot) => [of[slot]?.picture.data[0], of[slot]?.anisotropic]);
  expect(marks(kept)).toEqual(marks(material));
  expect(copy).toMatchObject({
    sky: { lightsClassic: true, intensity: 2, rotation: 30 },
    settings: { bloom: 0.25, toneMapping: 'agx' },
  });
});

test("a saved scene keeps edits to a model's layers, and one that is unset", async () => {
  const file = new GltfFile();
  const volume = { thicknessFactor: 1, attenuationDistance: 2 };
  const scene = await file.painted({ extensions: { KHR_materials_volume: volume } }).scene();
  drawn(scene)[0].material?.set({ clearcoat: 0.5, attenuationDistance: undefined });
  const kept = drawn(await reopened(scene))[0].material as Material;
  expect([kept.thickness, kept.clearcoat, kept.attenuationDistance]).toEqual([1, 0.5, undefined]);
});
