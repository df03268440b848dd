import { invalid } from './errors.ts';
import { Mesh } from './mesh.ts';
import type { Node } from './node.ts';

/** Gives a node a mesh of its own to deform, which shares all but positions and normals with the one that it had. */
export function takeOverMesh(node: Node): { rest: Mesh; mesh: Mesh } {
  const rest = node.mesh ?? invalid("the node's mesh", 'a Mesh', node.mesh);
  const { name, topology, origin, indices, uvs, uvs2, colors } = rest;
  const own = { positions: rest.positions.slice(), normals: rest.normals?.slice() };
  const mesh = new Mesh({ name, topology, origin, indices, uvs, uvs2, colors, ...own });
  node.mesh = mesh;
  return { rest, mesh };
}
