// Records of 32-bit words in the one memory that rays are traced in. Addresses are in bytes, and records start at
// multiples of 16, so that a row of four words is one read.
import { bitsOf, type Float, floatOf, type Int, type Vec2, type Vec3 } from '../../language/index.ts';

/** A field is that many floats, or one integer, which may be an address. */
export type WordKinds = Readonly<Record<string, 1 | 2 | 3 | 'int'>>;

type Field<Kind> = Kind extends 'int' ? Int : Kind extends 1 ? Float : Kind extends 2 ? Vec2 : Vec3;
type Known<Kind> = Kind extends 'int' | 1 ? number : ArrayLike<number>;

export type WordFields<R> =
  R extends WordRecord<infer Kinds> ? { readonly [K in keyof Kinds]: Field<Kinds[K]> } : never;
export type WordValues<R> = R extends WordRecord<infer Kinds> ? { [K in keyof Kinds]?: Known<Kinds[K]> } : never;

export const ROW_WORDS = 4;
export const ROW_BYTES = 16;

export interface WordMemory {
  word(address: Int): Int;
  row(address: Int, offset: number): readonly Int[];
}

/** The words of a record at an address. Those that go unused cost nothing. */
export function wordsAt(memory: WordMemory, address: Int, words: number): Int[] {
  const rows = Array.from({ length: Math.ceil(words / ROW_WORDS) }, (_, row) => memory.row(address, row * ROW_BYTES));
  return rows.flat();
}

export class WordRecord<const Kinds extends WordKinds> {
  readonly kinds: Kinds;
  /** Where each field starts, in words. */
  readonly at: Readonly<Record<keyof Kinds, number>>;
  readonly words: number;
  readonly bytes: number;

  constructor(kinds: Kinds) {
    const at: Record<string, number> = {};
    let words = 0;
    for (const [name, kind] of Object.entries(kinds)) {
      at[name] = words;
      words += kind === 'int' ? 1 : kind;
    }
    this.kinds = kinds;
    this.at = at as Record<keyof Kinds, number>;
    this.words = Math.ceil(words / ROW_WORDS) * ROW_WORDS;
    this.bytes = this.words * 4;
  }

  fieldsOf(words: readonly Int[]): WordFields<this> {
    const fields = Object.entries(this.kinds).map(([name, kind]) => {
      const at = this.at[name];
      if (kind === 'int') return [name, words[at]];
      return [name, kind === 1 ? floatOf(words[at]) : words.slice(at, at + kind).map(floatOf)];
    });
    return Object.fromEntries(fields);
  }

  read(memory: WordMemory, address: Int): WordFields<this> {
    return this.fieldsOf(wordsAt(memory, address, this.words));
  }

  /** The words of some fields, each at its place, with holes for the rest. */
  wordsOf(fields: Partial<WordFields<this>>): (Int | undefined)[] {
    const words = Array<Int | undefined>(this.words).fill(undefined);
    for (const [name, value] of Object.entries(fields as Record<string, Float | Vec3>)) {
      const parts = this.kinds[name] === 'int' ? [value as Int] : ([value].flat() as Float[]).map(bitsOf);
      words.splice(this.at[name], parts.length, ...parts);
    }
    return words;
  }

  /** Records, one after the other. What is left out is zero. */
  pack(count: number, valuesOf: (index: number) => WordValues<this>): Float32Array {
    const floats = new Float32Array(count * this.words);
    const integers = new Int32Array(floats.buffer);
    for (let index = 0; index < count; index++) {
      const values = valuesOf(index) as Record<string, number | ArrayLike<number> | undefined>;
      for (const name in values) {
        const [value = 0, at] = [values[name], index * this.words + this.at[name]];
        if (typeof value !== 'number') floats.set(value, at);
        else (this.kinds[name] === 'int' ? integers : floats)[at] = value;
      }
    }
    return floats;
  }
}
