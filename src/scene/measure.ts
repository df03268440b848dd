import type { Bounds } from './bounds.ts';
import { type Matrix4, transformPoint } from './matrix.ts';
import type { Mesh } from './mesh.ts';
import type { Node } from './node.ts';
import { boundsOfParts, type PlacedPoints } from './span.ts';

export type MeshNode = Node & { readonly mesh: Mesh };

/** What is drawn: each instance counts. */
export interface Measurements {
  triangles: number;
  lines: number;
  points: number;
  /** Around the vertices in use, in world space; `undefined` where nothing is drawn. */
  bounds: Bounds | undefined;
}

/** The visible nodes at or below `root`, with their meshes in the current pose. */
export function visibleNodes(root: Node): Node[] {
  root.scene?.deform();
  return root.descendants((node) => node.visible);
}

export function hasMesh(node: Node): node is MeshNode {
  return !!node.mesh?.indices.length;
}

/** The visible nodes at or below `root` that have something to draw. */
export function meshNodes(root: Node): MeshNode[] {
  return visibleNodes(root).filter(hasMesh);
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

export function placedPoints(node: MeshNode): PlacedPoints {
  return { points: positionsInUse(node.mesh), matrix: meshMatrix(node) };
}

/** Counts and bounds of what is visible at or below a node. */
export function measure(root: Node): Measurements {
  const counts = { triangles: 0, lines: 0, points: 0 };
  const nodes = meshNodes(root);
  for (const { mesh } of nodes) counts[mesh.topology] += mesh.primitiveCount;
  return { ...counts, bounds: boundsOfParts(nodes.map(placedPoints)) };
}
