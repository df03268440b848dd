// Clustered lights. The view is cut into columns, rows and slices, and each of those has a mask with a bit for every
// light that touches it. A cluster's lights are the bits that its three masks share, so no list can ever overflow.

import type { Frame } from '../frame/frame.ts';
import type { LightGroup } from '../frame/lights.ts';
import { LIGHT } from '../shading/layouts.ts';

/** Along each axis. */
export const GRID_CELLS = 128;
const WORD_BITS = 32;
/** A light's index is below 2^16, so it shares a word with its first slice, and sorting the words sorts the lights. */
const INDEX_BITS = 16;

export interface LightGrid {
  /** The frame's LIGHT records, with the culled ones in order of depth. */
  readonly lights: Float32Array;
  /** For each slice, the first word with a light and the one after the last; then all the masks. */
  readonly masks: Uint32Array;
  readonly maskWords: number;
  readonly gridStart: number;
  readonly gridScale: number;
  /** The attenuation of the culled lights, where all have the same. */
  readonly attenuation?: Float32Array;
}

/** A sphere in `spheres` is its place across, up and in depth, and its radius. */
const SPHERE = 4;

export function buildLightGrid(
  { lights: { data }, viewpoint: { lens } }: Frame,
  { first, count }: LightGroup,
): LightGrid {
  const records = data.subarray(first * LIGHT.floats);
  const spheres = spheresInView(records, [lens.right, lens.up, lens.back]);

  let [nearest, farthest] = [Infinity, lens.near];
  for (let at = 0; at < spheres.length; at += SPHERE) {
    nearest = Math.min(nearest, spheres[at + 2] - spheres[at + 3]);
    farthest = Math.max(farthest, spheres[at + 2] + spheres[at + 3]);
  }
  const gridStart = Math.max(nearest, lens.near);
  const gridScale = 1 / (farthest - gridStart || 1);
  // The root makes near slices thinner than far ones.
  const sliceAt = (depth: number): number => cellAt(Math.sqrt(Math.max((depth - gridStart) * gridScale, 0)));
  const order = new Uint32Array(count).map((_, i) => (sliceAt(spheres[i * SPHERE + 2]) << INDEX_BITS) | i).sort();

  const maskWords = Math.ceil(count / WORD_BITS);
  const masks = new Uint32Array(2 * GRID_CELLS + 3 * GRID_CELLS * maskWords);
  const lights = data.slice();
  for (let place = 0; place < count; place++) {
    const index = order[place] & (2 ** INDEX_BITS - 1);
    for (let i = 0; i < LIGHT.floats; i++)
      lights[(first + place) * LIGHT.floats + i] = records[index * LIGHT.floats + i];
    const [x, y, depth, radius] = [0, 1, 2, 3].map((part) => spheres[index * SPHERE + part]);
    if (depth + radius < lens.near) continue;
    const edge = (offset: number, spread: number, outward: number): number =>
      cellAt(
        0.5 + (lens.perspective ? tangentTo(offset, depth, radius, outward) : offset + outward * radius) / (2 * spread),
      );
    const mark = (axis: number, from: number, to: number): void => {
      const start = 2 * GRID_CELLS + axis * GRID_CELLS * maskWords + (place >> 5);
      for (let cell = from; cell <= to; cell++) masks[start + cell * maskWords] |= 1 << (place & 31);
    };
    mark(0, edge(x, lens.spread[0], -1), edge(x, lens.spread[0], 1));
    mark(1, edge(-y, lens.spread[1], -1), edge(-y, lens.spread[1], 1));
    const [firstSlice, lastSlice] = [sliceAt(depth - radius), sliceAt(depth + radius)];
    mark(2, firstSlice, lastSlice);
    for (let slice = firstSlice; slice <= lastSlice; slice++) {
      if (masks[slice * 2 + 1] === 0) masks[slice * 2] = place >> 5;
      masks[slice * 2 + 1] = (place >> 5) + 1;
    }
  }
  return { lights, masks, maskWords, gridStart, gridScale, attenuation: sharedAttenuation(records) };
}

/** The slope of the line from the eye that touches a circle on one side. Beside the eye, there may be none in front. */
function tangentTo(offset: number, depth: number, radius: number, outward: number): number {
  const length = Math.sqrt(offset * offset + depth * depth - radius * radius);
  const forward = depth * length - outward * offset * radius;
  return forward > 0 ? (offset * length + outward * depth * radius) / forward : outward * Infinity;
}

function sharedAttenuation(records: Float32Array): Float32Array | undefined {
  const { attenuation: at } = LIGHT.at;
  for (let record = at; record < records.length; record += LIGHT.floats) {
    for (let term = 0; term < 3; term++) if (records[record + term] !== records[at + term]) return undefined;
  }
  return records.subarray(at, at + 3);
}

function cellAt(share: number): number {
  return Math.max(0, Math.min(Math.floor(share * GRID_CELLS), GRID_CELLS - 1));
}

function spheresInView(records: Float32Array, axes: readonly (readonly number[])[]): Float32Array {
  const spheres = new Float32Array((records.length / LIGHT.floats) * SPHERE);
  for (let record = 0, at = 0; at < spheres.length; record += LIGHT.floats, at += SPHERE) {
    const position = record + LIGHT.at.position;
    for (let axis = 0; axis < 3; axis++) {
      const along = axes[axis];
      spheres[at + axis] =
        records[position] * along[0] + records[position + 1] * along[1] + records[position + 2] * along[2];
    }
    spheres[at + 2] *= -1;
    spheres[at + 3] = records[record + LIGHT.at.inverseRangeSquared] ** -0.5;
  }
  return spheres;
}
