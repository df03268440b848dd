import { type Bounds, boundsOfPoints, boundsOfPositions, centerOf, radiusOf } from './bounds.ts';
import { oneOf, type Vector3, vector3 } from './checks.ts';
import { CatchlightError, invalid } from './errors.ts';
import { checkLimit } from './limits.ts';
import { Tracked } from './tracked.ts';

/** A mesh's vertex arrays, in the order in which backends store them, and the floats that each has for a vertex. */
export const ATTRIBUTE_SIZES = {
  positions: 3,
  normals: 3,
  tangents: 4,
  uvs: 2,
  uvs2: 2,
  uvs3: 2,
  uvs4: 2,
  colors: 4,
} as const;
export type Attribute = keyof typeof ATTRIBUTE_SIZES;
export const ATTRIBUTES = Object.keys(ATTRIBUTE_SIZES) as Attribute[];
/** The arrays that a texture's `uvSet` chooses among. */
export const UV_SETS = ['uvs', 'uvs2', 'uvs3', 'uvs4'] as const;

/** The number of vertices in each kind of primitive. */
export const CORNERS = { triangles: 3, lines: 2, points: 1 } as const;
export type Topology = keyof typeof CORNERS;

/** Vertex data. A `Float32Array` or `Uint32Array` is kept as it is, and anything else is copied into one. */
export interface MeshArrays {
  /** x, y, z for each vertex. */
  positions: ArrayLike<number>;
  /** Without them, triangles are shaded flat, and lines and points are unlit. */
  normals?: ArrayLike<number>;
  /**
   * x, y, z towards a normal map's right, and 1 or -1 so that `cross(normal, tangent)` times it points to the map's top.
   * Without them, they follow from the UVs.
   */
  tangents?: ArrayLike<number>;
  /** u, v for each vertex; (0, 0) is a picture's bottom left. */
  uvs?: ArrayLike<number>;
  uvs2?: ArrayLike<number>;
  uvs3?: ArrayLike<number>;
  uvs4?: ArrayLike<number>;
  /** Linear r, g, b or r, g, b, a for each vertex. */
  colors?: ArrayLike<number>;
  /** Without them, the vertices are taken in order. */
  indices?: ArrayLike<number>;
}

export interface MeshOptions extends MeshArrays {
  name?: string;
  topology?: Topology;
  /** Added to every position in double precision. Chosen for you where positions are doubles far from zero. */
  origin?: Vector3;
}

/** Past this many radii from zero, 32-bit positions would lose visible detail. */
const FAR_FROM_ORIGIN = 16;

// Shared, since making a typed array is a large part of the cost of a small mesh.
const NO_POSITIONS = /* @__PURE__ */ new Float32Array();
const NO_INDICES = /* @__PURE__ */ new Uint32Array();

/**
 * Triangles, lines or points. One mesh may serve any number of nodes, and is then instanced.
 *
 * @example
 * const mesh = new Mesh({ positions: [0, 0, 0, 1, 0, 0, 1, 1, 0, 0, 1, 0], indices: [0, 1, 2, 0, 2, 3] });
 * scene.add(new Node({ mesh }));
 */
export class Mesh extends Tracked {
  name: string;
  readonly topology: Topology;
  readonly origin: Vector3;
  /** When the indices, the vertex count or the set of arrays last changed. */
  layoutVersion = 0;
  #positions: Float32Array = NO_POSITIONS;
  #indices: Uint32Array = NO_INDICES;
  #indexed = false;
  readonly #choseOrigin: boolean;
  #attributes: Partial<Record<Exclude<Attribute, 'positions'>, Float32Array>> = {};
  #bounds: Bounds | undefined;

  constructor({ name = '', topology = 'triangles', origin, ...arrays }: MeshOptions) {
    super();
    if (arrays.positions?.length === undefined) invalid('positions', 'an array of numbers', arrays.positions);
    this.name = name;
    this.topology = oneOf(Object.keys(CORNERS) as Topology[])(topology, 'topology');
    this.origin = vector3(origin ?? originFor(arrays.positions), 'origin');
    this.#choseOrigin = !origin;
    this.update(arrays);
  }

  /** Relative to `origin`. */
  get positions(): Float32Array {
    return this.#positions;
  }
  get normals(): Float32Array | undefined {
    return this.#attributes.normals;
  }
  get tangents(): Float32Array | undefined {
    return this.#attributes.tangents;
  }
  get uvs(): Float32Array | undefined {
    return this.#attributes.uvs;
  }
  get uvs2(): Float32Array | undefined {
    return this.#attributes.uvs2;
  }
  get uvs3(): Float32Array | undefined {
    return this.#attributes.uvs3;
  }
  get uvs4(): Float32Array | undefined {
    return this.#attributes.uvs4;
  }
  /** Always four numbers to a vertex. */
  get colors(): Float32Array | undefined {
    return this.#attributes.colors;
  }
  get indices(): Uint32Array {
    return this.#indices;
  }
  get vertexCount(): number {
    return this.#positions.length / 3;
  }
  /** The number of triangles, lines or points. */
  get primitiveCount(): number {
    return this.#indices.length / CORNERS[this.topology];
  }
  /** The box around `positions`. */
  get bounds(): Bounds {
    this.#bounds ??= boundsOfPositions(this.#positions);
    return this.#bounds;
  }

  /**
   * Replaces the given arrays and keeps the others. On an error the mesh stays as it was. Where the mesh chose its own
   * origin, that is taken off new positions, unless they are a `Float32Array`, which is always kept as it is.
   */
  update({ positions, indices, ...others }: Partial<MeshArrays>): void {
    const shifts = positions && this.#choseOrigin && !(positions instanceof Float32Array);
    const newPositions = toFloats(shifts ? subtractOrigin(positions, this.origin) : (positions ?? this.#positions));
    const vertexCount = newPositions.length / 3;
    if (!Number.isInteger(vertexCount)) invalid('the length of positions', 'a multiple of 3', newPositions.length);
    const attributes = checkAttributes({ ...this.#attributes, ...others }, vertexCount);
    const resized = vertexCount !== this.vertexCount;
    if (indices || resized) {
      const given = indices ?? (this.#indexed ? this.#indices : undefined);
      this.#indices = checkIndices(given, vertexCount, this.topology);
      this.#indexed = given !== undefined;
    }
    const sameArrays = Object.keys(attributes).sort().join() === Object.keys(this.#attributes).sort().join();
    this.#positions = newPositions;
    this.#attributes = attributes;
    this.changed();
    if (indices || resized || !sameArrays) this.layoutVersion = this.version;
  }

  /** Call after writing into the vertex arrays. New indices go through `update`, which checks them. */
  override changed(): void {
    this.#bounds = undefined;
    super.changed();
  }
}

function toFloats(values: ArrayLike<number>): Float32Array {
  return values instanceof Float32Array ? values : new Float32Array(values);
}

function checkAttributes(given: Partial<MeshArrays>, vertexCount: number): Record<string, Float32Array> {
  const checked: Record<string, Float32Array> = {};
  for (const [name, values] of Object.entries(given)) {
    if (!(name in ATTRIBUTE_SIZES)) throw new CatchlightError('invalid-argument', `a mesh has no array "${name}"`);
    if (!values) continue;
    const floats = name === 'colors' && values.length === vertexCount * 3 ? withAlpha(values) : toFloats(values);
    const length = vertexCount * ATTRIBUTE_SIZES[name as Attribute];
    if (floats.length !== length) invalid(`the length of ${name}`, `${length}`, floats.length);
    checked[name] = floats;
  }
  return checked;
}

function withAlpha(rgb: ArrayLike<number>): Float32Array {
  const rgba = new Float32Array((rgb.length / 3) * 4).fill(1);
  for (let from = 0, to = 0; from < rgb.length; from += 3, to += 4) {
    rgba[to] = rgb[from];
    rgba[to + 1] = rgb[from + 1];
    rgba[to + 2] = rgb[from + 2];
  }
  return rgba;
}

function checkIndices(given: ArrayLike<number> | undefined, vertexCount: number, topology: Topology): Uint32Array {
  const length = given?.length ?? vertexCount;
  const corners = CORNERS[topology];
  if (length % corners) invalid(`the number of ${given ? 'indices' : 'vertices'}`, `a multiple of ${corners}`, length);
  checkLimit('triangles', length / corners, `the number of ${topology} in a mesh`);
  if (!given) return countUp(length);
  const indices = given instanceof Uint32Array ? given : new Uint32Array(given);
  const at = firstAtLeast(indices, vertexCount);
  if (at >= 0) invalid(`indices[${at}]`, `below the vertex count of ${vertexCount}`, given[at]);
  return indices;
}

export function countUp(length: number): Uint32Array {
  const indices = new Uint32Array(length);
  for (let i = 0; i < length; i++) indices[i] = i;
  return indices;
}

function firstAtLeast(values: Uint32Array, limit: number): number {
  for (let i = 0; i < values.length; i++) if (values[i] >= limit) return i;
  return -1;
}

/** The point to store positions relative to: zero, unless they are doubles far from it. */
export function originFor(positions: ArrayLike<number>): Vector3 {
  if (positions instanceof Float32Array) return [0, 0, 0];
  const bounds = boundsOfPoints(positions);
  const center = centerOf(bounds);
  return Math.hypot(...center) > FAR_FROM_ORIGIN * radiusOf(bounds) ? center : [0, 0, 0];
}

function subtractOrigin(positions: ArrayLike<number>, origin: Vector3): ArrayLike<number> {
  if (!origin.some(Boolean)) return positions;
  const relative = new Float32Array(positions.length);
  for (let i = 0; i < positions.length; i++) relative[i] = positions[i] - origin[i % 3];
  return relative;
}
