import { GltfFile } from './build.ts';

const COLORS = { white: [1, 1, 1, 1], red: [1, 0, 0, 1], green: [0, 1, 0, 1], blue: [0, 0, 1, 1] };

/** A white upper and a white sole. The first variant makes both red, the second the upper green, the third the sole blue. */
export function shoe(names: unknown[] = ['cherry', 'lime', 'sea']) {
  const file = new GltfFile().uses('KHR_materials_variants');
  file.json.extensions = { KHR_materials_variants: { variants: names.map((name) => ({ name })) } };
  for (const [name, baseColorFactor] of Object.entries(COLORS)) {
    file.add('materials', { name, pbrMetallicRoughness: { baseColorFactor }, extensions: { KHR_materials_unlit: {} } });
  }
  const part = (name: string, z: number, material: number, variant: number) => {
    const mappings = [
      { material: 1, variants: [0] },
      { material, variants: [variant] },
    ];
    const mesh = file.mesh({ material: 0, extensions: { KHR_materials_variants: { mappings } } });
    file.node({ name, mesh, translation: [0, 0, z] });
  };
  part('upper', 0, 2, 1);
  part('sole', -1, 3, 2);
  return file;
}
