import type { Bounds, Matrix4, Mesh } from '../scene/index.ts';
import { clock } from '../scene/tracked.ts';
import { INSTANCE } from '../shading/layouts.ts';

const { floats: STRIDE, at: AT } = INSTANCE;
/** A box in `boxes` is its least x, y and z, and then its greatest. */
export const BOX = 6;
/** What each instance keeps of its mesh: the origin, and the middle and half the size of its box. */
const SHAPE = { origin: 0, middle: 3, half: 6, length: 9 } as const;
/** A floor is thinner than this share of the scene's width. */
const FLOOR_THICKNESS = 1e-6;

function weighed(values: Float64Array, at: number, x: number, y: number, z: number): number {
  return x * values[at] + y * values[at + 1] + z * values[at + 2];
}

/** The cross product of two columns of a matrix, times a sign: a column of its cofactors. */
function writeCross(data: Float32Array, at: number, m: Readonly<Matrix4>, a: number, b: number, sign: number): void {
  data[at] = (m[a + 1] * m[b + 2] - m[a + 2] * m[b + 1]) * sign;
  data[at + 1] = (m[a + 2] * m[b] - m[a] * m[b + 2]) * sign;
  data[at + 2] = (m[a] * m[b + 1] - m[a + 1] * m[b]) * sign;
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
  #floorHeight = -Infinity;
  #spare: Readonly<Matrix4> = [];

  constructor(count: number) {
    this.count = count;
    this.data = new Float32Array((count + 1) * STRIDE);
    this.boxes = new Float64Array((count + 1) * BOX);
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
    for (let axis = 0; axis < 3; axis++) {
      const x = m[axis];
      const y = m[4 + axis];
      const z = m[8 + axis];
      const offset = m[12 + axis] + weighed(shapes, shape + SHAPE.origin, x, y, z);
      data[record + AT.axisX + axis] = x;
      data[record + AT.axisY + axis] = y;
      data[record + AT.axisZ + axis] = z;
      data[record + AT.originHigh + axis] = offset;
      data[record + AT.originLow + axis] = offset - Math.fround(offset);

      const middle = offset + weighed(shapes, shape + SHAPE.middle, x, y, z);
      const half = weighed(shapes, shape + SHAPE.half, Math.abs(x), Math.abs(y), Math.abs(z));
      boxes[slot * BOX + axis] = middle - half;
      boxes[slot * BOX + 3 + axis] = middle + half;
    }
    const handedness = data[record + AT.handedness];
    writeCross(data, record + AT.normalAxes, m, 4, 8, handedness);
    writeCross(data, record + AT.normalAxes + 3, m, 8, 0, handedness);
    writeCross(data, record + AT.normalAxes + 6, m, 0, 4, handedness);
    this.#writtenAt[slot] = this.#lastWrite = ++clock.now;
    return Instances.mirrors(m) === handedness < 0;
  }

  changedSince(time: number): boolean {
    return this.#lastWrite > time;
  }

  /** The stretch of `data` that holds every record written after `time`, and its offset in bytes. */
  changesSince(time: number): { bytesBefore: number; records: Float32Array } | undefined {
    if (!this.changedSince(time)) return undefined;
    const first = Math.max(
      0,
      this.#writtenAt.findIndex((written) => written > time),
    );
    const last = this.#writtenAt.findLastIndex((written) => written > time);
    const records = this.data.subarray(first * STRIDE, (last + 1) * STRIDE);
    return { bytesBefore: records.byteOffset, records };
  }

  /** The box around all instances, and the one around those that are not floors: flat, level and at the bottom. */
  measure(): [all: Bounds, raised: Bounds] {
    const all = this.#union(-Infinity);
    this.#floorHeight = all.min[1] + Math.max(all.max[0] - all.min[0], all.max[2] - all.min[2]) * FLOOR_THICKNESS;
    return [all, this.#union(this.#floorHeight)];
  }

  /** Whether a run of instances were all floors when they were last measured. */
  areFloors(first: number, count: number): boolean {
    for (let slot = first; slot < first + count; slot++)
      if (this.boxes[slot * BOX + 4] > this.#floorHeight) return false;
    return true;
  }

  /** Around the boxes that reach above a height. The box of an empty mesh is NaN, and so counts for nothing. */
  #union(above: number): Bounds {
    const { boxes } = this;
    let [minX, minY, minZ] = [Infinity, Infinity, Infinity];
    let [maxX, maxY, maxZ] = [-Infinity, -Infinity, -Infinity];
    for (let box = 0; box < this.count * BOX; box += BOX) {
      if (!(boxes[box + 4] > above)) continue;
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
