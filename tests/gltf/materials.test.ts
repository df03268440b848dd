import { readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { loadScene, type Material, type Texture } from '../../src/node/index.ts';
import { drawn, GltfFile, rounded, row } from './build.ts';

const RED = [255, 0, 0, 255];
const png = await row(RED).png().toBuffer();

async function materialOf(file: GltfFile, material: object) {
  return drawn(await file.painted(material).scene())[0].material as Material;
}

function extended(name: string, extension: object, material = {}, file = new GltfFile()) {
  return materialOf(file.uses(name), { ...material, extensions: { [name]: extension } });
}

const propertiesOf = (material: Material, expected: object) =>
  Object.fromEntries(Object.keys(expected).map((key) => [key, material[key as keyof Material]]));

function expectProperties(material: Material, expected: object) {
  expect(propertiesOf(material, expected)).toEqual(expected);
}

test('an empty material has the defaults of the specification', async () => {
  const expected = { model: 'ggx', diffuse: [1, 1, 1], metallic: 1, roughness: 1, doubleSided: false };
  expectProperties(await materialOf(new GltfFile(), {}), { ...expected, alphaMode: 'opaque' });
});

test('factors carry over, held to their range', async () => {
  const pbrMetallicRoughness = { baseColorFactor: [0.1, 0.2, 0.3, 0.4], metallicFactor: 0.25, roughnessFactor: 1.2 };
  const source = { pbrMetallicRoughness, alphaMode: 'MASK', alphaCutoff: 0.3, emissiveFactor: [1, 0.5, 0] };
  const material = await extended('KHR_materials_emissive_strength', { emissiveStrength: 4 }, source);
  expectProperties(material, { diffuse: [0.1, 0.2, 0.3], opacity: 0.4, metallic: 0.25, roughness: 1 });
  expectProperties(material, { alphaMode: 'mask', alphaCutoff: 0.3, emissive: [4, 2, 0] });
});

test('an opaque material ignores its alpha, and an unlit one its emission', async () => {
  const source = { pbrMetallicRoughness: { baseColorFactor: [1, 0, 0, 0] }, emissiveFactor: [1, 1, 1] };
  const expected = { model: 'unlit', diffuse: [1, 0, 0], opacity: 1, emissive: [0, 0, 0] };
  expectProperties(await extended('KHR_materials_unlit', {}, source), expected);
});

describe('specular and glossiness', () => {
  const NAME = 'KHR_materials_pbrSpecularGlossiness';

  test("factors become a tinted dielectric of infinite index, as KHR_materials_specular's specification says", async () => {
    const gold = { diffuseFactor: [0, 0.5, 0, 0.5], specularFactor: [1, 0.766, 0.336], glossinessFactor: 0.75 };
    const material = await extended(NAME, gold, { alphaMode: 'BLEND', pbrMetallicRoughness: { metallicFactor: 1 } });
    expectProperties(material, { diffuse: [0, 0.5, 0], opacity: 0.5, metallic: 0, roughness: 0.25 });
    expectProperties(material, { ior: 0, specularTint: [1, 0.766, 0.336] });
  });

  test('maps keep their texels and their own placement, and glossiness becomes roughness', async () => {
    const file = new GltfFile();
    const diffuseTexture = { index: file.texture(png) };
    const picture = await row([56, 56, 56, 50], [255, 200, 100, 250]).png().toBuffer();
    const specularGlossinessTexture = { index: file.texture(picture), texCoord: 1 };
    const source = { diffuseTexture, specularGlossinessTexture, glossinessFactor: 0.8 };
    const material = await extended(NAME, source, {}, file);
    const maps = [material.map, material.specularTintMap, material.metallicRoughnessMap] as Texture[];
    const [color, tint, finish] = maps.map(({ picture }) => [...picture.data]);
    expect([color, tint.slice(4, 7), finish[1], finish[5]]).toEqual([RED, [255, 200, 100], 215, 55]);
    expect([material.roughness, ...maps.map(({ uvSet }) => uvSet)]).toEqual([1, 0, 1, 1]);
  });
});

describe('textures', () => {
  const colored = (baseColorTexture: object) => ({ pbrMetallicRoughness: { baseColorTexture } });

  test('every slot is filled, with its sampler, from one picture', async () => {
    const file = new GltfFile();
    const sampler = file.add('samplers', { wrapS: 33071, wrapT: 33648, magFilter: 9728 });
    const first = { index: file.texture(png, { sampler }) };
    const second = { index: file.add('textures', { source: 0 }) };
    const material = await materialOf(file, {
      pbrMetallicRoughness: { baseColorTexture: first, metallicRoughnessTexture: second },
      normalTexture: { ...second, scale: 2 },
      occlusionTexture: { ...second, strength: 0.5, texCoord: 1 },
      emissiveTexture: second,
    });
    const { map, metallicRoughnessMap, normalMap, occlusionMap, emissiveMap } = material;
    expect([...(map as Texture).picture.data]).toEqual(RED);
    for (const other of [metallicRoughnessMap, normalMap, occlusionMap, emissiveMap]) {
      expect(other?.picture).toBe(map?.picture);
    }
    expect([map?.wrapU, map?.wrapV, map?.filter]).toEqual(['clamp', 'mirror', 'nearest']);
    expect([normalMap?.wrapU, normalMap?.filter, occlusionMap?.uvSet]).toEqual(['repeat', 'linear', 1]);
    expectProperties(material, { normalScale: 2, occlusionStrength: 0.5 });
  });

  test('a transform reads the same texel after V is flipped', async () => {
    const file = new GltfFile().uses('KHR_texture_transform');
    const [u, v, angle] = [0.3, 0.9, 0.7];
    const extensions = { KHR_texture_transform: { offset: [0.1, 0.2], scale: [2, 3], rotation: angle } };
    const attributes = { TEXCOORD_0: file.accessor('VEC2', [u, v, 0, 0, 0, 0]) };
    const [node] = drawn(await file.painted(colored({ index: file.texture(png), extensions }), attributes).scene());
    const fromLeft = 0.1 + Math.cos(angle) * 2 * u + Math.sin(angle) * 3 * v;
    const fromTop = 0.2 - Math.sin(angle) * 2 * u + Math.cos(angle) * 3 * v;

    const { offset, scale, rotation } = (node.material as Material).map as Texture;
    const [x, y] = [0, 1].map((i) => node.mesh.uvs[i] * scale[i]);
    const [cos, sin] = [Math.cos, Math.sin].map((of) => of((rotation * Math.PI) / 180));
    expect(offset[0] + cos * x - sin * y).toBeCloseTo(fromLeft);
    expect(offset[1] + sin * x + cos * y).toBeCloseTo(1 - fromTop);
  });

  test('a third set of coordinates can be used', async () => {
    const file = new GltfFile();
    const attributes = { TEXCOORD_2: file.accessor('VEC2', [0.25, 1, 0, 1, 0, 1]) };
    const [node] = drawn(await file.painted(colored({ index: file.texture(png), texCoord: 2 }), attributes).scene());
    expect([node.material?.map?.uvSet, node.mesh.uvs?.[0]]).toEqual([0, 0.25]);
  });

  test('four sets of coordinates are read at once, and a map on a fifth is a warning', async () => {
    const file = new GltfFile();
    const index = file.texture(png);
    const sets = [0, 1, 2, 3, 7].map((n) => [`TEXCOORD_${n}`, file.accessor('VEC2', [n, 0, 0, 0, 0, 0])]);
    const [baseColorTexture, metallicRoughnessTexture, normalTexture, emissiveTexture] = [7, 2, 0, 1].map(
      (texCoord) => ({ index, texCoord }),
    );
    const pbrMetallicRoughness = { baseColorTexture, metallicRoughnessTexture };
    file.painted({ pbrMetallicRoughness, normalTexture, emissiveTexture }, Object.fromEntries(sets));
    const [{ mesh, material }] = drawn(await file.scene());
    const { map, metallicRoughnessMap, normalMap, emissiveMap } = material as Material;
    const arrays = [mesh.uvs, mesh.uvs2, mesh.uvs3, mesh.uvs4];
    const read = [map, metallicRoughnessMap, normalMap, emissiveMap].map(
      (texture) => arrays[(texture as Texture).uvSet]?.[0],
    );
    expect(read).toEqual([7, 2, 0, 1]);

    file.json.materials[0].occlusionTexture = { index, texCoord: 3 };
    expect(await file.warnings()).toEqual(['materials[0] reads over 4 UV sets, so its occlusionMap is left out']);
  });

  test.each([
    [9728, false],
    [9729, false],
    [9984, true],
    [undefined, true],
  ])('a minFilter of %s has mipmaps: %s', async (minFilter, mipmaps) => {
    const file = new GltfFile();
    const index = file.texture(png, { sampler: file.add('samplers', { minFilter }) });
    expect((await materialOf(file, colored({ index }))).map?.mipmaps).toBe(mipmaps);
  });

  test('stored tangents are kept where there are normals and a normal map', async () => {
    const file = new GltfFile();
    const tangents = [0, 1, 0, -1, 0, 1, 0, -1, 0, 1, 0, -1];
    const [TANGENT, NORMAL] = [file.accessor('VEC4', tangents), file.accessor('VEC3', [0, 0, 1, 0, 0, 1, 0, 0, 1])];
    const bumpy = { normalTexture: { index: file.texture(png) } };
    file.painted(bumpy, { TANGENT, NORMAL }).painted(bumpy, { TANGENT }).painted({}, { TANGENT, NORMAL });
    expect(drawn(await file.scene()).map(({ mesh }) => rounded(mesh.tangents))).toEqual([
      tangents,
      undefined,
      undefined,
    ]);
  });

  async function pictureThrough(extension: string, bytes: Uint8Array) {
    const file = new GltfFile().uses(extension);
    file.json.extensionsRequired = [extension];
    const index = file.texture(bytes, { source: undefined, extensions: { [extension]: { source: 0 } } });
    return ((await materialOf(file, colored({ index }))).map as Texture).picture;
  }

  test('WebP is decoded', async () => {
    const { data } = await pictureThrough('EXT_texture_webp', await row(RED).webp({ lossless: true }).toBuffer());
    expect([...data]).toEqual(RED);
  });

  test.each(['etc1s', 'uastc'])('KTX2 in %s is transcoded', async (kind) => {
    const bytes = readFileSync(`tests/fixtures/gltf/quadrants-${kind}.ktx2`);
    const { width, height, data } = await pictureThrough('KHR_texture_basisu', bytes);
    expect([width, height]).toEqual([16, 16]);
    const corners = [0, 15, 240, 255].flatMap((texel) => [...data.subarray(texel * 4, texel * 4 + 4)]);
    const expected = [...RED, 0, 255, 0, 255, 0, 0, 255, 255, 255, 255, 255, 128];
    expect(Math.max(...corners.map((value, i) => Math.abs(value - expected[i])))).toBeLessThan(10);
  });

  test('an image that is missing or damaged is a warning, and one that is unused is never opened', async () => {
    const file = new GltfFile();
    const missing = file.add('textures', { source: file.add('images', { uri: 'lost%20wood.png' }) });
    const damaged = file.texture(png.subarray(0, 40));
    file.add('images', { uri: 'unused.png' });
    file.painted({ ...colored({ index: damaged }), emissiveTexture: { index: missing }, emissiveFactor: [1, 1, 1] });
    const warnings: string[] = [];
    const scene = await loadScene(file.glb(), { name: 'a.glb', onWarning: (message) => warnings.push(message) });
    expect(warnings).toEqual([
      expect.stringMatching(/^a\.glb: images\[0\]: .*lost wood\.png/),
      expect.stringMatching(/^a\.glb: images\[1\]: /),
    ]);
    expectProperties(drawn(scene)[0].material as Material, { map: undefined, emissive: [0, 0, 0] });
    await expect(file.scene({ strict: true })).rejects.toThrow('lost wood.png');
  });
});
