import { Residents } from '../frame/backend.ts';
import type { Frame } from '../frame/frame.ts';
import { imagesOf, type MapImage, mapImage } from '../frame/images.ts';
import type { SkyMap } from '../frame/sky-map.ts';
import type { Style } from '../frame/styles.ts';
import { mipSizes, type Size, skySizes, texelsOf } from '../frame/texels.ts';
import { MAP_SLOTS, type Mesh } from '../scene/index.ts';
import { ATTRIBUTES } from '../scene/mesh.ts';
import type { Block, Heap } from './heap.ts';
import type { Machine } from './machine.ts';
import { CLUSTER_RUN, Cluster, ID_GROUP_SHIFT, MipLevel, Mipmap } from './structs.ts';

const MESH_ARRAYS = ['indices', ...ATTRIBUTES] as const;
const TEXEL_BYTES = 4;

export type MeshAddresses = Record<(typeof MESH_ARRAYS)[number] | 'clusters', number>;

/** A block, and the version of what was copied into it. */
type Copy = Block & { version: number; clustersVersion?: number };

function clusterBytes({ topology, primitiveCount }: Mesh): number {
  const large = topology === 'triangles' && primitiveCount >= CLUSTER_RUN;
  return large ? ((primitiveCount >> ID_GROUP_SHIFT) + 1) * Cluster.bytes : 0;
}

/** The copies of meshes, materials and textures in the machine's memory. */
export class Uploads {
  /** The textures whose mip levels are still to be built. */
  readonly unfinished = new Set<number>();
  /** The clusters that are still to be measured. */
  readonly unmeasured = new Set<number>();
  readonly #machine: Machine;
  readonly #heap: Heap;
  readonly #copies: Residents<Mesh | Style | MapImage | SkyMap, Copy>;

  constructor(machine: Machine, heap: Heap) {
    this.#machine = machine;
    this.#heap = heap;
    this.#copies = new Residents((copy) => {
      this.unfinished.delete(copy.address);
      this.unmeasured.delete(copy.address);
      heap.free(copy);
    });
  }

  /** Frees what a frame does not use. */
  keepFor(frame: Frame): void {
    this.#copies.keepOnly([...frame.draws.flatMap(({ mesh, style }) => [mesh, style]), ...imagesOf(frame)]);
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
      if (array && copy.version < changedAt) this.#machine.write(address, array);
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

  material(style: Style): number {
    return this.#copies.get(style, () => {
      const block = this.#heap.allocate(style.uniforms.byteLength);
      this.#machine.write(block.address, style.uniforms);
      return { ...block, version: 0 };
    }).address;
  }

  /** The Mipmap in each of a style's slots. */
  mipmaps({ look }: Frame, style: Style): Uint32Array {
    return Uint32Array.from(MAP_SLOTS, (slot) => {
      if (!style.textures.has(slot)) return 0;
      const image = mapImage(look, style, slot);
      return this.#copies.get(image, () => {
        const copy = this.#mipmap(mipSizes(image.picture), [texelsOf(image)], image.decoded);
        this.unfinished.add(copy.address);
        return copy;
      }).address;
    });
  }

  sky(skyMap: SkyMap): number {
    return this.#copies.get(skyMap, () => this.#mipmap(skySizes(skyMap), skyMap.levels, false)).address;
  }

  #mipmap(sizes: readonly Size[], given: readonly ArrayBufferView[], roots: boolean): Copy {
    const levelBytes = sizes.map(({ width, height }) => width * height * TEXEL_BYTES);
    const block = this.#heap.allocate(levelBytes.reduce((a, b) => a + b, Mipmap.bytes));
    let end = block.address + Mipmap.bytes;
    const levels = sizes.map((size, i) => {
      const texels = end;
      end += levelBytes[i];
      if (given[i]) this.#machine.write(texels, given[i]);
      return { ...size, texels };
    });
    const header = { lastLevel: sizes.length - 1, roots: Number(roots), levels: MipLevel.pack(levels) };
    this.#machine.write(block.address, Mipmap.pack([header]));
    return { ...block, version: 0 };
  }
}
