import { type Bounds, isEmpty, spanAlong } from './bounds.ts';
import type { Vector3 } from './checks.ts';
import { type Matrix4, transformPoint } from './matrix.ts';
import type { Mesh } from './mesh.ts';
import type { Node } from './node.ts';

export type MeshNode = Node & { readonly mesh: Mesh };

/** What is drawn: each instance counts. */
export interface Measurements {
  triangles: number;
  lines: number;
  points: number;
  /** Around the vertices in use, in world space; `undefined` where nothing is drawn. */
  bounds: Bounds | undefined;
}

/** The visible nodes at or below `root` that have something to draw. */
export function meshNodes(root: Node): MeshNode[] {
  root.scene?.deform();
  return root.descendants((node) => node.visible).filter((node): node is MeshNode => !!node.mesh?.primitiveCount);
}

/** Triangles, lines and points, counting each instance. Hidden nodes count too, since an animation may show them. */
export function primitivesBelow(root: Node): number {
  return root.descendants().reduce((sum, { mesh }) => sum + (mesh?.primitiveCount ?? 0), 0);
}

/** From a node's stored positions to world space. */
export function meshMatrix(node: MeshNode): Matrix4 {
  const matrix = node.worldMatrix.slice();
  const { origin } = node.mesh;
  if (origin[0] || origin[1] || origin[2]) matrix.splice(12, 3, ...transformPoint(matrix, origin));
  return matrix;
}

const usedCache = new WeakMap<Mesh, { version: number; positions: Float32Array }>();

/** A mesh's positions, without those that no index names. */
export function positionsInUse(mesh: Mesh): Float32Array {
  const cached = usedCache.get(mesh);
  if (cached?.version === mesh.version) return cached.positions;
  const used = markUsed(mesh.indices, mesh.vertexCount);
  const positions = used.includes(0) ? chosenPoints(mesh.positions, used) : mesh.positions;
  usedCache.set(mesh, { version: mesh.version, positions });
  return positions;
}

function markUsed(indices: Uint32Array, vertexCount: number): Uint8Array {
  const used = new Uint8Array(vertexCount);
  for (let i = 0; i < indices.length; i++) used[indices[i]] = 1;
  return used;
}

function chosenPoints(points: Float32Array, isChosen: Uint8Array): Float32Array {
  const chosen = new Float32Array(points.length);
  let length = 0;
  for (let point = 0; point < isChosen.length; point++) {
    if (isChosen[point]) for (let axis = 0; axis < 3; axis++) chosen[length++] = points[3 * point + axis];
  }
  return chosen.subarray(0, length);
}

/** The least and greatest of dot(direction, point - anchor) over the nodes' vertices in world space. */
export type Span = (direction: Vector3) => [least: number, greatest: number];

/** Where there is no finite point, the least lies above the greatest. */
export function spanOf(nodes: readonly MeshNode[], anchor: Vector3): Span {
  const parts = nodes.map((node) => ({ points: positionsInUse(node.mesh), m: meshMatrix(node) }));
  return ([x, y, z]) => {
    let least = Infinity;
    let greatest = -Infinity;
    for (const { points, m } of parts) {
      const along = (at: number): number => x * m[at] + y * m[at + 1] + z * m[at + 2];
      const offset = x * (m[12] - anchor[0]) + y * (m[13] - anchor[1]) + z * (m[14] - anchor[2]);
      if (!Number.isFinite(offset)) continue;
      const span = spanAlong(points, along(0), along(4), along(8));
      least = Math.min(least, span[0] + offset);
      greatest = Math.max(greatest, span[1] + offset);
    }
    return [least, greatest];
  };
}

/** Counts and bounds of what is visible at or below a node. */
export function measure(root: Node): Measurements {
  const counts = { triangles: 0, lines: 0, points: 0 };
  const nodes = meshNodes(root);
  for (const { mesh } of nodes) counts[mesh.topology] += mesh.primitiveCount;
  const span = spanOf(nodes, [0, 0, 0]);
  const [x, y, z] = [span([1, 0, 0]), span([0, 1, 0]), span([0, 0, 1])];
  const bounds: Bounds = { min: [x[0], y[0], z[0]], max: [x[1], y[1], z[1]] };
  return { ...counts, bounds: isEmpty(bounds) ? undefined : bounds };
}
