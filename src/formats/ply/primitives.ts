// The faces, strips and edges of a PLY file.
import { ABSENT } from '../geometry/geometry.ts';
import { List } from '../geometry/list.ts';
import { Polygons } from '../geometry/polygons.ts';
import { ColorColumns, findColumns } from './columns.ts';
import type { Element } from './header.ts';
import type { Row, Sink } from './rows.ts';

export const INDEX_NAMES = ['vertex_indices', 'vertex_index', 'vertex_indexes', 'vertex_ids'];
const STRIP_RESTARTS = [-1, 0xffffffff];
const NO_COLUMN = -1;

function checkedIndex(index: number, vertexCount: number, row: Row): number {
  if (index >>> 0 === index && index < vertexCount) return index;
  throw row.fault(`vertex ${index} is out of range: the file has ${vertexCount}, counted from 0`);
}

/** Polygons, cut into fans. Each list of keys has an entry for each corner, or none. */
export class Faces implements Sink {
  readonly indices: List<Uint32Array>;
  readonly polygons = new Polygons();
  readonly uvs: List<Float32Array>;
  readonly uvKeys: List<Uint32Array>;
  readonly colors: ColorColumns | undefined;
  readonly colorKeys: List<Uint32Array>;
  /** The stretches of corners that use each texture. */
  readonly runs = new Map<number, { from: number; to: number }[]>();
  readonly #vertexCount: number;
  readonly #indexColumn: number;
  readonly #uvColumn: number;
  readonly #textureColumn: number;

  constructor(element: Element, indexColumn: number, vertexCount: number) {
    const corners = element.count * 3;
    this.indices = new List(Uint32Array, corners);
    this.uvs = new List(Float32Array, corners * 2);
    this.uvKeys = new List(Uint32Array, corners);
    this.colors = ColorColumns.of(element);
    this.colorKeys = new List(Uint32Array, corners);
    this.#vertexCount = vertexCount;
    this.#indexColumn = indexColumn;
    this.#uvColumn = findColumns(element, ['texcoord'], true)?.[0] ?? NO_COLUMN;
    this.#textureColumn = findColumns(element, ['texnumber'])?.[0] ?? NO_COLUMN;
  }

  take(row: Row): void {
    const sides = row.values[this.#indexColumn] | 0;
    if (sides < 3) return;
    const first = this.indices.extend((sides - 2) * 3);
    const indices = this.indices.array;
    const start = row.starts[this.#indexColumn];
    const hub = checkedIndex(row.items[start], this.#vertexCount, row);
    let previous = checkedIndex(row.items[start + 1], this.#vertexCount, row);
    for (let side = 2, corner = first; side < sides; side++, corner += 3) {
      indices[corner] = hub;
      indices[corner + 1] = previous;
      previous = checkedIndex(row.items[start + side], this.#vertexCount, row);
      indices[corner + 2] = previous;
    }
    if (sides > 3) this.polygons.add(first, sides);
    if (this.#uvColumn !== NO_COLUMN) this.#takeUvs(row, sides);
    if (this.#textureColumn !== NO_COLUMN) this.#takeTexture(row.values[this.#textureColumn], first);
    if (this.colors) this.#takeColor(this.colors, row);
  }

  #takeUvs(row: Row, sides: number): void {
    const first = this.uvKeys.extend((sides - 2) * 3);
    const keys = this.uvKeys.array;
    if (row.values[this.#uvColumn] < sides * 2) {
      keys.fill(ABSENT, first, this.uvKeys.length);
      return;
    }
    const at = this.uvs.extend(sides * 2);
    for (let i = 0; i < sides * 2; i++) this.uvs.array[at + i] = row.items[row.starts[this.#uvColumn] + i];
    for (let side = 2, corner = first; side < sides; side++, corner += 3) {
      keys[corner] = at / 2;
      keys[corner + 1] = at / 2 + side - 1;
      keys[corner + 2] = at / 2 + side;
    }
  }

  #takeColor(colors: ColorColumns, row: Row): void {
    colors.take(row);
    const first = this.colorKeys.extend(this.indices.length - this.colorKeys.length);
    for (let corner = first; corner < this.colorKeys.length; corner++) this.colorKeys.array[corner] = row.index;
  }

  #takeTexture(texture: number, first: number): void {
    const runs = this.runs.get(texture) ?? [];
    const latest = runs.at(-1);
    if (latest?.to === first) latest.to = this.indices.length;
    else runs.push({ from: first, to: this.indices.length });
    this.runs.set(texture, runs);
  }
}

/** Strips, in which each vertex after the second makes a triangle and -1 starts afresh. */
export class Strips implements Sink {
  readonly indices = new List(Uint32Array);
  readonly #vertexCount: number;
  readonly #column: number;

  constructor(column: number, vertexCount: number) {
    this.#column = column;
    this.#vertexCount = vertexCount;
  }

  take(row: Row): void {
    const strip = row.items.subarray(row.starts[this.#column]).subarray(0, row.values[this.#column]);
    for (let i = 0, length = 1; i < strip.length; i++, length++) {
      if (STRIP_RESTARTS.includes(strip[i])) length = 0;
      else checkedIndex(strip[i], this.#vertexCount, row);
      if (length < 3) continue;
      const at = this.indices.extend(3);
      const isReversed = length % 2 === 0;
      this.indices.array[at] = strip[isReversed ? i - 1 : i - 2];
      this.indices.array[at + 1] = strip[isReversed ? i - 2 : i - 1];
      this.indices.array[at + 2] = strip[i];
    }
  }
}

export class Edges implements Sink {
  readonly indices: List<Uint32Array>;
  readonly #vertexCount: number;
  readonly #columns: number[];

  constructor(element: Element, columns: number[], vertexCount: number) {
    this.indices = new List(Uint32Array, element.count * 2);
    this.#columns = columns;
    this.#vertexCount = vertexCount;
  }

  take(row: Row): void {
    for (const column of this.#columns) {
      const at = this.indices.extend(1);
      this.indices.array[at] = checkedIndex(row.values[column], this.#vertexCount, row);
    }
  }
}
