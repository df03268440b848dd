import { Mesh, type Topology, type Vector3 } from '../../scene/index.ts';
import { checkLimit } from '../../scene/limits.ts';
import { CORNERS } from '../../scene/mesh.ts';
import { inSlices } from '../blocks.ts';
import type { LoadContext } from '../context.ts';
import { ScratchMemory, withKernels } from '../kernels/kernels.ts';
import { gather } from './gather.ts';
import { concatenate, normalize, smoothNormals, type TriangleMesh } from './normals.ts';
import type { Placed } from './origin.ts';

const SIZES = { positions: 3, normals: 3, uvs: 2, colors: 4 } as const;
type ArrayName = keyof typeof SIZES;
type Arrays = { positions: Float32Array } & Partial<Record<ArrayName, Float32Array>>;

/** In a list of keys, a corner that has no value. It gets zeros. */
export const ABSENT = 0xffffffff;

/** Stretches of the corners: where each starts, and then where it ends. */
export type Runs = ArrayLike<number>;

/** Primitives on their way from a file, where each corner may have values of its own, to meshes, where only vertices do. */
export class Geometry {
  readonly arrays: Arrays;
  readonly indices: Uint32Array;
  readonly topology: Topology;
  readonly #origin: Vector3;
  readonly #context: LoadContext;
  /** For `extract`: each vertex's index in the mesh being extracted, plus 1. */
  #places: Uint32Array | undefined;
  /** For `extract`: the vertex at each place. */
  #used: Uint32Array | undefined;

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
  setByCorner(name: ArrayName, values: Float32Array, keys: Uint32Array): Promise<void> {
    const { indices, vertexCount } = this;
    return withKernels(async (kernels) => {
      const { call } = kernels;
      const [indexScratch, keyScratch] = [new ScratchMemory(kernels), new ScratchMemory(kernels)];
      call.beginSplitting(vertexCount, indices.length);
      await inSlices(indices.length, this.#context, (from, to) => {
        const slice = indexScratch.hold(indices.subarray(from, to));
        call.splitCorners(slice, keyScratch.hold(keys.subarray(from, to)), to - from);
        indices.set(kernels.view(Uint32Array, slice, to - from), from);
      });
      const copies = call.splitCount.value;
      this.#addCopies(kernels.view(Uint32Array, call.splitSources.value, copies));
      const vertexKeys = kernels.view(Uint32Array, call.splitKeys.value, vertexCount + copies);
      this.arrays[name] = gather(values, SIZES[name], vertexKeys);
    });
  }

  /** Works out the normals. */
  async smooth(how: Pick<TriangleMesh, 'groups' | 'welds'>): Promise<void> {
    const mesh = { positions: this.arrays.positions, indices: this.indices, ...how };
    const { normals, sources } = await smoothNormals(mesh, this.#context);
    this.#addCopies(sources);
    this.arrays.normals = normals;
  }

  /**
   * Takes the file's normals, by `keys` or else by vertex, and works out those that are absent or have no length.
   * Without smoothing groups, vertices at one place are smoothed together, since files repeat them along seams.
   */
  async setNormals(given: Float32Array | undefined, keys?: Uint32Array, groups?: Int32Array): Promise<void> {
    const how = { groups, welds: !groups };
    const isUsable = given && normalize(given);
    if (!given || !isUsable?.includes(1)) return this.smooth(how);
    const wanted = keys ?? this.indices;
    if ((keys || isUsable.includes(0)) && !allUsable(wanted, isUsable)) {
      const indices = this.indices.slice();
      const { normals } = await smoothNormals({ positions: this.arrays.positions, indices, ...how }, this.#context);
      preferGiven(indices, wanted, isUsable, normals.length / 3);
      await this.setByCorner('normals', concatenate(normals, given), indices);
    } else if (keys) await this.setByCorner('normals', given, keys);
    else this.arrays.normals = given;
  }

  /** A mesh of everything. It takes over the arrays. */
  toMesh(name: string): Mesh {
    return new Mesh({ name, topology: this.topology, origin: this.#origin, indices: this.indices, ...this.arrays });
  }

  /** A mesh of some of the corners, with only the vertices that they use. */
  extract(name: string, runs: Runs): Mesh {
    let cornerCount = 0;
    for (let at = 0; at < runs.length; at += 2) cornerCount += runs[at + 1] - runs[at];
    if (cornerCount === this.indices.length && usesAll(this.indices, this.vertexCount)) return this.toMesh(name);
    this.#places ??= new Uint32Array(this.vertexCount);
    this.#used ??= new Uint32Array(this.vertexCount);
    const indices = new Uint32Array(cornerCount);
    const used = this.#used.subarray(0, renumber(this.indices, runs, this.#places, this.#used, indices));
    const arrays = { ...this.arrays };
    for (const [array, values] of this.#entries()) arrays[array] = gather(values, SIZES[array], used);
    return new Mesh({ name, topology: this.topology, origin: this.#origin, indices, ...arrays });
  }

  #entries(): [ArrayName, Float32Array][] {
    return Object.entries(this.arrays).filter(([, values]) => values) as [ArrayName, Float32Array][];
  }

  #addCopies(sources: Uint32Array): void {
    if (sources.length === 0) return;
    for (const [name, values] of this.#entries()) {
      this.arrays[name] = gather(values, SIZES[name], sources, values);
    }
  }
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

/**
 * Fills `target` with the runs' corners, numbered from 0, and `used` with the old numbers, whose count it returns.
 * `places` starts and ends as zeros.
 */
function renumber(
  indices: Uint32Array,
  runs: Runs,
  places: Uint32Array,
  used: Uint32Array,
  target: Uint32Array,
): number {
  let filled = 0;
  let count = 0;
  for (let at = 0; at < runs.length; at += 2) {
    for (let corner = runs[at]; corner < runs[at + 1]; corner++) {
      const vertex = indices[corner];
      if (places[vertex] === 0) {
        used[count] = vertex;
        places[vertex] = ++count;
      }
      target[filled++] = places[vertex] - 1;
    }
  }
  for (let place = 0; place < count; place++) places[used[place]] = 0;
  return count;
}
