import { Mesh, type Topology, type Vector3 } from '../../scene/index.ts';
import { checkLimit } from '../../scene/limits.ts';
import { CORNERS } from '../../scene/mesh.ts';
import { inSlices } from '../blocks.ts';
import type { LoadContext } from '../context.ts';
import { List } from './list.ts';
import { concatenate, normalize, smoothNormals } from './normals.ts';
import type { Placed } from './origin.ts';
import { TripleTable } from './triples.ts';

const SIZES = { positions: 3, normals: 3, uvs: 2, colors: 4 } as const;
type ArrayName = keyof typeof SIZES;
type Arrays = { positions: Float32Array } & Partial<Record<ArrayName, Float32Array>>;

/** In a list of keys, a corner that has no value. It gets zeros. */
export const ABSENT = 0xffffffff;

/** A stretch of the corners. */
export interface Run {
  readonly from: number;
  readonly to: number;
}

/** Copies the entries that `keys` name, each of `size` numbers. */
function gather(values: Float32Array, size: number, keys: Uint32Array): Float32Array {
  const gathered = new Float32Array(keys.length * size);
  for (let i = 0; i < keys.length; i++) {
    if (keys[i] === ABSENT) continue;
    for (let part = 0; part < size; part++) gathered[i * size + part] = values[keys[i] * size + part];
  }
  return gathered;
}

/** Primitives on their way from a file, where each corner may have values of its own, to meshes, where only vertices do. */
export class Geometry {
  readonly arrays: Arrays;
  readonly indices: Uint32Array;
  readonly topology: Topology;
  readonly #origin: Vector3;
  readonly #context: LoadContext;
  /** For `extract`: each vertex's place in the mesh in hand, plus 1. */
  #places: Uint32Array | undefined;

  constructor({ positions, origin }: Placed, indices: Uint32Array, topology: Topology, context: LoadContext) {
    checkLimit('triangles', indices.length / CORNERS[topology], `the number of ${topology}`);
    this.arrays = { positions };
    this.indices = indices;
    this.topology = topology;
    this.#origin = origin;
    this.#context = context;
  }

  get vertexCount(): number {
    return this.arrays.positions.length / 3;
  }

  /** Gives each corner the entry of `values` that its key names. A vertex whose corners disagree is copied. */
  async setByCorner(name: ArrayName, values: Float32Array, keys: Uint32Array): Promise<void> {
    const { indices, vertexCount } = this;
    const isSeen = new Uint8Array(vertexCount);
    const firstKeys = new Uint32Array(vertexCount).fill(ABSENT);
    const copies = new TripleTable();
    await inSlices(indices.length, this.#context, (from, to) => {
      for (let corner = from; corner < to; corner++) {
        const vertex = indices[corner];
        const key = keys[corner];
        if (!isSeen[vertex]) firstKeys[vertex] = key;
        else if (firstKeys[vertex] !== key) indices[corner] = vertexCount + copies.numberOf(vertex | 0, key | 0, 0);
        isSeen[vertex] = 1;
      }
    });
    this.#addCopies(column(copies, 0));
    const size = SIZES[name];
    this.arrays[name] = concatenate(gather(values, size, firstKeys), gather(values, size, column(copies, 1)));
  }

  /** Works out normals, for vertices that are shared wherever triangles are to be smoothed together. */
  async smooth(groups?: Int32Array): Promise<void> {
    const surface = { positions: this.arrays.positions, indices: this.indices, groups };
    const { normals, sources } = await smoothNormals(surface, this.#context);
    this.#addCopies(sources);
    this.arrays.normals = normals;
  }

  /**
   * Takes the file's normals, by `keys` or else by vertex, and works out those that are absent or have no length.
   * Without smoothing groups, vertices at one place are smoothed together, since files repeat them along seams.
   */
  async setNormals(given: Float32Array, keys: Uint32Array | undefined, groups?: Int32Array): Promise<void> {
    const isUsable = usable(given);
    const wanted = keys ?? this.indices;
    normalize(given);
    if (given.length > 0 && allUsable(wanted, isUsable)) {
      if (keys) return this.setByCorner('normals', given, keys);
      this.arrays.normals = given;
      return;
    }
    const welded = groups ? undefined : await this.#weldedIndices();
    if (!welded && given.length === 0) return this.smooth(groups);
    const indices = welded ?? this.indices.slice();
    const { normals } = await smoothNormals({ positions: this.arrays.positions, indices, groups }, this.#context);
    if (given.length > 0) preferGiven(indices, wanted, isUsable, normals.length / 3);
    return this.setByCorner('normals', concatenate(normals, given), indices);
  }

  /** A mesh of everything. It takes over the arrays. */
  toMesh(name: string): Mesh {
    return new Mesh({ name, topology: this.topology, origin: this.#origin, indices: this.indices, ...this.arrays });
  }

  /** A mesh of some of the corners, with only the vertices that they use. */
  extract(name: string, runs: readonly Run[]): Mesh {
    const cornerCount = runs.reduce((sum, { from, to }) => sum + to - from, 0);
    if (cornerCount === this.indices.length && usesAll(this.indices, this.vertexCount)) return this.toMesh(name);
    this.#places ??= new Uint32Array(this.vertexCount);
    const indices = new Uint32Array(cornerCount);
    const used = renumber(this.indices, runs, this.#places, indices);
    const arrays = { ...this.arrays };
    for (const [array, values] of this.#entries()) arrays[array] = gather(values, SIZES[array], used);
    return new Mesh({ name, topology: this.topology, origin: this.#origin, indices, ...arrays });
  }

  #entries(): [ArrayName, Float32Array][] {
    return Object.entries(this.arrays).filter(([, values]) => values) as [ArrayName, Float32Array][];
  }

  #addCopies(sources: Uint32Array): void {
    for (const [name, values] of this.#entries()) {
      this.arrays[name] = concatenate(values, gather(values, SIZES[name], sources));
    }
  }

  /** Indices that name the first vertex at each place, or `undefined` where no two vertices share a place. */
  async #weldedIndices(): Promise<Uint32Array | undefined> {
    const { positions } = this.arrays;
    const bits = new Int32Array(positions.buffer, positions.byteOffset, positions.length);
    const places = new TripleTable(this.vertexCount + 1);
    const firstAtPlace = new Uint32Array(this.vertexCount);
    const firstOf = new Uint32Array(this.vertexCount);
    await inSlices(this.vertexCount, this.#context, (from, to) => {
      for (let vertex = from; vertex < to; vertex++) {
        const known = places.count;
        const place = places.numberOfPoint(bits[vertex * 3], bits[vertex * 3 + 1], bits[vertex * 3 + 2]);
        if (place === known) firstAtPlace[place] = vertex;
        firstOf[vertex] = firstAtPlace[place];
      }
    });
    return places.count < this.vertexCount ? lookUp(firstOf, this.indices) : undefined;
  }
}

function lookUp(table: Uint32Array, keys: Uint32Array): Uint32Array {
  const values = new Uint32Array(keys.length);
  for (let i = 0; i < keys.length; i++) values[i] = table[keys[i]];
  return values;
}

function column({ triples, count }: TripleTable, part: number): Uint32Array {
  const values = new Uint32Array(count);
  for (let i = 0; i < count; i++) values[i] = triples[i * 3 + part];
  return values;
}

/** Which of the normals have a direction. */
function usable(normals: Float32Array): Uint8Array {
  const isUsable = new Uint8Array(normals.length / 3);
  for (let i = 0; i < isUsable.length; i++) {
    const size = Math.abs(normals[i * 3]) + Math.abs(normals[i * 3 + 1]) + Math.abs(normals[i * 3 + 2]);
    if (size > 0 && size < Infinity) isUsable[i] = 1;
  }
  return isUsable;
}

function allUsable(keys: Uint32Array, isUsable: Uint8Array): boolean {
  for (let i = 0; i < keys.length; i++) if (keys[i] === ABSENT || !isUsable[keys[i]]) return false;
  return true;
}

/** Points `keys` at the file's own normals, which start at `offset`, wherever it has a usable one. */
function preferGiven(keys: Uint32Array, given: Uint32Array, isUsable: Uint8Array, offset: number): void {
  for (let i = 0; i < keys.length; i++) if (given[i] !== ABSENT && isUsable[given[i]]) keys[i] = offset + given[i];
}

function usesAll(indices: Uint32Array, vertexCount: number): boolean {
  const isUsed = new Uint8Array(vertexCount);
  for (let i = 0; i < indices.length; i++) isUsed[indices[i]] = 1;
  return !isUsed.includes(0);
}

/** Fills `target` with the runs' corners, numbered from 0, and returns the old numbers. `places` starts and ends as zeros. */
function renumber(indices: Uint32Array, runs: readonly Run[], places: Uint32Array, target: Uint32Array): Uint32Array {
  const used = new List(Uint32Array, Math.min(target.length, places.length));
  let filled = 0;
  for (const { from, to } of runs) {
    for (let corner = from; corner < to; corner++) {
      const vertex = indices[corner];
      if (places[vertex] === 0) {
        const place = used.extend(1);
        used.array[place] = vertex;
        places[vertex] = place + 1;
      }
      target[filled++] = places[vertex] - 1;
    }
  }
  for (let place = 0; place < used.length; place++) places[used.array[place]] = 0;
  return used.view();
}
