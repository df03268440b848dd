// Files as exporters write them, each of which must draw the same picture as a plainer twin.
import sharp from 'sharp';
import { afterAll, expect, test } from 'vitest';
import { createRenderer } from '../../src/node/index.ts';
import { GltfFile, row } from './build.ts';

const SIDE = 64;
const renderer = await createRenderer({ backend: 'cpu' });
afterAll(() => renderer.dispose());

const WHOLE_PICTURE = [0, 1, 1, 1, 0, 0, 1, 0];
const MATT = { metallicFactor: 0, roughnessFactor: 0.7 };

const fourTimes = (values: number[]) => [values, values, values, values].flat();

/** Adds a square that faces +Z. */
function square(file: GltfFile, material: object, others = {}, node = {}) {
  const attributes = {
    NORMAL: file.accessor('VEC3', fourTimes([0, 0, 1])),
    TEXCOORD_0: file.accessor('VEC2', WHOLE_PICTURE),
    ...others,
  };
  const corners = [-1, -1, 0, 1, -1, 0, -1, 1, 0, 1, 1, 0];
  file.node({ mesh: file.mesh({ mode: 5, attributes, material: file.add('materials', material) }, corners), ...node });
  return file;
}

async function draw(file: GltfFile) {
  return (await renderer.render(await file.scene(), { width: SIDE, height: SIDE })).data;
}

/** The share of the pictures' numbers that lie over 4 apart. */
async function shareApart(first: GltfFile, second: GltfFile) {
  const [a, b] = [await draw(first), await draw(second)];
  return a.filter((value, i) => Math.abs(value - b[i]) > 4).length / a.length;
}

async function textureOf(file: GltfFile, ...pixels: number[][]) {
  const png = await row(...pixels)
    .png()
    .toBuffer();
  return file.texture(png);
}

test('a node that is scaled to zero is neither drawn nor framed', async () => {
  const hidden = square(square(new GltfFile(), {}), {}, {}, { scale: [0, 0, 0], translation: [0, -40, 0] });
  expect(await shareApart(hidden, square(new GltfFile(), {}))).toBe(0);
});

test('a sampler without mipmaps keeps the rest of an atlas from bleeding in', async () => {
  // The square reads across the whole width, of one white row between black ones.
  const [width, height, white] = [1024, 8, 4];
  const texels = Buffer.alloc(width * height * 3).fill(255, white * width * 3, (white + 1) * width * 3);
  const atlas = await sharp(texels, { raw: { width, height, channels: 3 } })
    .png()
    .toBuffer();
  const sampled = (minFilter: number) => {
    const file = new GltfFile();
    const baseColorTexture = { index: file.texture(atlas, { sampler: file.add('samplers', { minFilter }) }) };
    const v = (white + 0.5) / height;
    const TEXCOORD_0 = file.accessor('VEC2', [0, v, 1, v, 0, v, 1, v]);
    return square(file, { pbrMetallicRoughness: { ...MATT, baseColorTexture } }, { TEXCOORD_0 });
  };
  const plain = square(new GltfFile(), { pbrMetallicRoughness: MATT });
  expect(await shareApart(sampled(9729), plain)).toBe(0);
  expect(await shareApart(sampled(9987), plain)).toBeGreaterThan(0.2);
});

test('each map of a material reads its own set of coordinates', async () => {
  const file = new GltfFile();
  const index = await textureOf(file, [255, 0, 0, 255], [0, 255, 0, 255], [0, 0, 255, 255], [255, 255, 255, 255]);
  const [red, green, blue, white] = [0, 1, 2, 3].map((i) => file.accessor('VEC2', fourTimes([(i + 0.5) / 4, 0.5])));
  const on = (texCoord: number) => ({ index, texCoord });
  const pbrMetallicRoughness = { baseColorTexture: on(2), metallicRoughnessTexture: on(1) };
  const material = {
    pbrMetallicRoughness,
    occlusionTexture: on(0),
    emissiveTexture: on(3),
    emissiveFactor: [1, 1, 0.3],
  };
  square(file, material, { TEXCOORD_0: white, TEXCOORD_1: green, TEXCOORD_2: red, TEXCOORD_3: blue });
  const factors = { baseColorFactor: [1, 0, 0, 1], metallicFactor: 0 };
  const plain = square(new GltfFile(), { pbrMetallicRoughness: factors, emissiveFactor: [0, 0, 0.3] });
  expect(await shareApart(file, plain)).toBe(0);
});

test.each([
  [1, 1],
  [-1, 1],
  [1, -1],
])('stored tangents of handedness %i turn a normal map, under a scale of %i along X', async (handedness, scaleX) => {
  const texel = [225, 110, 200];
  const [x, y, z] = texel.map((byte) => (2 * byte) / 255 - 1);
  const node = { scale: [scaleX, 1, 1] };
  const mapped = new GltfFile();
  const normalTexture = { index: await textureOf(mapped, [...texel, 255]) };
  // The tangent is +Y, where the coordinates alone would give +X. So the bitangent is -X times the handedness.
  const TANGENT = mapped.accessor('VEC4', fourTimes([0, 1, 0, handedness]));
  square(mapped, { pbrMetallicRoughness: MATT, normalTexture }, { TANGENT }, node);
  const baked = new GltfFile();
  const NORMAL = baked.accessor('VEC3', fourTimes([-y * handedness, x, z]));
  square(baked, { pbrMetallicRoughness: MATT }, { NORMAL }, node);
  expect(await shareApart(mapped, baked)).toBeLessThan(0.005);
});
