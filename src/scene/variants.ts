// Material variants: named sets of materials for one model, such as the colours in which a shoe is sold.
import { CatchlightError, invalid } from './errors.ts';
import type { Material } from './material.ts';
import type { Node } from './node.ts';

/** A node's material in each variant that changes it. Under `undefined` is the one that it has in all the others. */
export type MaterialChoices = ReadonlyMap<string | undefined, Material>;

/** The variants of one model. */
export class MaterialVariants {
  /** No two are alike. */
  readonly names: readonly string[];
  /** Those whose materials are there. */
  readonly loaded: ReadonlySet<string>;
  readonly choices: ReadonlyMap<Node, MaterialChoices>;
  #selected: string | undefined;

  constructor({ names, loaded, choices }: Pick<MaterialVariants, 'names' | 'loaded' | 'choices'>) {
    this.names = names;
    this.loaded = loaded;
    this.choices = choices;
  }

  get selected(): string | undefined {
    return this.#selected;
  }

  /** Those of every variant. */
  get materials(): Material[] {
    return [...new Set(this.choices.values())].flatMap((choices) => [...choices.values()]);
  }

  /** What the selected variant gives a node. Nothing for a node that no variant changes. */
  materialOf(node: Node): Material | undefined {
    const choices = this.choices.get(node);
    return choices?.get(this.#selected) ?? choices?.get(undefined);
  }

  select(name: string | undefined): void {
    if (name !== undefined && !this.loaded.has(name)) {
      throw new CatchlightError('invalid-argument', `the variant ${JSON.stringify(name)} was left out on loading`);
    }
    const following = [...this.choices.keys()].filter((node) => node.material === this.materialOf(node));
    this.#selected = name;
    for (const node of following) node.material = this.materialOf(node);
  }
}

/** By the root of each model that has any. */
export const modelVariants: WeakMap<Node, MaterialVariants> = /* @__PURE__ */ new WeakMap();

/** What one entry of a `MaterialChoices` costs. */
export const MAPPING_BYTES = 64;
const MOST_NAMES_IN_MESSAGE = 20;

function variantsBelow(root: Node): MaterialVariants[] {
  return root.descendants().flatMap((node) => modelVariants.get(node) ?? []);
}

/** The names of the material variants of the models at or below `root`, which may be a scene. */
export function variantsOf(root: Node): string[] {
  return [...new Set(variantsBelow(root).flatMap(({ names }) => names))];
}

/** The variant of the first model at or below `root` for which one is selected. */
export function selectedVariant(root: Node): string | undefined {
  return variantsBelow(root).find(({ selected }) => selected !== undefined)?.selected;
}

/**
 * Selects a variant, by its name or by its index in `variantsOf(root)`, in each model at or below `root` that has it.
 * `undefined` brings back the models' default materials. A node that was given a material of your own keeps it.
 *
 * @example
 * for (const name of variantsOf(scene)) {
 *   selectVariant(scene, name);
 *   pictures.push(await renderer.render(scene));
 * }
 */
export function selectVariant(root: Node, variant: string | number | undefined): void {
  const name = variant === undefined ? undefined : nameOfVariant(variantsOf(root), variant);
  for (const variants of variantsBelow(root)) {
    if (name === undefined || variants.names.includes(name)) variants.select(name);
  }
}

function nameOfVariant(names: readonly string[], variant: string | number): string {
  const isIndex = /^\d+$/.test(String(variant));
  const name = names.find((each) => each === variant) ?? (isIndex ? names[Number(variant)] : undefined);
  if (name !== undefined) return name;
  if (names.length === 0) invalid('variant', 'left out, as there are no material variants', variant);
  const listed = names.slice(0, MOST_NAMES_IN_MESSAGE).map((each, index) => `${index} ${JSON.stringify(each)}`);
  return invalid('variant', `one of ${listed.join(', ')}${names.length > listed.length ? ', ...' : ''}`, variant);
}
