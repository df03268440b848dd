import { corrupt } from '../faults.ts';
import { ABSENT } from '../geometry/geometry.ts';
import { List } from '../geometry/list.ts';
import type { TextCursor } from '../text.ts';

/** The positions, texture coordinates or normals of an OBJ file, and which of them each triangle's corners use. */
export class Pool<T extends Float32Array | Float64Array> {
  readonly values: List<T>;
  /** The number of entries in `values`. */
  count = 0;
  /** An entry for each corner. While parsing, it stops at the last corner that has one. */
  readonly keys: List<Uint32Array>;
  readonly #kind: string;
  readonly #text: TextCursor;
  /** A face may come before its vertices, so the furthest such index is checked at the end. */
  #furthest = { index: 0, line: 0 };

  constructor(type: new (length: number) => T, valueGuess: number, keyGuess: number, kind: string, text: TextCursor) {
    this.values = new List(type, valueGuess);
    this.keys = new List(Uint32Array, keyGuess);
    this.#kind = kind;
    this.#text = text;
  }

  /** Reads an index that counts from 1, or back from the latest entry, and returns it counted from 0. */
  readIndex(): number {
    const index = this.#text.integer();
    return index > 0 && index <= this.count ? index - 1 : this.#resolve(index);
  }

  readOptionalIndex(): number {
    const index = this.#text.integer();
    if (index > 0 && index <= this.count) return index - 1;
    return index === 0 || (index < 0 && this.count === 0) ? ABSENT : this.#resolve(index);
  }

  setKey(corner: number, key: number): void {
    if (key === ABSENT) return;
    if (this.keys.length < corner) this.#padTo(corner);
    this.keys.extend(1);
    this.keys.array[corner] = key;
  }

  /** Repeats the keys of a polygon's first and latest corners at `corner`. */
  continueFan(first: number, corner: number): void {
    if (this.keys.length <= first) return;
    this.#padTo(corner + 2);
    const keys = this.keys.array;
    keys[corner] = keys[first];
    keys[corner + 1] = keys[corner - 1];
  }

  /** Checks the indices, and leaves a key for every corner or for none. Exporters that drop a kind keep its indices. */
  finish(cornerCount: number): void {
    const { index, line } = this.#furthest;
    if (this.count === 0 && this.#kind !== 'vertex') this.keys.length = 0;
    else if (index > this.count) throw this.#outOfRange(index, line);
    if (this.keys.length > 0) this.#padTo(cornerCount);
  }

  #padTo(length: number): void {
    for (let corner = this.keys.extend(length - this.keys.length); corner < length; corner++) {
      this.keys.array[corner] = ABSENT;
    }
  }

  #resolve(index: number): number {
    if (index === 0 || index < -this.count) throw this.#outOfRange(index, this.#text.line);
    if (index < 0) return this.count + index;
    if (index > this.#furthest.index) this.#furthest = { index, line: this.#text.line };
    return index - 1;
  }

  #outOfRange(index: number, line: number): Error {
    const range = index === 0 ? 'indices start at 1' : `the file has ${this.count}${index < 0 ? ' so far' : ''}`;
    return corrupt(this.#text.name, `line ${line}`, `${this.#kind} ${index} is out of range: ${range}`);
  }
}
