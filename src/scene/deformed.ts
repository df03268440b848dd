import { invalid } from './errors.ts';
import { ATTRIBUTES, Mesh } from './mesh.ts';
import type { Node } from './node.ts';

/** The arrays that skins and morphs rewrite. Each vertex starts with x, y and z in them. */
export const DEFORMED_ATTRIBUTES = ['positions', 'normals', 'tangents'] as const;

/** Gives a node a mesh of its own to deform, which shares its other arrays with the one that it had. */
export function takeOverMesh(node: Node): { rest: Mesh; mesh: Mesh } {
  const rest = node.mesh ?? invalid("the node's mesh", 'a Mesh', node.mesh);
  const { name, topology, origin, indices, positions } = rest;
  const shared = Object.fromEntries(ATTRIBUTES.map((attribute) => [attribute, rest[attribute]]));
  const own = Object.fromEntries(DEFORMED_ATTRIBUTES.map((attribute) => [attribute, rest[attribute]?.slice()]));
  const mesh = new Mesh({ name, topology, origin, indices, positions, ...shared, ...own });
  node.mesh = mesh;
  return { rest, mesh };
}
