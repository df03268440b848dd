import { spanAlong } from '../scene/bounds.ts';
import { type Mesh, radiusOf, type Vector3 } from '../scene/index.ts';
import { crossProduct, dotProduct, lengthOf, minus } from '../scene/vector.ts';

/** Every vertex is tried against every triangle, so a mesh with more such pairs is not examined. */
const MOST_PAIRS = 2 ** 24;
/** A vertex may lie this share of the mesh's radius before a triangle, for the rounding of flat faces. */
const SLACK = 1e-5;

const known = new WeakMap<Mesh, { version: number; convex: boolean }>();

/**
 * Whether a mesh is known to lie on its own convex hull, as a ball, a box or a pane does. A ray then meets at most one
 * front face, and at most one back face behind it.
 */
export function isConvex(mesh: Mesh): boolean {
  const last = known.get(mesh);
  const convex = last?.version === mesh.version ? last.convex : examine(mesh);
  known.set(mesh, { version: mesh.version, convex });
  return convex;
}

function examine({ topology, positions, indices, primitiveCount, bounds }: Mesh): boolean {
  if (topology !== 'triangles' || (primitiveCount * positions.length) / 3 > MOST_PAIRS) return false;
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
