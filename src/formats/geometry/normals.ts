// Normals for files that have none. A triangle counts by its area and by its angle at the vertex, so that a large flat
// face stays flat beside a fillet. One pass settles the vertices on smooth ground, and only the rest are cut into fans.
import { inSlices } from '../blocks.ts';
import type { LoadContext } from '../context.ts';
import { Face } from './face.ts';
import { BY_ANGLE, CREASE_DEGREES, FanSplitter, FLAT, type Surface } from './fans.ts';

/** A vertex is smooth while each triangle lies this near to the mean of those before. The mean drifts, hence under half. */
const SMOOTH_DEGREES = CREASE_DEGREES * 0.4;
const SMOOTH_COSINE_SQUARED = Math.cos((SMOOTH_DEGREES * Math.PI) / 180) ** 2;

export interface Smoothed {
  /** For the old vertices, and then for the added ones. */
  readonly normals: Float32Array;
  /** For each added vertex, the old one that it copies. */
  readonly sources: Uint32Array;
}

/** Works out unit normals. Vertices on sharp edges are copied, and `surface.indices` is rewritten to use the copies. */
export async function smoothNormals(surface: Surface, context: LoadContext): Promise<Smoothed> {
  const { positions, indices } = surface;
  const normals = new Float32Array(positions.length);
  const isRough = new Uint8Array(positions.length / 3);
  const face = new Face(positions, indices);
  await inSlices(indices.length / 3, context, (from, to) => addFaces(face, indices, normals, isRough, from, to));
  if (surface.groups) markGroupBorders(indices, surface.groups, isRough);
  await inSlices(isRough.length, context, (from, to) => normalize(normals, from, to));
  if (!isRough.includes(1)) return { normals, sources: new Uint32Array() };

  const { starts, corners } = await cornersByVertex(indices, isRough, context);
  const splitter = new FanSplitter(surface, corners, normals);
  await inSlices(isRough.length, context, (from, to) => {
    for (let vertex = from; vertex < to; vertex++) {
      if (isRough[vertex]) splitter.split(vertex, starts[vertex], starts[vertex + 1]);
    }
  });
  scatter(splitter.assigned, corners, indices);
  return { normals: concatenate(normals, splitter.addedNormals.view()), sources: splitter.sources.view() };
}

function addFaces(
  face: Face,
  indices: Uint32Array,
  sums: Float32Array,
  isRough: Uint8Array,
  from: number,
  to: number,
): void {
  for (let first = from * 3; first < to * 3; first += 3) {
    if (!face.measure(first)) continue;
    const { x, y, z, length, angles } = face;
    const least = SMOOTH_COSINE_SQUARED * length * length;
    for (let side = 0; side < 3; side++) {
      const vertex = indices[first + side];
      const sumX = sums[vertex * 3];
      const sumY = sums[vertex * 3 + 1];
      const sumZ = sums[vertex * 3 + 2];
      const along = x * sumX + y * sumY + z * sumZ;
      if (along * Math.abs(along) < least * (sumX * sumX + sumY * sumY + sumZ * sumZ)) isRough[vertex] = 1;
      sums[vertex * 3] = sumX + x * angles[side];
      sums[vertex * 3 + 1] = sumY + y * angles[side];
      sums[vertex * 3 + 2] = sumZ + z * angles[side];
    }
  }
}

function markGroupBorders(indices: Uint32Array, groups: Int32Array, isRough: Uint8Array): void {
  const unseen = BY_ANGLE - 1;
  const groupAt = new Int32Array(isRough.length).fill(unseen);
  for (let corner = 0; corner < indices.length; corner++) {
    const vertex = indices[corner];
    const group = groups[(corner / 3) | 0];
    if (group === FLAT || (groupAt[vertex] !== unseen && groupAt[vertex] !== group)) isRough[vertex] = 1;
    groupAt[vertex] = group;
  }
}

/** Makes vectors unit length in place, and returns how many had a length. The others become +Y. */
export function normalize(vectors: Float32Array, from = 0, to = vectors.length / 3): number {
  let count = 0;
  for (let at = from * 3; at < to * 3; at += 3) {
    const x = vectors[at];
    const y = vectors[at + 1];
    const z = vectors[at + 2];
    const scale = 1 / Math.sqrt(x * x + y * y + z * z);
    const hasLength = scale > 0 && scale < Infinity;
    vectors[at] = hasLength ? x * scale : 0;
    vectors[at + 1] = hasLength ? y * scale : 1;
    vectors[at + 2] = hasLength ? z * scale : 0;
    if (hasLength) count++;
  }
  return count;
}

/** A counting sort of the corners at rough vertices. Those of a vertex run from its start to the next one's. */
async function cornersByVertex(
  indices: Uint32Array,
  isRough: Uint8Array,
  context: LoadContext,
): Promise<{ starts: Uint32Array; corners: Uint32Array }> {
  const starts = new Uint32Array(isRough.length + 1);
  await inSlices(indices.length, context, (from, to) => {
    for (let corner = from; corner < to; corner++) if (isRough[indices[corner]]) starts[indices[corner]]++;
  });
  for (let vertex = 1; vertex < starts.length; vertex++) starts[vertex] += starts[vertex - 1];
  const corners = new Uint32Array(starts[isRough.length]);
  await inSlices(indices.length, context, (from, to) => {
    for (let corner = from; corner < to; corner++) {
      if (isRough[indices[corner]]) corners[--starts[indices[corner]]] = corner;
    }
  });
  return { starts, corners };
}

function scatter(values: Uint32Array, places: Uint32Array, target: Uint32Array): void {
  for (let i = 0; i < places.length; i++) target[places[i]] = values[i];
}

export function concatenate(first: Float32Array, second: Float32Array): Float32Array {
  if (second.length === 0) return first;
  const both = new Float32Array(first.length + second.length);
  both.set(first);
  both.set(second, first.length);
  return both;
}
