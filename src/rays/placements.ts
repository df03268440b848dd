// Instances in the space that rays are traced in.
import { BOX, type Instances } from '../frame/instances.ts';
import type { Vector3 } from '../scene/index.ts';
import { crossProduct, dotProduct, lengthOf, times } from '../scene/vector.ts';
import { INSTANCE } from '../shading/layouts.ts';
import type { RAY_INSTANCE } from '../shading/paths/records.ts';
import type { WordValues } from '../shading/paths/words.ts';
import { BvhItem, ITEM_BIAS } from './structs.ts';

/** The world, moved so that `eye` is the origin, and then scaled. */
export interface Space {
  readonly eye: Vector3;
  readonly scale: number;
}

/** From a mesh's own space. */
export interface Affine {
  readonly axes: readonly Vector3[];
  readonly origin: Vector3;
}

/** A box grows by this share of its coordinates, which covers the rounding of a ray on its way into the mesh. */
const BOX_SLACK = 2 ** -20;
/** A mesh that its transform flattens keeps this share of its size, so that the transform has an inverse. */
const THINNEST = 1e-7;

/** Moves some INSTANCE records up, in world units. */
export function raise(data: Float32Array, first: number, count: number, height: number): void {
  for (let slot = first; slot < first + count; slot++)
    data[slot * INSTANCE.floats + INSTANCE.at.originLow + 1] += height;
}

export function affineOf(data: Float32Array, slot: number, { eye, scale }: Space): Affine {
  const { axisX, axisY, axisZ, originHigh, originLow } = INSTANCE.at;
  const start = slot * INSTANCE.floats;
  const axis = (at: number): Vector3 => [data[at] * scale, data[at + 1] * scale, data[at + 2] * scale];
  const along = (i: number): number => (data[start + originHigh + i] - eye[i] + data[start + originLow + i]) * scale;
  return {
    axes: [axis(start + axisX), axis(start + axisY), axis(start + axisZ)],
    origin: [along(0), along(1), along(2)],
  };
}

function thickened(axes: readonly Vector3[]): Vector3[] {
  return axes.map((axis, i) => {
    if (lengthOf(axis) > 0) return axis;
    const across = crossProduct(axes[(i + 1) % 3], axes[(i + 2) % 3]);
    return times(across, THINNEST / Math.sqrt(lengthOf(across)));
  });
}

/** The fields of a RAY_INSTANCE that say where it is. `placements` is the address of the INSTANCE records. */
export function placementOf(
  data: Float32Array,
  slot: number,
  space: Space,
  meshScale: number,
  placements: number,
): WordValues<typeof RAY_INSTANCE> {
  const { axes, origin } = affineOf(data, slot, space);
  const [x, y, z] = thickened(axes);
  const [a, b, c] = [crossProduct(y, z), crossProduct(z, x), crossProduct(x, y)];
  const factor = meshScale / dotProduct(x, a);
  const column = (i: number): Vector3 => [a[i] * factor, b[i] * factor, c[i] * factor];
  const placement = placements + slot * INSTANCE.floats * 4;
  const fields = { inverseX: column(0), inverseY: column(1), inverseZ: column(2), origin, slot, placement };
  return Number.isFinite(factor) ? fields : { ...fields, metBy: 0 };
}

/** A BvhItem for each slot that has a box. Its number is the slot's place in the list. */
export function boxesOf(
  instances: Instances,
  slots: readonly number[],
  { eye, scale }: Space,
  margin: number,
): Float32Array {
  const [floats, max] = [BvhItem.bytes / 4, BvhItem.at.max / 4];
  const items = new Float32Array(slots.length * floats);
  const words = new Uint32Array(items.buffer);
  let at = 0;
  for (const [index, slot] of slots.entries()) {
    const box = instances.boxAround(slot, slot + 1);
    let total = 0;
    for (let axis = 0; axis < 3; axis++) {
      const [least, most] = [(box[BOX.min + axis] - eye[axis]) * scale, (box[BOX.max + axis] - eye[axis]) * scale];
      const slack = (Math.abs(least) + Math.abs(most)) * BOX_SLACK + margin;
      items[at + axis] = least - slack;
      items[at + max + axis] = most + slack;
      total += items[at + axis] + items[at + max + axis];
    }
    words[at + 3] = index + ITEM_BIAS;
    if (Number.isFinite(total)) at += floats;
  }
  return items.subarray(0, at);
}
