// Sorts the triangles round a vertex into fans, which are the runs between its sharp edges, and gives each a normal.
import { Face } from './face.ts';
import { List } from './list.ts';

/** Sharper edges stay sharp. A ten-sided prism is round, and an icosahedron is not. */
export const CREASE_DEGREES = 40;
const CREASE_COSINE = Math.cos((CREASE_DEGREES * Math.PI) / 180);

/** Smoothing groups are numbers above 0, or one of these. */
export const FLAT = 0;
export const BY_ANGLE = -1;

/** An edge seldom has more triangles than two front ones and two back ones. The bound keeps the time linear. */
const MOST_TRIANGLES_ON_EDGE = 4;
const NONE = -1;

/** Triangles whose normals are to be worked out. */
export interface Surface {
  readonly positions: Float32Array;
  readonly indices: Uint32Array;
  /** The smoothing group of each triangle. Without them, all go by angle. */
  readonly groups?: Int32Array;
}

/** What is known of each corner at the vertex in hand, which is called a blade of its fan. */
class Blades {
  /** The unit normal of its triangle, and its weight. */
  readonly normals: Float64Array;
  /** The sum of weighted normals, kept at the blade that leads the fan. */
  readonly sums: Float64Array;
  /** A forest whose roots lead the fans. */
  readonly parents: Int32Array;
  /** The previous blade whose first edge goes to the same vertex. */
  readonly sameEdge: Int32Array;
  /** For a leader, the vertex that its fan has been given. */
  readonly vertices: Int32Array;

  constructor(capacity: number) {
    this.normals = new Float64Array(capacity * 4);
    this.sums = new Float64Array(capacity * 4);
    this.parents = new Int32Array(capacity);
    this.sameEdge = new Int32Array(capacity);
    this.vertices = new Int32Array(capacity);
  }

  leaderOf(blade: number): number {
    const parents = this.parents;
    let leader = blade;
    while (parents[leader] !== leader) {
      parents[leader] = parents[parents[leader]];
      leader = parents[leader];
    }
    return leader;
  }
}

function dot(a: Float64Array, i: number, b: Float64Array, j: number): number {
  return a[i * 4] * b[j * 4] + a[i * 4 + 1] * b[j * 4 + 1] + a[i * 4 + 2] * b[j * 4 + 2];
}

/** The corner `steps` further round the same triangle. */
function around(corner: number, steps: number): number {
  const side = corner % 3;
  return corner - side + ((side + steps) % 3);
}

export class FanSplitter {
  /** For each vertex that was added, the one that it copies. */
  readonly sources = new List(Uint32Array);
  readonly addedNormals = new List(Float32Array);
  /** For each of `corners`, the vertex that it should use. */
  readonly assigned: Uint32Array;
  readonly #surface: Surface;
  readonly #normals: Float32Array;
  readonly #corners: Uint32Array;
  readonly #face: Face;
  /** For each neighbouring vertex, the last place in `corners` whose first edge goes to it. */
  readonly #edgeTo: Int32Array;
  #blades = new Blades(16);
  #start = 0;
  #count = 0;
  #isVertexTaken = false;

  /** `corners` are sorted by vertex. The first fan of a vertex keeps it, and its normal goes into `normals`. */
  constructor(surface: Surface, corners: Uint32Array, normals: Float32Array) {
    this.#surface = surface;
    this.#corners = corners;
    this.#normals = normals;
    this.#face = new Face(surface.positions, surface.indices);
    this.#edgeTo = new Int32Array(surface.positions.length / 3).fill(NONE);
    this.assigned = new Uint32Array(corners.length);
  }

  /** Deals with the vertex whose corners are those from `start` to `end`. */
  split(vertex: number, start: number, end: number): void {
    this.#start = start;
    this.#count = end - start;
    this.#isVertexTaken = false;
    if (this.#blades.parents.length < this.#count) this.#blades = new Blades(this.#count * 2);
    this.#measure();
    this.#joinAcrossSmoothEdges();
    this.#sumFans();
    for (let blade = 0; blade < this.#count; blade++) this.assigned[start + blade] = this.#vertexFor(blade, vertex);
  }

  #groupOf(blade: number): number {
    const groups = this.#surface.groups;
    return groups ? groups[(this.#corners[this.#start + blade] / 3) | 0] : BY_ANGLE;
  }

  #measure(): void {
    const { normals, sums, parents, sameEdge, vertices } = this.#blades;
    const face = this.#face;
    for (let blade = 0; blade < this.#count; blade++) {
      const corner = this.#corners[this.#start + blade];
      const hasArea = face.measure(corner - (corner % 3));
      const scale = hasArea ? 1 / face.length : 0;
      normals[blade * 4] = face.x * scale;
      normals[blade * 4 + 1] = face.y * scale;
      normals[blade * 4 + 2] = face.z * scale;
      normals[blade * 4 + 3] = hasArea ? face.length * face.angles[corner % 3] : 0;
      for (let axis = 0; axis < 3; axis++) sums[blade * 4 + axis] = 0;
      parents[blade] = blade;
      vertices[blade] = NONE;
      const neighbour = this.#surface.indices[around(corner, 1)];
      sameEdge[blade] = this.#edgeTo[neighbour] - this.#start;
      this.#edgeTo[neighbour] = this.#start + blade;
    }
  }

  /** One triangle's last edge is its neighbour's first. What earlier vertices left in `edgeTo` comes out below 0. */
  #joinAcrossSmoothEdges(): void {
    const blades = this.#blades;
    for (let blade = 0; blade < this.#count; blade++) {
      const group = this.#groupOf(blade);
      if (group === FLAT) continue;
      let other = this.#edgeTo[this.#surface.indices[around(this.#corners[this.#start + blade], 2)]] - this.#start;
      for (let tries = 0; other >= 0 && tries < MOST_TRIANGLES_ON_EDGE; tries++, other = blades.sameEdge[other]) {
        if (this.#groupOf(other) !== group) continue;
        if (group === BY_ANGLE && dot(blades.normals, blade, blades.normals, other) < CREASE_COSINE) continue;
        blades.parents[blades.leaderOf(blade)] = blades.leaderOf(other);
      }
    }
  }

  #sumFans(): void {
    const { normals, sums } = this.#blades;
    for (let blade = 0; blade < this.#count; blade++) {
      const leader = this.#blades.leaderOf(blade);
      for (let axis = 0; axis < 3; axis++)
        sums[leader * 4 + axis] += normals[blade * 4 + axis] * normals[blade * 4 + 3];
    }
  }

  #vertexFor(blade: number, vertex: number): number {
    const { normals, sums, vertices } = this.#blades;
    if (normals[blade * 4 + 3] === 0) return vertex;
    const leader = this.#blades.leaderOf(blade);
    // At the tip of a cone every edge is smooth, yet the mean normal suits none of the triangles.
    const least = this.#groupOf(blade) === BY_ANGLE ? CREASE_COSINE * Math.sqrt(dot(sums, leader, sums, leader)) : 0;
    if (dot(normals, blade, sums, leader) <= least) return this.#withNormal(vertex, normals, blade);
    if (vertices[leader] === NONE) vertices[leader] = this.#withNormal(vertex, sums, leader);
    return vertices[leader];
  }

  /** Gives the normal to `vertex` if that is still free, or else to a copy. */
  #withNormal(vertex: number, vectors: Float64Array, blade: number): number {
    const isCopy = this.#isVertexTaken;
    const at = isCopy ? this.addedNormals.extend(3) : vertex * 3;
    const target = isCopy ? this.addedNormals.array : this.#normals;
    const scale = 1 / Math.sqrt(dot(vectors, blade, vectors, blade));
    for (let axis = 0; axis < 3; axis++) target[at + axis] = vectors[blade * 4 + axis] * scale;
    this.#isVertexTaken = true;
    if (!isCopy) return vertex;
    const copy = this.sources.extend(1);
    this.sources.array[copy] = vertex;
    return this.#edgeTo.length + copy;
  }
}
