import type { Vector3 } from '../../scene/index.ts';
import { originFor } from '../../scene/mesh.ts';
import type { Statements } from '../text.ts';

/** Positions in 32 bits, relative to an origin in 64. */
export interface Placed {
  readonly positions: Float32Array;
  readonly origin: Vector3;
}

/** The origin need only be somewhere near the model. */
const SAMPLES = 256;

export const BAD_COORDINATE = 'a coordinate is too large or not a number';

/** Whether a 32-bit float can hold the coordinate, with room for the differences between two. */
function isCoordinate(value: number): boolean {
  return Math.abs(value) < 1e38;
}

export function isBadVertex(points: Float64Array | Float32Array, vertex: number): boolean {
  const at = vertex * 3;
  return !(isCoordinate(points[at]) && isCoordinate(points[at + 1]) && isCoordinate(points[at + 2]));
}

/** Or -1, where all are good. */
export function firstBadVertex(points: Float64Array | Float32Array): number {
  for (let at = 0; at < points.length; at++) if (!isCoordinate(points[at])) return Math.floor(at / 3);
  return -1;
}

/** Checks the first three numbers of each row of a run. */
export function checkCoordinates(text: Statements): void {
  const { values, first, rows, columns } = text;
  for (let row = 0, at = first; row < rows; row++, at += columns) {
    if (!isCoordinate(Math.abs(values[at]) + Math.abs(values[at + 1]) + Math.abs(values[at + 2])))
      throw text.fault(BAD_COORDINATE, row);
  }
}

/**
 * Moves a model that lies far from zero, such as one at map coordinates, to an origin of its own. All its parts
 * share that origin, so no cracks open between them. The origin depends only on the vertices that `indices` name.
 */
export function place(points: Float64Array | Float32Array, indices: Uint32Array): Placed {
  const step = Math.ceil(indices.length / SAMPLES);
  const samples: number[] = [];
  for (let i = 0; i < indices.length; i += step) {
    for (let axis = 0; axis < 3; axis++) samples.push(points[indices[i] * 3 + axis]);
  }
  const origin = originFor(samples);
  const [x, y, z] = origin;
  if (x === 0 && y === 0 && z === 0) {
    return { origin, positions: points instanceof Float32Array ? points : new Float32Array(points) };
  }
  const positions = new Float32Array(points.length);
  for (let at = 0; at < points.length; at += 3) {
    positions[at] = points[at] - x;
    positions[at + 1] = points[at + 1] - y;
    positions[at + 2] = points[at + 2] - z;
  }
  return { origin, positions };
}
