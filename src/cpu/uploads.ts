import type { Frame } from '../frame/frame.ts';
import type { PackedMaterial } from '../frame/materials.ts';
import { Residents } from '../frame/residents.ts';
import type { Mesh } from '../scene/index.ts';
import { ATTRIBUTES } from '../scene/mesh.ts';
import type { Block, Heap } from './heap.ts';
import { CLUSTER_RUN, Cluster, ID_GROUP_SHIFT } from './structs.ts';

const MESH_ARRAYS = ['indices', ...ATTRIBUTES] as const;

export type MeshAddresses = Record<(typeof MESH_ARRAYS)[number] | 'clusters', number>;

/** A block, and the version of what was copied into it. */
type Copy = Block & { version: number; clustersVersion?: number };

function clusterBytes({ topology, primitiveCount }: Mesh): number {
  const large = topology === 'triangles' && primitiveCount >= CLUSTER_RUN;
  return large ? ((primitiveCount >> ID_GROUP_SHIFT) + 1) * Cluster.bytes : 0;
}

/** The copies of meshes and materials in the machine's memory. */
export class Uploads {
  /** The clusters that are still to be measured. */
  readonly unmeasured = new Set<number>();
  readonly #heap: Heap;
  readonly #copies: Residents<Mesh | PackedMaterial, Copy>;

  constructor(heap: Heap) {
    this.#heap = heap;
    this.#copies = new Residents((copy) => {
      this.unmeasured.delete(copy.address);
      heap.free(copy);
    });
  }

  /** Frees what a frame does not use. */
  keepFor(frame: Frame): void {
    this.#copies.keepOnly(frame.draws.flatMap(({ mesh, packed }) => [mesh, packed]));
  }

  mesh(mesh: Mesh): MeshAddresses {
    const sizes = MESH_ARRAYS.map((name) => mesh[name]?.byteLength ?? 0);
    const create = (): Copy => ({
      version: 0,
      ...this.#heap.allocate(sizes.reduce((a, b) => a + b, clusterBytes(mesh))),
    });
    const copy = this.#copies.get(mesh, create, ({ version }) => version >= mesh.layoutVersion);
    const addresses = { clusters: copy.clustersVersion === mesh.version ? copy.address : 0 } as MeshAddresses;
    let address = copy.address + clusterBytes(mesh);
    for (const [i, name] of MESH_ARRAYS.entries()) {
      const array = mesh[name];
      const changedAt = name === 'indices' ? mesh.layoutVersion : mesh.version;
      if (array && copy.version < changedAt) this.#heap.write(address, array);
      addresses[name] = address;
      address += sizes[i];
    }
    copy.version = mesh.version;
    return addresses;
  }

  /**
   * Gives clusters to the large meshes that are drawn unchanged for a second time, since measuring them costs more
   * than one frame gains. True where there were any.
   */
  addClusters({ draws }: Frame): boolean {
    for (const { mesh } of draws) {
      const copy = this.#copies.peek(mesh);
      if (copy?.version !== mesh.version || copy.clustersVersion === mesh.version || !clusterBytes(mesh)) continue;
      copy.clustersVersion = mesh.version;
      this.unmeasured.add(copy.address);
    }
    return this.unmeasured.size > 0;
  }

  material(packed: PackedMaterial): number {
    return this.#copies.get(packed, () => {
      const block = this.#heap.allocate(packed.uniforms.byteLength);
      this.#heap.write(block.address, packed.uniforms);
      return { ...block, version: 0 };
    }).address;
  }
}
