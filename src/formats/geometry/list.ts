import type { Table } from '../text.ts';

type Numbers = Float64Array | Float32Array | Uint32Array | Int32Array;

/** Room that is never written costs only address space, but there is no need to ask for gigabytes of that. */
const LARGEST_FIRST_GUESS = 1 << 24;

/**
 * A typed array that grows. Callers write into it themselves, because a shared `push` would see every kind of array
 * and be slow for all of them:
 *
 *     const at = list.extend(2);
 *     list.array[at] = u;
 *     list.array[at + 1] = v;
 */
export class List<T extends Numbers> {
  array: T;
  length = 0;
  /** Kept apart from the array's length for the same reason. */
  #capacity = 0;
  readonly #type: new (
    length: number,
  ) => T;
  readonly #guess: number;

  /** Nothing is allocated until the first use, and then room for `guess` numbers. */
  constructor(type: new (length: number) => T, guess = 0) {
    this.array = new type(0);
    this.#type = type;
    this.#guess = Math.min(Math.ceil(guess), LARGEST_FIRST_GUESS);
  }

  /** Adds `count` zeros, and returns the index of the first. */
  extend(count: number): number {
    const at = this.length;
    if (at + count > this.#capacity) this.#grow(at + count);
    this.length = at + count;
    return at;
  }

  /** The numbers so far, not copied. */
  view(): T {
    return this.array.subarray(0, this.length) as T;
  }

  #grow(needed: number): void {
    this.#capacity = Math.max(needed * 2, this.#guess);
    const larger = new this.#type(this.#capacity);
    larger.set(this.view());
    this.array = larger;
  }
}

/** Below this many numbers, a loop is quicker than making a view to copy from. */
const FEWEST_TO_COPY_WHOLE = 32;

/** Copies `count` columns of each row, from `column` on, into `target`, where rows start at `at` and `stride` apart. */
export function copyColumns(
  { values, first, rows, columns }: Table,
  column: number,
  count: number,
  target: Float32Array | Float64Array,
  at: number,
  stride: number,
): void {
  if (count === columns && count === stride && rows * count >= FEWEST_TO_COPY_WHOLE) {
    target.set(values.subarray(first, first + rows * count), at);
    return;
  }
  // The long loop is the inner one.
  const end = first + rows * columns;
  for (let i = 0; i < count; i++) {
    for (let from = first + column + i, to = at + i; from < end; from += columns, to += stride)
      target[to] = values[from];
  }
}
