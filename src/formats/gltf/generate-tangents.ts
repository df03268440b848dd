// Gives primitives MikkTSpace tangents, for which normal maps are baked.
import type { TangentGenerator } from '#codecs/mikktspace';
import { ATTRIBUTE_SIZES, ATTRIBUTES, type MeshArrays } from '../../scene/mesh.ts';
import type { LoadContext } from '../context.ts';
import { gather } from '../geometry/gather.ts';
import { mikkTangents, type SplitVertices, tangentWork } from '../geometry/mikktspace.ts';
import type { Piece } from './piece.ts';

/**
 * The most `tangentWork` for one file: some 300,000 triangles, which take about a second. Coarse meshes go first,
 * since on a dense one the frame of each triangle is already close to MikkTSpace's.
 */
const MOST_WORK = 400_000;
/** For each triangle: the library's memory and the separate corners, and the vertices that may be added. */
const WORKING_BYTES = 600;

export interface TangentRequest {
  readonly piece: Piece;
  readonly uvs: Float32Array;
}

export async function generateTangents(requests: readonly TangentRequest[], context: LoadContext): Promise<void> {
  let generate: TangentGenerator | undefined;
  let workLeft = MOST_WORK;
  for (const { piece, uvs } of requests.toSorted((a, b) => a.piece.mesh.primitiveCount - b.piece.mesh.primitiveCount)) {
    const { positions, normals, indices, primitiveCount } = piece.mesh;
    if (primitiveCount > workLeft || !context.budget.affords(primitiveCount * WORKING_BYTES)) return;
    const input = { positions, normals: normals as Float32Array, uvs, indices };
    const work = tangentWork(input);
    if (work > workLeft) continue;
    workLeft -= work;
    generate ??= await (await import('#codecs/mikktspace')).loadMikkTSpace();
    const split = mikkTangents(input, generate);
    context.budget.spend(split.tangents.byteLength + split.indices.byteLength, 'its tangents');
    applySplit(piece, split);
    await context.pause();
  }
}

function applySplit({ mesh, influences }: Piece, { tangents, indices, copied }: SplitVertices): void {
  const extended = (values: Float32Array, size: number): Float32Array =>
    copied.length > 0 ? gather(values, size, copied, values) : values;
  const arrays: Partial<MeshArrays> = {};
  for (const name of ATTRIBUTES) arrays[name] = mesh[name] && extended(mesh[name], ATTRIBUTE_SIZES[name]);
  mesh.update({ ...arrays, tangents, indices });
  for (const [i, { joints, weights }] of influences.entries()) {
    influences[i] = { joints: extended(joints as Float32Array, 4), weights: extended(weights as Float32Array, 4) };
  }
}
