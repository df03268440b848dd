import { spanAlong } from '../scene/bounds.ts';
import { type Mesh, radiusOf, type Vector3 } from '../scene/index.ts';
import { crossProduct, dotProduct, lengthOf, minus } from '../scene/vector.ts';

/** Every vertex is tried against every triangle, so meshes with more such pairs in all are not examined. */
const MOST_PAIRS = 2 ** 25;
/** The same for a mesh that has changed, since it may do so in every frame. */
const MOST_PAIRS_AGAIN = 2 ** 16;
/** A vertex may lie this share of the mesh's radius before a triangle, for the rounding of flat faces. */
const SLACK = 1e-5;

const known = new WeakMap<Mesh, { version: number; convex: boolean }>();

/**
 * Whether each mesh is known to lie on its own convex hull, as a ball, a box or a pane does. A ray then meets at most one
 * of its front faces, and at most one back face behind that.
 */
export function areConvex(meshes: readonly Mesh[]): boolean {
  const distinct = [...new Set(meshes)];
  return distinct.reduce((sum, mesh) => sum + pairsIn(mesh), 0) <= MOST_PAIRS && distinct.every(isConvex);
}

function pairsIn({ primitiveCount, vertexCount }: Mesh): number {
  return primitiveCount * vertexCount;
}

function isConvex(mesh: Mesh): boolean {
  const last = known.get(mesh);
  if (last?.version === mesh.version) return last.convex;
  const convex = (!last || pairsIn(mesh) <= MOST_PAIRS_AGAIN) && examine(mesh);
  known.set(mesh, { version: mesh.version, convex });
  return convex;
}

function examine({ topology, positions, indices, bounds }: Mesh): boolean {
  if (topology !== 'triangles') return false;
  const vertex = (index: number): Vector3 => [positions[index * 3], positions[index * 3 + 1], positions[index * 3 + 2]];
  const slack = radiusOf(bounds) * SLACK;
  for (let i = 0; i < indices.length; i += 3) {
    const corner = vertex(indices[i]);
    const normal = crossProduct(minus(vertex(indices[i + 1]), corner), minus(vertex(indices[i + 2]), corner));
    const [, farthest] = spanAlong(positions, ...normal);
    if (farthest - dotProduct(normal, corner) > slack * lengthOf(normal)) return false;
  }
  return true;
}
