// What would have shown, and is not drawn, earns a warning. Nothing else does.
import { expect, test } from 'vitest';
import { GltfFile, row } from './build.ts';

const png = await row([255, 0, 0, 255]).png().toBuffer();
const without = (what: string) => `${what} is not supported, so the model is drawn without it`;

function withMaterial(material: object) {
  const file = new GltfFile();
  file.texture(png);
  return file.painted(material);
}

test.each([
  ['KHR_materials_subsurface', { scatterDistance: 1 }],
  ['ACME_materials_fur', {}],
])('%s in a material is one warning however often it occurs, and an error when strict', async (name, layer) => {
  const material = { extensions: { [name]: layer } };
  const file = withMaterial(material).painted(material);
  expect(await file.warnings()).toEqual([without(name)]);
  await expect(file.scene({ strict: true })).rejects.toThrow(name);
});

test.each([
  ['a layer on an unlit material', { KHR_materials_unlit: {}, ACME_materials_fur: {} }],
  ['metadata', { KHR_xmp_json_ld: { packet: 0 } }],
])('%s is no warning', async (_, extensions) => {
  expect(
    await withMaterial({ extensions })
      .uses(...Object.keys(extensions))
      .warnings(),
  ).toEqual([]);
});

test('a material that nothing shows, variants and data on nodes are no warning', async () => {
  const file = withMaterial({}).uses('ACME_materials_fur', 'KHR_materials_variants', 'ACME_physics');
  file.add('materials', { extensions: { ACME_materials_fur: {} } });
  file.json.meshes[0].primitives[0].extensions = {
    KHR_materials_variants: { mappings: [{ material: 1, variants: [0] }] },
  };
  file.json.nodes[0].extensions = { ACME_physics: { mass: 2 } };
  expect(await file.warnings()).toEqual([]);
});

test.each(['EXT_lights_ies', 'EXT_lights_image_based'])('%s is a warning', async (name) => {
  expect(await withMaterial({}).uses(name).warnings()).toEqual([without(name)]);
});

test('a map whose coordinates the mesh lacks is a warning', async () => {
  expect(await withMaterial({ normalTexture: { index: 0, texCoord: 2 } }).warnings()).toEqual([
    'a mesh has no TEXCOORD_2, so the maps of materials[0] that read it are left out',
  ]);
});

test('a morph target that moves colours is a warning', async () => {
  const file = withMaterial({});
  file.json.meshes[0].primitives[0].targets = [{ COLOR_0: file.accessor('VEC3', new Float32Array(9)) }];
  expect(await file.warnings()).toEqual([without('morphing of COLOR_0')]);
});
