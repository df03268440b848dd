import type { Bounds, Matrix4, Mesh } from '../scene/index.ts';
import { clock } from '../scene/tracked.ts';
import { INSTANCE } from '../shading/layouts.ts';

const { floats: STRIDE, at: AT } = INSTANCE;
/** A box in `boxes`: its least x, y and z, and then its greatest. */
export const BOX = { min: 0, max: 3, length: 6 } as const;
/** What each instance keeps of its mesh: the origin, and the middle and half the size of its box. */
const SHAPE = { origin: 0, middle: 3, half: 6, length: 9 } as const;

function weighed(values: Float64Array, at: number, x: number, y: number, z: number): number {
  return x * values[at] + y * values[at + 1] + z * values[at + 2];
}

/** The cross product of two columns of a matrix, times a factor: a column of its cofactors. */
function writeCross(data: Float32Array, at: number, m: Readonly<Matrix4>, a: number, b: number, factor: number): void {
  data[at] = (m[a + 1] * m[b + 2] - m[a + 2] * m[b + 1]) * factor;
  data[at + 1] = (m[a + 2] * m[b] - m[a] * m[b + 2]) * factor;
  data[at + 2] = (m[a] * m[b + 1] - m[a + 1] * m[b]) * factor;
}

/** The INSTANCE records of a draw list, and one spare slot after them for the ground. */
export class Instances {
  readonly data: Float32Array;
  readonly count: number;
  /** Each one's box in world space. */
  readonly boxes: Float64Array;
  readonly #shapes: Float64Array;
  /** When each one was last written. */
  readonly #writtenAt: Float64Array;
  #lastWrite = ++clock.now;
  #spare: Readonly<Matrix4> = [];

  constructor(count: number) {
    this.count = count;
    this.data = new Float32Array((count + 1) * STRIDE);
    this.boxes = new Float64Array((count + 1) * BOX.length);
    this.#shapes = new Float64Array((count + 1) * SHAPE.length);
    this.#writtenAt = new Float64Array(count + 1);
  }

  static mirrors(m: Readonly<Matrix4>): boolean {
    const determinant =
      m[0] * (m[5] * m[10] - m[6] * m[9]) + m[1] * (m[6] * m[8] - m[4] * m[10]) + m[2] * (m[4] * m[9] - m[5] * m[8]);
    return determinant < 0;
  }

  place(slot: number, id: number, world: Readonly<Matrix4>, mesh: Mesh): void {
    const { origin, bounds } = mesh;
    const shape = slot * SHAPE.length;
    for (let axis = 0; axis < 3; axis++) {
      this.#shapes[shape + SHAPE.origin + axis] = origin[axis];
      this.#shapes[shape + SHAPE.middle + axis] = (bounds.min[axis] + bounds.max[axis]) / 2;
      this.#shapes[shape + SHAPE.half + axis] = (bounds.max[axis] - bounds.min[axis]) / 2;
    }
    this.data[slot * STRIDE + AT.id] = id;
    this.data[slot * STRIDE + AT.handedness] = Instances.mirrors(world) ? -1 : 1;
    this.move(slot, world);
  }

  idAt(slot: number): number {
    return this.data[slot * STRIDE + AT.id];
  }

  /** Fills the spare slot, which has no id and is in no bounds. */
  placeSpare(world: Readonly<Matrix4>, mesh: Mesh): void {
    if (world.every((value, i) => value === this.#spare[i])) return;
    this.#spare = world;
    this.place(this.count, 0, world, mesh);
  }

  /** Writes a new transform. False where it mirrors and the last one did not, or the other way round. */
  move(slot: number, m: Readonly<Matrix4>): boolean {
    const { data, boxes } = this;
    const shapes = this.#shapes;
    const record = slot * STRIDE;
    const shape = slot * SHAPE.length;
    const box = slot * BOX.length;
    let sizeSquared = 0;
    for (let axis = 0; axis < 3; axis++) {
      const x = m[axis];
      const y = m[4 + axis];
      const z = m[8 + axis];
      sizeSquared += x * x + y * y + z * z;
      const offset = m[12 + axis] + weighed(shapes, shape + SHAPE.origin, x, y, z);
      data[record + AT.axisX + axis] = x;
      data[record + AT.axisY + axis] = y;
      data[record + AT.axisZ + axis] = z;
      data[record + AT.originHigh + axis] = offset;
      data[record + AT.originLow + axis] = offset - Math.fround(offset);

      const middle = offset + weighed(shapes, shape + SHAPE.middle, x, y, z);
      const half = weighed(shapes, shape + SHAPE.half, Math.abs(x), Math.abs(y), Math.abs(z));
      boxes[box + BOX.min + axis] = middle - half;
      boxes[box + BOX.max + axis] = middle + half;
    }
    const handedness = data[record + AT.handedness];
    // Cofactors grow as the square of the scale, and their squares would soon leave the range of a float.
    const factor = handedness / (sizeSquared || 1);
    writeCross(data, record + AT.normalAxes, m, 4, 8, factor);
    writeCross(data, record + AT.normalAxes + 3, m, 8, 0, factor);
    writeCross(data, record + AT.normalAxes + 6, m, 0, 4, factor);
    this.#writtenAt[slot] = this.#lastWrite = ++clock.now;
    return Instances.mirrors(m) === handedness < 0;
  }

  changedSince(time: number): boolean {
    return this.#lastWrite > time;
  }

  /** The stretch of `data` that holds every record written after `time`, and its offset in bytes. */
  changesSince(time: number): { bytesBefore: number; records: Float32Array } | undefined {
    if (!this.changedSince(time)) return undefined;
    const isNew = (written: number): boolean => written > time;
    const first = Math.max(this.#writtenAt.findIndex(isNew), 0);
    const last = this.#writtenAt.findLastIndex(isNew);
    const records = this.data.subarray(first * STRIDE, (last + 1) * STRIDE);
    return { bytesBefore: records.byteOffset, records };
  }

  /** Around the boxes that reach above a height. The box of an empty mesh is NaN, and so counts for nothing. */
  boundsAbove(height: number): Bounds {
    const { boxes } = this;
    let [minX, minY, minZ] = [Infinity, Infinity, Infinity];
    let [maxX, maxY, maxZ] = [-Infinity, -Infinity, -Infinity];
    for (let box = 0; box < this.count * BOX.length; box += BOX.length) {
      if (!(boxes[box + 4] > height)) continue;
      if (boxes[box] < minX) minX = boxes[box];
      if (boxes[box + 1] < minY) minY = boxes[box + 1];
      if (boxes[box + 2] < minZ) minZ = boxes[box + 2];
      if (boxes[box + 3] > maxX) maxX = boxes[box + 3];
      if (boxes[box + 4] > maxY) maxY = boxes[box + 4];
      if (boxes[box + 5] > maxZ) maxZ = boxes[box + 5];
    }
    return { min: [minX, minY, minZ], max: [maxX, maxY, maxZ] };
  }
}
