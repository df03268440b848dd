import { crossComponent } from '../formats/geometry/polygons.ts';
import { numberTriples } from '../formats/geometry/triples.ts';
import { radiusOf } from '../scene/bounds.ts';
import { between } from '../scene/checks.ts';
import type { Color } from '../scene/color.ts';
import { invalid } from '../scene/errors.ts';
import { Material } from '../scene/material.ts';
import { RADIANS_PER_DEGREE } from '../scene/matrix.ts';
import { meshNodes } from '../scene/measure.ts';
import { Mesh } from '../scene/mesh.ts';
import { Node } from '../scene/node.ts';
import type { Scene } from '../scene/scene.ts';

const DEFAULT_ANGLE = 30;
const DEFAULT_COLOR = '#16171a';
/** Vertices closer than this share of the mesh's size are one, so that the two sides of a seam meet. */
const WELD_TOLERANCE = 2 ** -20;
/** Keeps facets that meet at exactly the angle, as those of a 12-sided prism do at 30 degrees, all on one side of it. */
const ANGLE_SLACK = 0.01;

/** Most edges have two faces. */
const EDGES_PER_CORNER = 0.51;

/** What the faces seen so far say about an edge. */
const UNSEEN = 0;
const BORDER = 1;
const SMOOTH = 2;
const CREASE = 3;

const edgeAngle = /* @__PURE__ */ between(0, 180);

/** Lines along a mesh's open borders, and where its faces meet at more than `degrees`. At 0, along every edge. */
export function creaseEdges(mesh: Mesh, degrees = DEFAULT_ANGLE): Mesh {
  if (mesh.topology !== 'triangles') invalid("the mesh's topology", 'triangles', mesh.topology);
  const { positions, origin } = mesh;
  return new Mesh({ topology: 'lines', positions, origin, indices: creaseIndices(mesh, edgeAngle(degrees, 'angle')) });
}

/** Gives each node that shows triangles a child that shows their creases, even as they deform. Returns the children. */
export function addEdges(scene: Scene, degrees = DEFAULT_ANGLE, color: Color = DEFAULT_COLOR): Node[] {
  edgeAngle(degrees, 'edgeAngle');
  const material = new Material({ name: 'edges', model: 'unlit', diffuse: color, lineWidth: 1.25 });
  const edgesOf = new Map<Mesh, Mesh>();
  const added: Node[] = [];
  for (const node of meshNodes(scene)) {
    if (node.mesh.topology !== 'triangles') continue;
    if (!edgesOf.has(node.mesh)) edgesOf.set(node.mesh, creaseEdges(node.mesh, degrees));
    added.push(node.add(new Node({ name: 'edges', mesh: edgesOf.get(node.mesh), material, castShadow: false })));
  }
  scene.deformers.push({
    update(): void {
      for (const [faces, edges] of edgesOf) {
        if (faces.version < edges.version) continue;
        const indices = faces.layoutVersion > edges.version ? creaseIndices(faces, degrees) : undefined;
        edges.update({ positions: faces.positions, indices });
      }
    },
  });
  return added;
}

function creaseIndices(mesh: Mesh, degrees: number): Uint32Array {
  const indices = weldedIndices(mesh);
  const normals = faceNormals(mesh);
  const flatAbove = degrees === 0 ? Infinity : Math.cos((degrees + ANGLE_SLACK) * RADIANS_PER_DEGREE);
  const edges = numberTriples(indices.length, EDGES_PER_CORNER, (corner, ends, at) => {
    ends[at] = Math.min(indices[corner], indices[nextCorner(corner)]);
    ends[at + 1] = Math.max(indices[corner], indices[nextCorner(corner)]);
  });
  const firstCorner = new Uint32Array(indices.length);
  const verdicts = new Uint8Array(indices.length);
  for (let corner = 0; corner < indices.length; corner++) {
    const face = corner - (corner % 3);
    const from = indices[corner];
    const to = indices[nextCorner(corner)];
    if (from === to || Number.isNaN(normals[face])) continue;
    const edge = edges[corner];
    if (verdicts[edge] === UNSEEN) {
      firstCorner[edge] = corner;
      verdicts[edge] = BORDER;
    } else if (verdicts[edge] !== CREASE) {
      const first = firstCorner[edge];
      // Neighbours that are wound alike run along their edge in opposite directions.
      const cosine = (indices[first] === from ? -1 : 1) * dotAt(normals, face, first - (first % 3));
      verdicts[edge] = cosine > flatAbove ? SMOOTH : CREASE;
    }
  }
  return endsOfSharp(indices, firstCorner, verdicts);
}

function nextCorner(corner: number): number {
  return corner % 3 === 2 ? corner - 2 : corner + 1;
}

function endsOfSharp(indices: Uint32Array, firstCorner: Uint32Array, verdicts: Uint8Array): Uint32Array {
  const ends = new Uint32Array(verdicts.length * 2);
  let length = 0;
  for (let edge = 0; edge < verdicts.length; edge++) {
    if (verdicts[edge] === UNSEEN || verdicts[edge] === SMOOTH) continue;
    ends[length++] = indices[firstCorner[edge]];
    ends[length++] = indices[nextCorner(firstCorner[edge])];
  }
  return ends.slice(0, length);
}

/** The mesh's indices, with each vertex replaced by the first that lies in its place. */
function weldedIndices({ positions, indices, vertexCount, bounds }: Mesh): Uint32Array {
  const scale = 1 / (radiusOf(bounds) * WELD_TOLERANCE);
  const places = numberTriples(vertexCount, 1, (vertex, cell, at) => {
    for (let axis = 0; axis < 3; axis++) {
      cell[at + axis] = Math.round((positions[vertex * 3 + axis] - bounds.min[axis]) * scale);
    }
  });
  const firstAt = new Uint32Array(vertexCount);
  for (let vertex = vertexCount - 1; vertex >= 0; vertex--) firstAt[places[vertex]] = vertex;
  const welded = new Uint32Array(indices.length);
  for (let corner = 0; corner < indices.length; corner++) welded[corner] = firstAt[places[indices[corner]]];
  return welded;
}

/** Three numbers for each triangle: its unit normal, or NaN where it has no area. */
function faceNormals({ positions, indices }: Mesh): Float32Array {
  const normals = new Float32Array(indices.length);
  for (let first = 0; first < indices.length; first += 3) {
    const a = indices[first] * 3;
    const b = indices[first + 1] * 3;
    const c = indices[first + 2] * 3;
    const x = crossComponent(positions, a, b, c, 1, 2);
    const y = crossComponent(positions, a, b, c, 2, 0);
    const z = crossComponent(positions, a, b, c, 0, 1);
    const length = Math.sqrt(x * x + y * y + z * z);
    normals[first] = x / length;
    normals[first + 1] = y / length;
    normals[first + 2] = z / length;
  }
  return normals;
}

function dotAt(vectors: Float32Array, a: number, b: number): number {
  return vectors[a] * vectors[b] + vectors[a + 1] * vectors[b + 1] + vectors[a + 2] * vectors[b + 2];
}
