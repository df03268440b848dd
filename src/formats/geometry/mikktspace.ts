// MikkTSpace tangents (Mikkelsen 2008) for indexed triangles. The library itself works on separate corners.
import type { TangentGenerator } from '#codecs/mikktspace';
import { gather } from './gather.ts';

/** The library compares every two corners that meet. This many such pairs take it as long as one triangle. */
const PAIRS_PER_TRIANGLE = 64;
/** For a vertex that only degenerate triangles use. */
const ANY_TANGENT = [1, 0, 0, 1];
const NONE = -1;

export interface TangentInput {
  readonly positions: Float32Array;
  readonly normals: Float32Array;
  readonly uvs: Float32Array;
  readonly indices: Uint32Array;
}

/** A vertex whose corners differ in their tangents, as on a mirror seam, is split. */
export interface SplitVertices {
  readonly tangents: Float32Array;
  readonly indices: Uint32Array;
  /** The original of each vertex that was added at the end. */
  readonly copied: Uint32Array;
}

/** The library's work, in triangles. It grows with the square of the number of corners at one position. */
export function tangentWork({ positions, indices }: TangentInput): number {
  const bits = new Int32Array(positions.buffer, positions.byteOffset, positions.length);
  const shift = Math.clz32(indices.length | 1);
  // Positions that share a hash count as one, which errs on the safe side. -0 hashes as 0.
  const corners = new Uint32Array(2 ** (32 - shift));
  let pairs = 0;
  for (const vertex of indices) {
    let hash = 0;
    for (let i = 0; i < 3; i++)
      hash = Math.imul(hash ^ (hash >>> 15) ^ (positions[vertex * 3 + i] && bits[vertex * 3 + i]), 0x9e3779b1);
    pairs += 2 * corners[hash >>> shift]++ + 1;
  }
  return indices.length / 3 + pairs / PAIRS_PER_TRIANGLE;
}

export function mikkTangents(input: TangentInput, generate: TangentGenerator): SplitVertices {
  const { positions, normals, uvs, indices } = input;
  const corners = soundCorners(input);
  const vertices = corners.map((corner) => indices[corner]);
  const unwelded = [gather(positions, 3, vertices), gather(normals, 3, vertices), gather(uvs, 2, vertices)] as const;
  return weld(input, corners, corners.length > 0 ? generate(...unwelded) : new Float32Array());
}

/** Leaves out triangles that are degenerate or not finite. The library searches the whole mesh for each of those. */
function soundCorners({ positions, normals, uvs, indices }: TangentInput): Uint32Array {
  const sum = (values: Float32Array, at: number): number => values[at] + values[at + 1] + values[at + 2];
  const isFiniteAt = (v: number): boolean =>
    Number.isFinite(sum(positions, v * 3) + sum(normals, v * 3) + uvs[v * 2] + uvs[v * 2 + 1]);
  const differ = (a: number, b: number): boolean =>
    positions[a] !== positions[b] || positions[a + 1] !== positions[b + 1] || positions[a + 2] !== positions[b + 2];
  const corners = new Uint32Array(indices.length);
  let count = 0;
  for (let at = 0; at < indices.length; at += 3) {
    let isSound = true;
    for (let i = 0; i < 3; i++) {
      isSound &&= isFiniteAt(indices[at + i]) && differ(indices[at + i] * 3, indices[at + ((i + 1) % 3)] * 3);
    }
    if (isSound) for (let i = 0; i < 3; i++) corners[count++] = at + i;
  }
  return corners.subarray(0, count);
}

/** `found` has a tangent for each of `corners`. */
function weld(input: TangentInput, corners: Uint32Array, found: Float32Array): SplitVertices {
  const vertexCount = input.positions.length / 3;
  const indices = input.indices.slice();
  const copied: number[] = [];
  // For each vertex, where in `found` its tangent is, and the next copy of it.
  const [source, next] = [0, 1].map(() => new Int32Array(vertexCount + corners.length).fill(NONE));
  const isSame = (a: number, b: number): boolean =>
    found[a] === found[b] &&
    found[a + 1] === found[b + 1] &&
    found[a + 2] === found[b + 2] &&
    found[a + 3] === found[b + 3];
  for (let i = 0; i < corners.length; i++) {
    const original = indices[corners[i]];
    let vertex = original;
    while (source[vertex] !== NONE && !isSame(source[vertex], i * 4)) {
      if (next[vertex] === NONE) next[vertex] = vertexCount + copied.push(original) - 1;
      vertex = next[vertex];
    }
    source[vertex] = i * 4;
    indices[corners[i]] = vertex;
  }
  const tangents = new Float32Array((vertexCount + copied.length) * 4);
  for (let at = 0; at < tangents.length; at++) {
    const from = source[at >> 2];
    tangents[at] = from === NONE ? ANY_TANGENT[at & 3] : found[from + (at & 3)];
  }
  return { tangents, indices, copied: Uint32Array.from(copied) };
}
