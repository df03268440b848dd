import { type Bounds, boundsOfPoints, isEmpty, spanAlong } from './bounds.ts';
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

/** From a node's stored positions to world space. */
export function meshMatrix(node: MeshNode): Matrix4 {
  return [...node.worldMatrix.slice(0, 12), ...transformPoint(node.worldMatrix, node.mesh.origin), 1];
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

/** Counts and bounds of what is visible at or below a node. */
export function measure(root: Node): Measurements {
  const counts = { triangles: 0, lines: 0, points: 0 };
  const extremes: number[] = [];
  for (const node of meshNodes(root)) {
    counts[node.mesh.topology] += node.mesh.primitiveCount;
    const m = meshMatrix(node);
    const spans = [0, 1, 2].map((row) => spanAlong(positionsInUse(node.mesh), m[row], m[4 + row], m[8 + row]));
    for (const end of [0, 1]) extremes.push(...spans.map((span, row) => span[end] + m[12 + row]));
  }
  const bounds = boundsOfPoints(extremes);
  return { ...counts, bounds: isEmpty(bounds) ? undefined : bounds };
}
