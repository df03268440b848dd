import { inSlices } from '../blocks.ts';
import type { LoadContext } from '../context.ts';
import { type Address, type Kernels, ScratchMemory, withKernels } from '../kernels/kernels.ts';

/** Triangles whose normals are to be worked out. */
export interface TriangleMesh {
  readonly positions: Float32Array;
  readonly indices: Uint32Array;
  /** The smoothing group of each triangle. Without them, edges over 40 degrees stay sharp. */
  readonly groups?: Int32Array;
  /** Whether vertices at one place are smoothed together. */
  readonly welds: boolean;
}

export interface Smoothed {
  /** For the old vertices, and then for the copies. */
  readonly normals: Float32Array;
  /** For each copy, the old vertex. */
  readonly sources: Uint32Array;
}

type TriangleWork = (indices: Address, groups: Address, first: number, count: number) => void;

/**
 * Works out unit normals. Vertices on sharp edges are copied, and `mesh.indices` is rewritten to use the copies.
 * A triangle that is wound against its neighbours is smooth with them, and keeps its winding.
 */
export function smoothNormals(mesh: TriangleMesh, context: LoadContext): Promise<Smoothed> {
  return withKernels(async (kernels) => {
    const { indices } = mesh;
    const sums = await sumNormals(kernels, mesh, context);
    const reversed = findReversed(kernels, mesh);
    if (reversed.length === 0) return finishNormals(kernels, mesh, sums, context);

    reverse(indices, reversed);
    kernels.call.reset();
    const smoothed = await finishNormals(kernels, mesh, await sumNormals(kernels, mesh, context), context);
    reverse(indices, reversed);
    return withOpposites(smoothed, indices, reversed);
  });
}

/** The triangles that are wound against their neighbours. Their normals would cancel, and the surface look faceted. */
function findReversed(kernels: Kernels, { positions, indices }: TriangleMesh): Uint32Array {
  const { call } = kernels;
  if (call.opposedCorners.value === 0) return new Uint32Array();
  const count = call.findReversed(new ScratchMemory(kernels).hold(indices), indices.length, positions.length / 3);
  return count > 0 ? kernels.view(Uint32Array, call.reversedTriangles.value, count).slice() : new Uint32Array();
}

function reverse(indices: Uint32Array, triangles: Uint32Array): void {
  for (const triangle of triangles) {
    const second = indices[triangle * 3 + 1];
    indices[triangle * 3 + 1] = indices[triangle * 3 + 2];
    indices[triangle * 3 + 2] = second;
  }
}

/** Returns where the sum at each vertex is. */
async function sumNormals(kernels: Kernels, mesh: TriangleMesh, context: LoadContext): Promise<Address> {
  const { call } = kernels;
  const { positions, groups, welds } = mesh;
  const vertexCount = positions.length / 3;
  const sums = call.beginNormals(new ScratchMemory(kernels).hold(positions), vertexCount, welds, groups !== undefined);
  const overTriangles = trianglePasses(kernels, mesh, context);
  if (welds) await inSlices(vertexCount, context, call.findLeaders);
  await overTriangles((slice, sliceGroups, _first, count) => call.addTriangles(slice, sliceGroups, count));
  return sums;
}

async function finishNormals(
  kernels: Kernels,
  mesh: TriangleMesh,
  sums: Address,
  context: LoadContext,
): Promise<Smoothed> {
  const { call } = kernels;
  const { positions, indices } = mesh;
  const vertexCount = positions.length / 3;
  let roughVertices = 0;
  await inSlices(vertexCount, context, (from, to) => {
    roughVertices += call.finishSums(from, to);
  });
  const smooth = (): Float32Array => kernels.view(Float32Array, sums, positions.length);
  if (roughVertices === 0) return { normals: smooth().slice(), sources: new Uint32Array() };

  const overTriangles = trianglePasses(kernels, mesh, context);
  let roughCorners = 0;
  await overTriangles((slice, _groups, _first, count) => {
    roughCorners += call.countRoughCorners(slice, count * 3);
  });
  call.beginFans(roughCorners);
  await overTriangles(call.keepRoughCorners);
  await inSlices(vertexCount, context, call.splitFans);
  applyMoves(kernels.view(Uint32Array, call.moves.value, call.moveCount.value * 2), indices);
  return {
    normals: concatenate(smooth(), kernels.view(Float32Array, call.copyNormals.value, call.copyCount.value * 3)),
    sources: kernels.view(Uint32Array, call.copySources.value, call.copyCount.value).slice(),
  };
}

/** Moves the corners of some triangles to copies of their vertices, whose normals point the other way. */
function withOpposites({ normals, sources }: Smoothed, indices: Uint32Array, triangles: Uint32Array): Smoothed {
  const count = normals.length / 3;
  const oldCount = count - sources.length;
  const copyOf = new Uint32Array(count);
  const copied: number[] = [];
  for (const triangle of triangles) {
    for (let corner = triangle * 3; corner < triangle * 3 + 3; corner++) {
      copyOf[indices[corner]] ||= count + copied.push(indices[corner]) - 1;
      indices[corner] = copyOf[indices[corner]];
    }
  }
  const opposites = new Float32Array(copied.length * 3).map(
    (_, at) => -normals[copied[Math.floor(at / 3)] * 3 + (at % 3)],
  );
  const origins = copied.map((vertex) => (vertex < oldCount ? vertex : sources[vertex - oldCount]));
  const allSources = new Uint32Array(sources.length + origins.length);
  allSources.set(sources);
  allSources.set(origins, sources.length);
  return { normals: concatenate(normals, opposites), sources: allSources };
}

/** The kernels see the triangles a slice at a time, which saves holding them twice. */
function trianglePasses(
  kernels: Kernels,
  { indices, groups }: TriangleMesh,
  context: LoadContext,
): (work: TriangleWork) => Promise<void> {
  const [indexScratch, groupScratch] = [new ScratchMemory(kernels), new ScratchMemory(kernels)];
  return (work) =>
    inSlices(indices.length / 3, context, (from, to) => {
      const sliceGroups = groups ? groupScratch.hold(groups.subarray(from, to)) : 0;
      work(indexScratch.hold(indices.subarray(from * 3, to * 3)), sliceGroups, from, to - from);
    });
}

function applyMoves(moves: Uint32Array, indices: Uint32Array): void {
  for (let at = 0; at < moves.length; at += 2) indices[moves[at]] = moves[at + 1];
}

/** Makes vectors unit length in place, and returns which of them had a length. The others become +Y. */
export function normalize(vectors: Float32Array): Uint8Array {
  const hadLength = new Uint8Array(vectors.length / 3);
  for (let i = 0, at = 0; i < hadLength.length; i++, at += 3) {
    const x = vectors[at];
    const y = vectors[at + 1];
    const z = vectors[at + 2];
    const scale = 1 / Math.sqrt(x * x + y * y + z * z);
    const hasLength = scale > 0 && scale < Infinity;
    vectors[at] = hasLength ? x * scale : 0;
    vectors[at + 1] = hasLength ? y * scale : 1;
    vectors[at + 2] = hasLength ? z * scale : 0;
    if (hasLength) hadLength[i] = 1;
  }
  return hadLength;
}

export function concatenate(first: Float32Array, second: Float32Array): Float32Array {
  const both = new Float32Array(first.length + second.length);
  both.set(first);
  both.set(second, first.length);
  return both;
}
