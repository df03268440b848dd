// Clustered lights. The view is cut into slabs along five axes, and each slab has a mask with a bit for every light that
// touches it. A pixel's lights are the bits that its five masks share, so no list can ever overflow.

import type { Frame } from '../frame/frame.ts';
import type { Frustum } from '../frame/frustum.ts';
import type { Vector3 } from '../scene/index.ts';
import { minus, plus, times, unit } from '../scene/vector.ts';
import { LIGHT } from '../shading/layouts.ts';
import { GRID_PLANES } from './bindings.ts';

/** Along each axis. */
export const SLABS = 256;
/** The screen's columns and rows, the depth, and the two diagonals between the depth and the camera's right. */
const AXES = 2 + GRID_PLANES;
const COLUMNS = 0;
const ROWS = 1;
export const DEPTH = 2;
/** `masks` starts with two words for each slab of depth: its first word with a light, and the one after its last. */
export const RANGE_WORDS = 2 * SLABS;
export const WORD_BITS = 32;
/** A light's index is below 2^16, so it shares a word with its slab of depth, and sorting the words sorts the lights. */
const INDEX_BITS = 16;

export interface LightGrid {
  /** The frame's LIGHT records, with the culled ones in order of depth. */
  readonly lights: Float32Array;
  readonly masks: Uint32Array;
  readonly maskWords: number;
  /** For the axes from the depth on, the plane that gives a point's share of the way along it. */
  readonly planes: readonly number[];
}

/** Where the lights lie along a direction, and the stretch that they reach. */
interface Axis {
  readonly places: Float32Array;
  readonly start: number;
  readonly scale: number;
  readonly plane: readonly number[];
}

export function buildLightGrid({ lights: { data, groups }, cameraView: { frustum } }: Frame): LightGrid {
  const culled = groups.find(({ kind }) => kind.culled);
  return culled
    ? gridOf(data, culled.first, culled.count, frustum)
    : { lights: data, masks: new Uint32Array(), maskWords: 0, planes: [] };
}

function gridOf(data: Float32Array, first: number, count: number, frustum: Frustum): LightGrid {
  const records = data.subarray(first * LIGHT.floats);
  const radii = new Float32Array(count).map(
    (_, i) => 1 / Math.sqrt(records[i * LIGHT.floats + LIGHT.at.inverseRangeSquared]),
  );
  const { right, up, back } = frustum;
  const diagonals = [plus(right, back), minus(right, back)].map(unit);
  const axes = [right, times(up, -1), times(back, -1), ...diagonals].map((direction, axis) =>
    axisAlong(direction, records, radii, axis === DEPTH ? frustum.near : -Infinity),
  );
  const order = new Uint32Array(count).map((_, i) => (slabOf(frustum, axes, DEPTH, i, 0) << INDEX_BITS) | i).sort();

  const maskWords = Math.ceil(count / WORD_BITS);
  const masks = new Uint32Array(RANGE_WORDS + (AXES * SLABS + 1) * maskWords);
  const lights = data.slice();
  for (let place = 0; place < count; place++) {
    const light = order[place] & ((1 << INDEX_BITS) - 1);
    for (let i = 0; i < LIGHT.floats; i++)
      lights[(first + place) * LIGHT.floats + i] = records[light * LIGHT.floats + i];
    if (axes[DEPTH].places[light] + radii[light] < frustum.near) continue;
    const word = Math.floor(place / WORD_BITS);
    const bit = 1 << (place % WORD_BITS);
    for (let axis = 0; axis < AXES; axis++) {
      const from = slabOf(frustum, axes, axis, light, -radii[light]);
      const after = slabOf(frustum, axes, axis, light, radii[light]) + 1;
      const inFirstSlab = RANGE_WORDS + axis * SLABS * maskWords + word;
      masks[inFirstSlab + from * maskWords] ^= bit;
      // Past an axis's last slab comes the next one's first, where the bit has to end all the same.
      masks[inFirstSlab + after * maskWords] ^= bit;
      if (axis === DEPTH) widenRanges(masks, from, after, word);
    }
  }
  // So far a bit marks where a light starts or ends. Carrying it along the slabs fills the stretch between.
  for (let word = RANGE_WORDS + maskWords; word < masks.length; word++) masks[word] ^= masks[word - maskWords];
  return {
    lights,
    masks,
    maskWords,
    planes: axes.slice(DEPTH).flatMap(({ plane }) => plane),
  };
}

function axisAlong([x, y, z]: Vector3, records: Float32Array, radii: Float32Array, earliest: number): Axis {
  const places = new Float32Array(radii.length);
  let [least, greatest] = [Infinity, earliest];
  for (let i = 0, at = LIGHT.at.position; i < places.length; i++, at += LIGHT.floats) {
    places[i] = records[at] * x + records[at + 1] * y + records[at + 2] * z;
    least = Math.min(least, places[i] - radii[i]);
    greatest = Math.max(greatest, places[i] + radii[i]);
  }
  const start = Math.max(least, earliest);
  const scale = greatest > start ? 1 / (greatest - start) : 0;
  return { places, start, scale, plane: [x * scale, y * scale, z * scale, -start * scale || 0] };
}

/** The slab in which a light's sphere ends, `reach` along an axis from its centre. */
function slabOf(
  { perspective, spread }: Frustum,
  axes: readonly Axis[],
  axis: number,
  light: number,
  reach: number,
): number {
  const { places, start, scale } = axes[axis];
  let share = (places[light] + reach - start) * scale;
  if (axis === COLUMNS || axis === ROWS) {
    const inWindow = perspective ? tangentTo(places[light], axes[DEPTH].places[light], reach) : places[light] + reach;
    share = 0.5 + inWindow / (2 * spread[axis]);
  } else if (axis === DEPTH) {
    // The root makes near slabs thinner than far ones.
    share = Math.sqrt(Math.max(share, 0));
  }
  // NaN, from a light without bounds, goes to the end that `reach` points at.
  return Math.max(0, Math.min(Math.floor((Number.isNaN(share) ? Math.sign(reach) : share) * SLABS), SLABS - 1));
}

/** The slope of the line from the eye that touches a circle on one side. Beside the eye, there may be none in front. */
function tangentTo(offset: number, depth: number, reach: number): number {
  const length = Math.sqrt(offset * offset + depth * depth - reach * reach);
  const forward = depth * length - offset * reach;
  return forward > 0 ? (offset * length + depth * reach) / forward : reach * Infinity;
}

/** Lights come in order, so a slab's first word is that of its first light. */
function widenRanges(masks: Uint32Array, from: number, after: number, word: number): void {
  for (let slab = from; slab < after; slab++) {
    if (masks[slab * 2 + 1] === 0) masks[slab * 2] = word;
    masks[slab * 2 + 1] = word + 1;
  }
}
