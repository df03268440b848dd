// KHR_materials_variants.
import { MAPPING_BYTES, type MaterialChoices } from '../../scene/variants.ts';
import type { SourceFile } from '../context.ts';
import type { Asset } from './asset.ts';
import { openContainer } from './container.ts';
import type { MaterialBinding, MaterialBindings } from './materials.ts';
import { ownBytes } from './resources.ts';
import { checkJson, type GltfJson, nameOf, type PrimitiveJson } from './schema.ts';

/** The names of the variants to load, by their indices. */
export type WantedVariants = ReadonlyMap<number, string>;

/** A variant is known by its name, so one that has none, or that of an earlier one, has its index added. */
export function variantNames(json: GltfJson): string[] {
  const names = new Set<string>();
  for (const [index, variant] of json.extensions?.KHR_materials_variants?.variants?.entries() ?? []) {
    let name = nameOf(variant);
    while (name === '' || names.has(name)) name = `${name || 'variant'} ${index}`;
    names.add(name);
  }
  return [...names];
}

/** Reads nothing but the file's JSON. */
export async function readVariantNames(file: SourceFile): Promise<string[]> {
  return variantNames(checkJson(openContainer(await ownBytes(file)).json));
}

export function wantedVariants({ json, context }: Asset): WantedVariants {
  return new Map(
    [...variantNames(json).entries()].filter(([index, name]) => context.wantsVariant?.(name, index) ?? true),
  );
}

/** The index of a primitive's material in each wanted variant that changes it. */
export function mappingsOf({ extensions }: PrimitiveJson, wanted: WantedVariants): [name: string, material: number][] {
  return (extensions?.KHR_materials_variants?.mappings ?? []).flatMap(({ material, variants }) =>
    variants
      .filter((index) => wanted.has(index))
      .map((index): [string, number] => [wanted.get(index) as string, material]),
  );
}

/** Nothing for a primitive that no wanted variant changes. */
export function choicesOf(
  { context }: Asset,
  primitive: PrimitiveJson,
  wanted: WantedVariants,
  materials: MaterialBindings,
): MaterialChoices | undefined {
  const mappings = mappingsOf(primitive, wanted);
  if (mappings.length === 0) return undefined;
  context.budget.spend(mappings.length * MAPPING_BYTES, 'its material variants');
  const all = [[undefined, primitive.material] as const, ...mappings];
  return new Map(all.map(([name, index]) => [name, (materials.get(index) as MaterialBinding).material]));
}
