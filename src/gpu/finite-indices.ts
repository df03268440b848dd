import type { Mesh } from '../scene/index.ts';
import { CORNERS } from '../scene/mesh.ts';

/**
 * WGSL leaves open what becomes of a corner that is not finite. Where a mesh has any, this gives indices in which
 * their primitives are left out, and the rest come first.
 */
export function finiteIndices({ positions, indices, topology }: Mesh): Uint32Array {
  if (areFinite(positions, 0, positions.length)) return indices;
  const corners = CORNERS[topology];
  const kept = new Uint32Array(indices.length);
  let length = 0;
  for (let first = 0; first < indices.length; first += corners) {
    const primitive = indices.subarray(first, first + corners);
    if (!primitive.every((vertex) => areFinite(positions, vertex * 3, vertex * 3 + 3))) continue;
    kept.set(primitive, length);
    length += corners;
  }
  return kept.subarray(0, length);
}

function areFinite(values: Float32Array, start: number, end: number): boolean {
  for (let i = start; i < end; i++) if (!Number.isFinite(values[i])) return false;
  return true;
}
