import { corrupt } from '../faults.ts';
import { ABSENT } from '../geometry/geometry.ts';
import { copyColumns, List } from '../geometry/list.ts';
import type { Statements } from '../text.ts';

/** Few numbers with their blank are shorter, so a list of this share of the file's size seldom has to grow. */
const BYTES_PER_NUMBER = 8;

/** The positions, texture coordinates or normals of an OBJ file, and which of them each triangle's corners use. */
export class Pool<T extends Float32Array | Float64Array> {
  readonly values: List<T>;
  /** The number of entries in `values`. */
  count = 0;
  /** An entry for each corner. While parsing, it stops at the last corner that has one. */
  readonly keys: List<Uint32Array>;
  protected readonly text: Statements;
  readonly #size: number;
  readonly #kind: string;
  /** A face may come before its vertices, so the furthest such index is checked at the end. */
  #furthest = { index: 0, line: 0 };

  constructor(type: new (length: number) => T, size: number, kind: string, text: Statements, fileSize: number) {
    this.values = new List(type, fileSize / BYTES_PER_NUMBER / 2);
    this.keys = new List(Uint32Array, fileSize / BYTES_PER_NUMBER);
    this.text = text;
    this.#size = size;
    this.#kind = kind;
  }

  get looksAhead(): boolean {
    return this.#furthest.index > 0;
  }

  /** Adds an entry for each row of the run in hand. */
  addEntries(): void {
    const at = this.values.extend(this.text.rows * this.#size);
    copyColumns(this.text, 0, Math.min(this.text.columns, this.#size), this.values.array, at, this.#size);
    this.count += this.text.rows;
  }

  /** Adds a fan for each row of the run in hand. A corner has `width` columns, and ours is the one at `offset`. */
  addFans(width: number, offset: number): void {
    const { values, first, rows, columns } = this.text;
    let corner = this.keys.extend(rows * (columns / width - 2) * 3);
    const keys = this.keys.array;
    for (let row = 0, start = first + offset; row < rows; row++, start += columns) {
      const hub = this.keyOf(values[start], row);
      let previous = this.keyOf(values[start + width], row);
      for (let at = start + 2 * width; at < start + columns; at += width, corner += 3) {
        keys[corner] = hub;
        keys[corner + 1] = previous;
        previous = this.keyOf(values[at], row);
        keys[corner + 2] = previous;
      }
    }
  }

  /** Turns an index that counts from 1, or back from the latest entry, into one that counts from 0. */
  keyOf(index: number, row: number): number {
    const whole = index | 0;
    return whole === index && whole > 0 && whole <= this.count ? whole - 1 : this.unusualKey(index, row);
  }

  protected unusualKey(index: number, row: number): number {
    const line = this.text.line + row;
    if (!Number.isInteger(index)) throw this.text.fault(`an index must be a whole number, not ${index}`, row);
    if (index === 0 || index < -this.count) throw this.#outOfRange(index, line);
    if (index < 0) return this.count + index;
    if (index > this.#furthest.index) this.#furthest = { index, line };
    return index - 1;
  }

  checkIndices(): void {
    if (this.#furthest.index > this.count) throw this.#outOfRange(this.#furthest.index, this.#furthest.line);
  }

  #outOfRange(index: number, line: number): Error {
    const range = index === 0 ? 'indices start at 1' : `the file has ${this.count}${index < 0 ? ' so far' : ''}`;
    return corrupt(this.text.name, `line ${line}`, `${this.#kind} ${index} is out of range: ${range}`);
  }
}

/** A pool that a corner need not use. Many files use it in step with the positions, and then no keys are kept. */
export class OptionalPool extends Pool<Float32Array> {
  /** Up to this corner, each key is that of the position. */
  #inStep = 0;

  /** Takes the run of `1/2/3` faces whose positions have just been added, from `firstCorner` on. */
  addCorners(offset: number, firstCorner: number, positions: Pool<Float64Array>): void {
    const couldBeInStep = this.#inStep === firstCorner && this.count === positions.count && !positions.looksAhead;
    if (couldBeInStep && this.#everyIndex(offset, true)) this.#inStep = positions.keys.length;
    else if (!this.#everyIndex(offset, false)) {
      this.#fillKeys(firstCorner, positions);
      this.addFans(3, offset);
    }
  }

  /** Leaves a key for every corner, or for none where the pool is unused or in step. Returns whether it is used. */
  finish(positions: Pool<Float64Array>): boolean {
    // Exporters that drop a kind of value may keep its indices.
    if (this.count === 0) this.keys.length = 0;
    else this.checkIndices();
    if (this.#inStep === 0 && this.keys.length === 0) return false;
    if (this.#inStep < positions.keys.length || this.count !== positions.count) {
      this.#fillKeys(positions.keys.length, positions);
    }
    return true;
  }

  protected override unusualKey(index: number, row: number): number {
    return index === 0 || (index < 0 && this.count === 0) ? ABSENT : super.unusualKey(index, row);
  }

  /** Whether each of the run's indices for this pool is that of the position, or else whether each is left out. */
  #everyIndex(offset: number, isPosition: boolean): boolean {
    const { values, first, rows, columns } = this.text;
    for (let at = first; at < first + rows * columns; at += 3) {
      if (values[at + offset] !== (isPosition ? values[at] : 0)) return false;
    }
    return true;
  }

  #fillKeys(length: number, positions: Pool<Float64Array>): void {
    const from = this.keys.extend(length - this.keys.length);
    if (from === length) return;
    this.keys.array.fill(ABSENT, from, length);
    if (from === 0) this.keys.array.set(positions.keys.array.subarray(0, this.#inStep));
  }
}
