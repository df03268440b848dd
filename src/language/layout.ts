import type { Float } from './expression.ts';
import type { Vec2, Vec3, Vec4 } from './math.ts';

/** The number of floats in each field of a record. */
export type Sizes = Readonly<Record<string, number>>;

type Field<Size> = Size extends 1
  ? Float
  : Size extends 2
    ? Vec2
    : Size extends 3
      ? Vec3
      : Size extends 4
        ? Vec4
        : readonly Float[];

/** A record as a shader sees it. */
export type Fields<L> = L extends Layout<infer S> ? { readonly [K in keyof S]: Field<S[K]> } : never;

type Values<S> = { [K in keyof S]?: S[K] extends 1 ? number : ArrayLike<number> };

/** A record of 32-bit floats, which TypeScript writes and shaders read. Its length is a multiple of four. */
export class Layout<const S extends Sizes> {
  readonly sizes: S;
  /** Where each field starts, in floats. */
  readonly at: Readonly<Record<keyof S, number>>;
  readonly floats: number;

  constructor(sizes: S) {
    const at: Record<string, number> = {};
    let floats = 0;
    for (const name in sizes) {
      at[name] = floats;
      floats += sizes[name];
    }
    this.sizes = sizes;
    this.at = at as Record<keyof S, number>;
    this.floats = Math.ceil(floats / 4) * 4;
  }

  /** The record's fields, given a way to fetch the float at an offset. Fields that go unused cost nothing. */
  read(fetch: (offset: number) => Float): Fields<Layout<S>> {
    const fields: Record<string, Float | Float[]> = {};
    for (const name in this.sizes) {
      const parts = Array.from({ length: this.sizes[name] }, (_, i) => fetch(this.at[name] + i));
      fields[name] = parts.length === 1 ? parts[0] : parts;
    }
    return fields as Fields<Layout<S>>;
  }

  /** A record with the given fields, and 0 in the others. */
  pack(values: Values<S>): Float32Array {
    return this.write(new Float32Array(this.floats), values);
  }

  /** Changes some of a record's fields. */
  write(record: Float32Array, values: Values<S>): Float32Array {
    for (const name in values) {
      const value = values[name] as number | ArrayLike<number>;
      if (typeof value === 'number') record[this.at[name]] = value;
      else record.set(value, this.at[name]);
    }
    return record;
  }
}
