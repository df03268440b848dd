// Whole files through the built command.
import sharp from 'sharp';
import { expect, test } from 'vitest';
import { coverage, workshop } from '../support/command.ts';
import { GltfFile, row } from './build.ts';
import { compressed } from './compress.ts';

/** A square that faces +Z, with the picture upright on it. */
function square(file: GltfFile, material: object, x = 0) {
  const attributes = {
    NORMAL: file.accessor('VEC3', [0, 0, 1, 0, 0, 1, 0, 0, 1, 0, 0, 1]),
    TEXCOORD_0: file.accessor('VEC2', [0, 1, 1, 1, 0, 0, 1, 0]),
  };
  const corners = [0, 0, 0, 1, 0, 0, 0, 1, 0, 1, 1, 0];
  const mesh = file.mesh({ mode: 5, attributes, material: file.add('materials', material) }, corners);
  file.node({ mesh, translation: [x, 0, 0] });
}

/** Sunlight from +Z, raised towards +Y by that many degrees. */
function addSun(file: GltfFile, intensity: number, degrees = 0) {
  const half = (degrees * Math.PI) / 360;
  file.uses('KHR_lights_punctual');
  file.json.extensions = { KHR_lights_punctual: { lights: [{ type: 'directional', intensity }] } };
  file.node({ rotation: [-Math.sin(half), 0, 0, Math.cos(half)], extensions: { KHR_lights_punctual: { light: 0 } } });
}

async function fromTheFront(bytes: Uint8Array) {
  const shop = workshop({ 'model.glb': bytes });
  const flags = '--view front --size 64x64 --background transparent --backend cpu --strict';
  expect(await shop.catchlight(`render model.glb -o out.png ${flags}`)).toMatchObject({ status: 0, stderr: '' });
  return shop.picture('out.png');
}

test("a picture's top row is at V = 0", async () => {
  const file = new GltfFile().uses('KHR_materials_unlit');
  const redOverBlue = Buffer.from([255, 0, 0, 0, 0, 255]);
  const png = await sharp(redOverBlue, { raw: { width: 1, height: 2, channels: 3 } })
    .png()
    .toBuffer();
  const index = file.texture(png, { sampler: file.add('samplers', { magFilter: 9728 }) });
  square(file, { pbrMetallicRoughness: { baseColorTexture: { index } }, extensions: { KHR_materials_unlit: {} } });
  const { at } = await fromTheFront(file.glb());
  expect(at(32, 16)[0]).toBeGreaterThan(230);
  expect(at(32, 48)[2]).toBeGreaterThan(230);
});

test("a normal map's green tilts the surface up", async () => {
  const file = new GltfFile();
  for (const [x, green] of [218, 37].entries()) {
    const normalTexture = { index: file.texture(await row([128, green, 218, 255]).png().toBuffer()) };
    square(file, { pbrMetallicRoughness: { metallicFactor: 0 }, normalTexture }, x);
  }
  addSun(file, 1, 45);
  const { at } = await fromTheFront(file.glb());
  expect(at(16, 32)[0]).toBeGreaterThan(at(48, 32)[0] + 80);
});

test('the same model looks the same by moonlight and at noon', async () => {
  const [moon, noon] = await Promise.all(
    [0.1, 100_000].map(async (lux) => {
      const file = new GltfFile();
      const pbrMetallicRoughness = { baseColorFactor: [0.2, 0.2, 0.2, 1], metallicFactor: 0 };
      square(file, { pbrMetallicRoughness, emissiveFactor: [0.3, 0, 0] });
      addSun(file, lux);
      return (await fromTheFront(file.glb())).at(32, 32);
    }),
  );
  expect(noon).toEqual(moon);
  expect(noon[1]).toBeGreaterThan(100);
  expect(noon[1]).toBeLessThan(170);
  expect(noon[0]).toBeGreaterThan(noon[1] + 30);
});

test.each(['draco', 'meshopt'] as const)('the command finds its %s decoder', async (method) => {
  const { width, height } = coverage(await fromTheFront(await compressed(method)));
  expect(height).toBeGreaterThan(45);
  expect(width / height).toBeCloseTo(2 / 3, 1);
});

test('a file that is cut short ends with status 1, one line and no picture', async () => {
  const shop = workshop({ 'model.glb': (await compressed('draco')).subarray(0, -9) });
  const { status, stderr } = await shop.catchlight('render model.glb -o out.png');
  expect([status, shop.list()]).toEqual([1, ['model.glb']]);
  expect(stderr).toMatch(/^[^\n]*model\.glb: the chunk at byte \d+ is cut short[^\n]*\n$/);
});
