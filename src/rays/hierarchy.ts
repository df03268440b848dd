// The two levels of bounding-volume hierarchies: one for each mesh, which lasts until that changes, and one over the
// instances.
import type { Computer } from '../cpu/computer.ts';
import type { Block } from '../cpu/heap.ts';
import { roundUp, VECTOR_BYTES } from '../cpu/struct.ts';
import type { Batch } from '../frame/draw-list.ts';
import type { Instances } from '../frame/instances.ts';
import { Residents } from '../frame/residents.ts';
import type { Mesh } from '../scene/index.ts';
import { ATTRIBUTES, type Attribute } from '../scene/mesh.ts';
import { RAY_INSTANCE } from '../shading/paths/records.ts';
import type { WordValues } from '../shading/paths/words.ts';
import { runStage, type Steps } from './computer.ts';
import { boxesOf, placementOf, raise, type Space } from './placements.ts';
import { BvhBuild, BvhItem, BvhLeaf, BvhNode, LEAF_TRIANGLES } from './structs.ts';

/** Meshes are built together until their working memory comes to about this. */
const GROUP_BYTES = 64 * 2 ** 20;

export type MeshArrays = Record<'indices' | Attribute, number>;

interface MeshCopy {
  readonly block: Block;
  readonly arrays: MeshArrays;
  readonly version: number;
  readonly triangles: number;
  /** See BvhBuild. */
  readonly scale: number;
  tree?: Block;
}

/** Instances of a mesh of triangles, and the fields that their RAY_INSTANCEs share. */
export interface RayBatch extends Pick<Batch, 'mesh' | 'first' | 'count'> {
  readonly shared: WordValues<typeof RAY_INSTANCE>;
  /** How far they are moved up, in the rays' own units. */
  readonly lift?: number;
}

type BuildFields = Partial<Record<keyof typeof BvhBuild.fields, number>> & { count: number };

export class Hierarchy {
  readonly #computer: Computer;
  readonly #meshes: Residents<Mesh, MeshCopy>;
  readonly #attributes: readonly Attribute[];
  #top: Block | undefined;

  /** It keeps a copy of these `attributes` of each mesh. */
  constructor(computer: Computer, attributes: readonly Attribute[] = ATTRIBUTES) {
    this.#computer = computer;
    this.#attributes = attributes;
    this.#meshes = new Residents(({ block, tree }) => {
      computer.heap.free(block);
      if (tree) computer.heap.free(tree);
    });
  }

  keepOnly(meshes: readonly Mesh[]): void {
    this.#meshes.keepOnly(meshes);
  }

  arraysOf(mesh: Mesh): MeshArrays {
    return this.#copyOf(mesh).arrays;
  }

  /** Where `build` puts the batches' RAY_INSTANCEs, in their order. */
  reserveInstances(batches: readonly Pick<Batch, 'count'>[]): number {
    const count = batches.reduce((sum, batch) => sum + batch.count, 0);
    return this.#computer.heap.reserve('ray instances', count * RAY_INSTANCE.bytes);
  }

  /** Gives the address of the root. It reads the scene before its first step only. */
  *build(batches: readonly RayBatch[], instances: Instances, space: Space, signal?: AbortSignal): Steps<number> {
    const { heap } = this.#computer;
    const copies = batches.map(({ mesh }) => this.#copyOf(mesh));
    const owners = batches.flatMap(({ count }, index) => Array<number>(count).fill(index));
    const slots = batches.flatMap(({ first, count }) => Array.from({ length: count }, (_, i) => first + i));
    const data = instances.data.slice();
    for (const { first, count, lift = 0 } of batches) raise(data, first, count, lift / space.scale);
    const placements = heap.put('ray placements', data);
    const records = RAY_INSTANCE.pack(slots.length, (i) => ({
      ...batches[owners[i]].shared,
      ...placementOf(data, slots[i], space, copies[owners[i]].scale, placements),
    }));
    const boxes = boxesOf(instances, slots, space, Math.max(0, ...new Set(batches.map(({ lift = 0 }) => lift))));

    yield* this.#buildMeshes(
      [...new Set(copies)].filter(({ tree }) => !tree),
      signal,
    );
    const words = new Uint32Array(records.buffer);
    for (const [i, owner] of owners.entries()) {
      words[i * RAY_INSTANCE.words + RAY_INSTANCE.at.root] = (copies[owner].tree as Block).address;
    }
    const address = this.reserveInstances(batches);
    heap.write(address, records);
    if (this.#top) heap.free(this.#top);
    this.#top = undefined;
    const count = boxes.byteLength / BvhItem.bytes;
    [this.#top] = yield* this.#buildTrees([{ instances: address, count }], signal, boxes);
    return this.#top.address;
  }

  #copyOf(mesh: Mesh): MeshCopy {
    const { heap } = this.#computer;
    const copy = (): MeshCopy => {
      const names = (['indices', ...this.#attributes] as const).filter((name) => mesh[name]);
      const bytesOf = (name: keyof MeshArrays): number => roundUp(mesh[name]?.byteLength ?? 0, VECTOR_BYTES);
      const block = heap.allocate(names.reduce((sum, name) => sum + bytesOf(name), 0));
      const arrays = {} as MeshArrays;
      let address = block.address;
      for (const name of names) {
        heap.write(address, mesh[name] as Float32Array);
        arrays[name] = address;
        address += bytesOf(name);
      }
      const size = Math.max(...[...mesh.bounds.min, ...mesh.bounds.max].map(Math.abs));
      const scale = size > 1e-36 && size < Infinity ? 2 ** -Math.round(Math.log2(size)) : 1;
      return { block, arrays, scale, version: mesh.version, triangles: mesh.primitiveCount };
    };
    return this.#meshes.get(mesh, copy, ({ version }) => version === mesh.version);
  }

  /** The largest go first, so that the threads finish together. */
  *#buildMeshes(copies: MeshCopy[], signal?: AbortSignal): Steps<void> {
    const waiting = copies.sort((a, b) => a.triangles - b.triangles);
    while (waiting.length > 0) {
      const group: MeshCopy[] = [];
      for (let bytes = 0; waiting.length > 0 && bytes < GROUP_BYTES; ) {
        group.push(waiting.pop() as MeshCopy);
        bytes += workingBytes({ count: group[group.length - 1].triangles, indices: 1 });
      }
      const builds = group.map(({ arrays: { indices, positions }, scale, triangles }) => ({
        indices,
        positions,
        scale,
        count: triangles,
      }));
      const trees = yield* this.#buildTrees(builds, signal);
      for (const [i, copy] of group.entries()) copy.tree = trees[i];
    }
  }

  /** Trees are drafted in room for the worst case, and then packed into just what they need. */
  *#buildTrees(given: readonly BuildFields[], signal?: AbortSignal, items?: Float32Array): Steps<Block[]> {
    const computer = this.#computer;
    const { heap } = computer;
    const working = heap.allocate(given.reduce((sum, build) => sum + workingBytes(build), 0));
    const trees: Block[] = [];
    let isDone = false;
    try {
      let end = working.address;
      const builds = given.map((build) => {
        const start = end;
        end += workingBytes(build);
        return { ...build, items: start, drafts: start + build.count * BvhItem.bytes };
      });
      if (items) heap.write(working.address, items);
      const address = heap.put('ray builds', BvhBuild.pack(builds));
      const spans = builds.map((_, i) => ({ arguments: address + i * BvhBuild.bytes }));
      yield runStage(computer, 'buildHierarchy', spans, signal);

      const counted = new Uint32Array(
        ((yield computer.read(address, spans.length * BvhBuild.bytes)) as Uint8Array).slice().buffer,
      );
      for (const [i, { indices }] of builds.entries()) {
        const at = (name: keyof typeof BvhBuild.at): number => (i * BvhBuild.bytes + BvhBuild.at[name]) / 4;
        const leafBytes = indices ? counted[at('leafCount')] * BvhLeaf.bytes : 0;
        trees.push(heap.allocate(counted[at('nodeCount')] * BvhNode.bytes + leafBytes));
        counted[at('target')] = trees[i].address;
      }
      heap.write(address, counted);
      yield runStage(computer, 'packHierarchy', spans, signal);
      isDone = true;
      return trees;
    } finally {
      for (const block of isDone ? [working] : [working, ...trees]) heap.free(block);
    }
  }
}

/** A node has four children, or else only leaves, which hold more items between them than one leaf could. */
function workingBytes({ count, indices }: BuildFields): number {
  const mostNodes = Math.ceil(count * (indices ? 1 / 3 + 1 / (LEAF_TRIANGLES + 1) : 1)) + 1;
  return count * BvhItem.bytes + mostNodes * BvhNode.bytes;
}
