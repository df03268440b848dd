import type { Check } from '../checks.ts';
import { CatchlightError, invalid } from '../errors.ts';
import type { Mesh } from '../mesh.ts';

/** The name and options of the shape that a mesh is. A scene file holds this in place of the vertices. */
export type ShapeParameters = { readonly shape: string } & Readonly<Record<string, unknown>>;

const shapes = new WeakMap<Mesh, { parameters: ShapeParameters; version: number }>();

export function madeFrom<T extends Mesh>(shape: string, options: object, mesh: T): T {
  mesh.name ||= shape;
  shapes.set(mesh, { parameters: { shape, ...structuredClone(options) }, version: mesh.version });
  return mesh;
}

/** Nothing for a mesh that is no shape, or whose vertices have been changed since. */
export function shapeParametersOf(mesh: Mesh): ShapeParameters | undefined {
  const known = shapes.get(mesh);
  return known?.version === mesh.version ? known.parameters : undefined;
}

/** A shape's options over its defaults. A misspelt option is an error, and each is put through its check. */
export function withDefaults<T extends object>(
  options: T,
  table: { [K in keyof T]-?: readonly [initial: NonNullable<T[K]>, check: Check<NonNullable<T[K]>>] },
): Required<T> {
  const unknown = Object.keys(options).find((key) => !Object.hasOwn(table, key));
  if (unknown) {
    const known = Object.keys(table).join(', ');
    throw new CatchlightError('invalid-argument', `there is no option "${unknown}": this shape has ${known}`);
  }
  const keys = Object.keys(table) as (keyof T & string)[];
  return Object.fromEntries(keys.map((key) => [key, table[key][1](options[key] ?? table[key][0], key)])) as Required<T>;
}

/** At this many each way, a surface has 34 million triangles. */
export const MOST_SEGMENTS = 4096;

export function segmentCount(least: number): Check<number> {
  return (value, name) =>
    Number.isInteger(value) && value >= least && value <= MOST_SEGMENTS
      ? value
      : invalid(name, `a whole number from ${least} to ${MOST_SEGMENTS}`, value);
}
