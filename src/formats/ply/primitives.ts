// The faces, strips and edges of a PLY file.
import { ABSENT } from '../geometry/geometry.ts';
import { copyColumns, List } from '../geometry/list.ts';
import { Polygons } from '../geometry/polygons.ts';
import { ColorColumns, findColumns } from './columns.ts';
import type { Element } from './header.ts';
import type { RowBatch, Sink } from './rows.ts';

export const INDEX_NAMES = ['vertex_indices', 'vertex_index', 'vertex_indexes', 'vertex_ids'];
const STRIP_RESTARTS = [-1, 0xffffffff];

function checkedIndex(index: number, vertexCount: number, batch: RowBatch, row: number): number {
  const whole = index | 0;
  if (whole === index && whole >= 0 && whole < vertexCount) return whole;
  throw batch.fault(`vertex ${index} is out of range: the file has ${vertexCount}, counted from 0`, row);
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
  readonly runs = new Map<number, number[]>();
  readonly #vertexCount: number;
  readonly #indexList: number;
  readonly #uvList: number | undefined;
  readonly #textureProperty: number | undefined;

  constructor(element: Element, indexList: number, vertexCount: number) {
    const corners = element.count * 3;
    this.indices = new List(Uint32Array, corners);
    this.uvs = new List(Float32Array, corners * 2);
    this.uvKeys = new List(Uint32Array, corners);
    this.colors = ColorColumns.of(element);
    this.colorKeys = new List(Uint32Array, corners);
    this.#vertexCount = vertexCount;
    this.#indexList = indexList;
    this.#uvList = findColumns(element, ['texcoord'], true)?.[0];
    this.#textureProperty = findColumns(element, ['texnumber'])?.[0];
  }

  take(batch: RowBatch): void {
    const sides = batch.lengthOf(this.#indexList) | 0;
    if (sides < 3) return;
    const cornersEach = (sides - 2) * 3;
    const firstCorner = this.indices.extend(batch.rows * cornersEach);
    this.#takeIndices(batch, sides, firstCorner);
    if (sides > 3) this.polygons.add(firstCorner, sides, batch.rows);
    if (this.#uvList !== undefined) this.#takeUvs(batch, this.#uvList, sides);
    if (this.#textureProperty !== undefined) this.#takeTextures(batch, this.#textureProperty, firstCorner, cornersEach);
    if (this.colors) this.#takeColors(batch, this.colors, cornersEach);
  }

  #takeIndices(batch: RowBatch, sides: number, firstCorner: number): void {
    const { values, rows, columns } = batch;
    const indices = this.indices.array;
    const vertexCount = this.#vertexCount;
    let start = batch.first + batch.offsets[this.#indexList];
    for (let row = 0, corner = firstCorner; row < rows; row++, start += columns) {
      const hub = checkedIndex(values[start], vertexCount, batch, row);
      let previous = checkedIndex(values[start + 1], vertexCount, batch, row);
      for (let side = 2; side < sides; side++, corner += 3) {
        indices[corner] = hub;
        indices[corner + 1] = previous;
        previous = checkedIndex(values[start + side], vertexCount, batch, row);
        indices[corner + 2] = previous;
      }
    }
  }

  #takeUvs(batch: RowBatch, list: number, sides: number): void {
    let corner = this.uvKeys.extend(this.indices.length - this.uvKeys.length);
    const keys = this.uvKeys.array;
    if (batch.lengthOf(list) < sides * 2) {
      keys.fill(ABSENT, corner, this.uvKeys.length);
      return;
    }
    const at = this.uvs.extend(batch.rows * sides * 2);
    copyColumns(batch, batch.offsets[list], sides * 2, this.uvs.array, at, sides * 2);
    for (let hub = at / 2; hub < this.uvs.length / 2; hub += sides) {
      for (let side = 2; side < sides; side++, corner += 3) {
        keys[corner] = hub;
        keys[corner + 1] = hub + side - 1;
        keys[corner + 2] = hub + side;
      }
    }
  }

  #takeColors(batch: RowBatch, colors: ColorColumns, cornersEach: number): void {
    colors.take(batch);
    const count = batch.rows * cornersEach;
    const at = this.colorKeys.extend(count);
    for (let i = 0; i < count; i++) this.colorKeys.array[at + i] = batch.index + Math.floor(i / cornersEach);
  }

  #takeTextures(batch: RowBatch, property: number, firstCorner: number, cornersEach: number): void {
    for (let row = 0, from = firstCorner; row < batch.rows; row++, from += cornersEach) {
      const texture = batch.values[batch.first + row * batch.columns + batch.offsets[property]];
      const runs = this.runs.get(texture) ?? [];
      if (runs.length === 0) this.runs.set(texture, runs);
      if (runs.at(-1) === from) runs[runs.length - 1] += cornersEach;
      else runs.push(from, from + cornersEach);
    }
  }
}

/** Strips, in which each vertex after the second makes a triangle and -1 starts afresh. */
export class Strips implements Sink {
  readonly indices = new List(Uint32Array);
  readonly #vertexCount: number;
  readonly #list: number;

  constructor(list: number, vertexCount: number) {
    this.#list = list;
    this.#vertexCount = vertexCount;
  }

  take(batch: RowBatch): void {
    for (let row = 0; row < batch.rows; row++) {
      const start = batch.first + row * batch.columns + batch.offsets[this.#list];
      this.#takeStrip(batch.values.subarray(start, start + batch.lengthOf(this.#list)), batch, row);
    }
  }

  #takeStrip(strip: Float64Array, batch: RowBatch, row: number): void {
    for (let i = 0, length = 1; i < strip.length; i++, length++) {
      if (STRIP_RESTARTS.includes(strip[i])) length = 0;
      else checkedIndex(strip[i], this.#vertexCount, batch, row);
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
  readonly #ends: number[];

  constructor(element: Element, ends: number[], vertexCount: number) {
    this.indices = new List(Uint32Array, element.count * 2);
    this.#ends = ends;
    this.#vertexCount = vertexCount;
  }

  take(batch: RowBatch): void {
    let at = this.indices.extend(batch.rows * 2);
    for (let row = 0; row < batch.rows; row++) {
      for (const end of this.#ends) {
        const index = batch.values[batch.first + row * batch.columns + batch.offsets[end]];
        this.indices.array[at++] = checkedIndex(index, this.#vertexCount, batch, row);
      }
    }
  }
}
