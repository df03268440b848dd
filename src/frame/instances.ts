import { boundsOfPoints } from '../scene/bounds.ts';
import type { Bounds, Matrix4, Mesh } from '../scene/index.ts';
import { clock } from '../scene/tracked.ts';
import { INSTANCE } from '../shading/layouts.ts';

const STRIDE = INSTANCE.floats;
const { axisX, axisY, axisZ, originHigh, originLow, signedId } = INSTANCE.at;
/** A box: its least x, y and z, and then its greatest. */
export const BOX = { min: 0, max: 3, length: 6 } as const;
/** What is kept of a mesh: its origin, and the middle and half the size of its box. */
const SHAPE = { origin: 0, middle: 3, half: 6, length: 9 } as const;
/** Changes are tracked, and bounds kept, for blocks of 2^this slots. */
const BLOCK_SHIFT = 6;

const box = /* @__PURE__ */ new Float64Array(BOX.length);

function weighed(values: Float64Array, at: number, x: number, y: number, z: number): number {
  return x * values[at] + y * values[at + 1] + z * values[at + 2];
}

export function mirrors(m: Readonly<Matrix4>): boolean {
  const determinant =
    m[0] * (m[5] * m[10] - m[6] * m[9]) + m[1] * (m[6] * m[8] - m[4] * m[10]) + m[2] * (m[4] * m[9] - m[5] * m[8]);
  return determinant < 0;
}

/** A SHAPE record, which the instances of a mesh share. */
export function shapeOf({ origin, bounds: { min, max } }: Mesh): Float64Array {
  const middle = max.map((part, axis) => (part + min[axis]) / 2);
  // Rounded outwards, or else a corner at 1e30 would leave no trace of the box's other end.
  const half = max.map((part, axis) => ((part - min[axis]) / 2) * (1 + 4 * Number.EPSILON));
  return Float64Array.of(...origin, ...middle, ...half);
}

/** What a backend last copied of which records. */
export interface InstancesCopy {
  source?: Instances;
  copiedAt: number;
}

/** The INSTANCE records of a draw list, and one spare slot after them for the ground. */
export class Instances {
  readonly data: Float32Array;
  readonly count: number;
  readonly #shapes: Float64Array[] = [];
  /** For each block, when it was last written, and its box in world space. */
  readonly #writtenAt: Float64Array;
  readonly #blockBoxes: Float64Array;
  #bounds: Bounds | undefined;
  #measuredAt = -1;
  #spare: Readonly<Matrix4> = [];

  constructor(count: number) {
    const blocks = (count >> BLOCK_SHIFT) + 1;
    this.count = count;
    this.data = new Float32Array((count + 1) * STRIDE);
    this.#writtenAt = new Float64Array(blocks).fill(++clock.now);
    this.#blockBoxes = new Float64Array(blocks * BOX.length);
  }

  place(slot: number, id: number, world: Readonly<Matrix4>, shape: Float64Array): void {
    this.#shapes[slot] = shape;
    this.data[slot * STRIDE + signedId] = mirrors(world) ? -id : id;
    this.move(slot, world);
  }

  idAt(slot: number): number {
    return Math.abs(this.data[slot * STRIDE + signedId]);
  }

  /** Fills the spare slot, which has no id and is in no bounds. */
  placeSpare(world: Readonly<Matrix4>, mesh: Mesh): void {
    if (world.every((value, i) => value === this.#spare[i])) return;
    this.#spare = world;
    this.place(this.count, 0, world, shapeOf(mesh));
  }

  /** Writes a new transform. False where it mirrors and the last one did not, or the other way round. */
  move(slot: number, m: Readonly<Matrix4>): boolean {
    const { data } = this;
    const shape = this.#shapes[slot];
    const record = slot * STRIDE;
    for (let axis = 0; axis < 3; axis++) {
      const x = m[axis];
      const y = m[4 + axis];
      const z = m[8 + axis];
      const origin = m[12 + axis] + weighed(shape, SHAPE.origin, x, y, z);
      data[record + axisX + axis] = x;
      data[record + axisY + axis] = y;
      data[record + axisZ + axis] = z;
      data[record + originHigh + axis] = origin;
      data[record + originLow + axis] = origin - Math.fround(origin);
    }
    this.#writtenAt[slot >> BLOCK_SHIFT] = ++clock.now;
    return mirrors(m) === data[record + signedId] < 0;
  }

  /** Brings a backend's copy up to date, by one `write` of the stretch that has changed. */
  copyInto(copy: InstancesCopy, write: (bytesBefore: number, records: Float32Array) => void): void {
    const isNew = (written: number): boolean => copy.source !== this || written > copy.copiedAt;
    const [first, last] = [this.#writtenAt.findIndex(isNew), this.#writtenAt.findLastIndex(isNew)];
    const records = this.data.subarray((first << BLOCK_SHIFT) * STRIDE, ((last + 1) << BLOCK_SHIFT) * STRIDE);
    if (first >= 0) write(records.byteOffset, records);
    copy.source = this;
    copy.copiedAt = clock.now;
  }

  /** Around everything, in world space. It is the same object until something is written. */
  get bounds(): Bounds {
    for (let block = 0; block < this.#writtenAt.length; block++) {
      if (this.#writtenAt[block] <= this.#measuredAt) continue;
      const end = Math.min((block + 1) << BLOCK_SHIFT, this.count);
      this.#blockBoxes.set(this.boxAround(block << BLOCK_SHIFT, end), block * BOX.length);
      this.#bounds = undefined;
    }
    this.#measuredAt = clock.now;
    this.#bounds ??= boundsOfPoints(this.#blockBoxes);
    return this.#bounds;
  }

  /** The BOX around a stretch of slots in world space, in an array that the next call reuses. */
  boxAround(start: number, end: number): Float64Array {
    for (let axis = 0; axis < 3; axis++) this.#measureAlong(axis, start, end);
    return box;
  }

  /** The shape of an empty mesh is NaN, and so counts for nothing. */
  #measureAlong(axis: number, start: number, end: number): void {
    const { data } = this;
    const shapes = this.#shapes;
    let least = Infinity;
    let greatest = -Infinity;
    for (let slot = start, at = start * STRIDE + axis; slot < end; slot++, at += STRIDE) {
      const x = data[at + axisX];
      const y = data[at + axisY];
      const z = data[at + axisZ];
      const middle = data[at + originHigh] + data[at + originLow] + weighed(shapes[slot], SHAPE.middle, x, y, z);
      const half = weighed(shapes[slot], SHAPE.half, Math.abs(x), Math.abs(y), Math.abs(z));
      if (middle - half < least) least = middle - half;
      if (middle + half > greatest) greatest = middle + half;
    }
    box[BOX.min + axis] = least;
    box[BOX.max + axis] = greatest;
  }
}
