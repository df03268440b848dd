// A few of a scene's triangles, lines and points, which tell what it is like at a cost that does not grow with it.
import type { Vector3 } from './checks.ts';
import { type Matrix4, transformPoint } from './matrix.ts';
import { type MeshNode, meshMatrix } from './measure.ts';
import { CORNERS, type Mesh } from './mesh.ts';
import { crossProduct, minus, times } from './vector.ts';

export interface SampledPrimitive {
  readonly node: MeshNode;
  /** In world space. */
  readonly corners: readonly Vector3[];
}

const MOST_SAMPLES = 128;
/** Steps of the golden ratio keep the samples from falling in step with the rows of a grid. */
const JITTER = 0.618_033_988_75;

/** For each node, the number of primitives in it and in those before it. */
export function runningCounts(nodes: readonly MeshNode[]): Float64Array {
  const counts = new Float64Array(nodes.length);
  for (let i = 0, sum = 0; i < nodes.length; i++) {
    sum += nodes[i].mesh.primitiveCount;
    counts[i] = sum;
  }
  return counts;
}

/** Every primitive is as likely as any other, and a small scene gives them all. Those that are not finite are left out. */
export function samplePrimitives(nodes: readonly MeshNode[], ends = runningCounts(nodes)): SampledPrimitive[] {
  const total = ends.at(-1) ?? 0;
  const count = Math.min(total, MOST_SAMPLES);
  const samples: SampledPrimitive[] = [];
  let matrix: Matrix4 | undefined;
  for (let i = 0, place = 0; i < count; i++) {
    const primitive = Math.floor((i + ((i * JITTER) % 1)) * (total / count));
    for (; primitive >= ends[place]; place++) matrix = undefined;
    const node = nodes[place];
    matrix ??= meshMatrix(node);
    const corners = cornersOfPrimitive(node.mesh, primitive - (place > 0 ? ends[place - 1] : 0), matrix);
    if (corners.every((corner) => Number.isFinite(corner[0] + corner[1] + corner[2]))) samples.push({ node, corners });
  }
  return samples;
}

export function cornersOfPrimitive(
  { positions, indices, topology }: Mesh,
  primitive: number,
  matrix: Matrix4,
): Vector3[] {
  const corners: Vector3[] = [];
  for (let corner = 0; corner < CORNERS[topology]; corner++) {
    const at = indices[primitive * CORNERS[topology] + corner] * 3;
    corners.push(transformPoint(matrix, [positions[at], positions[at + 1], positions[at + 2]]));
  }
  return corners;
}

/** A triangle's normal, as long as its area. */
export function areaVector(corners: readonly Vector3[]): Vector3 {
  return times(crossProduct(minus(corners[1], corners[0]), minus(corners[2], corners[0])), 0.5);
}
