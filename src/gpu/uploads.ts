import type { Frame } from '../frame/frame.ts';
import type { PackedMaterial } from '../frame/materials.ts';
import { Residents } from '../frame/residents.ts';
import type { Mesh } from '../scene/index.ts';
import { ATTRIBUTES, type Attribute, CORNERS } from '../scene/mesh.ts';
import type { MapFeatures } from '../shading/shader.ts';
import { MESH_BINDINGS, materialBindings, samplerName, wrapsOf } from './bindings.ts';
import { createBuffer, createGroup, sameItems } from './device.ts';
import { finiteIndices } from './finite-indices.ts';
import type { GpuImages } from './images.ts';
import type { PipelineCache } from './pipelines.ts';
import { BUFFER } from './usage.ts';

/** One buffer: the word at which each attribute starts, the indices, and then the attributes. */
export interface MeshCopy {
  readonly buffer: GPUBuffer;
  readonly offsets: Readonly<Record<Attribute, number>>;
  readonly primitiveCount: number;
  /** For lines and points. */
  readonly group: GPUBindGroup | undefined;
  /** The indices that it holds. */
  readonly indices: Uint32Array;
  version: number;
}

interface MaterialCopy {
  readonly buffer: GPUBuffer;
  readonly group: GPUBindGroup;
  /** The group's layout, and what it binds after the buffer. */
  readonly bound: readonly unknown[];
  /** The packed material whose numbers the buffer holds. */
  packed?: PackedMaterial;
}

export const INDEX_OFFSET = ATTRIBUTES.length * 4;

const ADDRESS_MODES = { repeat: 'repeat', clamp: 'clamp-to-edge', mirror: 'mirror-repeat' } as const;

/** The copies of meshes and materials on the device. */
export class Uploads {
  readonly #device: GPUDevice;
  readonly #pipelines: PipelineCache;
  readonly #images: GpuImages;
  readonly #meshes = new Residents<Mesh, MeshCopy>(({ buffer }) => buffer.destroy());
  readonly #materials = new Residents<PackedMaterial['identity'], MaterialCopy>(({ buffer }) => buffer.destroy());
  readonly #samplers = new Map<string, GPUSampler>();

  constructor(device: GPUDevice, pipelines: PipelineCache, images: GpuImages) {
    this.#device = device;
    this.#pipelines = pipelines;
    this.#images = images;
  }

  /** Frees what a frame does not use. */
  keepFor({ draws }: Frame): void {
    this.#meshes.keepOnly(draws.map(({ mesh }) => mesh));
    this.#materials.keepOnly(draws.map(({ packed }) => packed.identity));
  }

  mesh(mesh: Mesh): MeshCopy {
    const known = this.#meshes.peek(mesh);
    if (known?.version === mesh.version) return known;
    const indices = finiteIndices(mesh);
    const holds = (copy: MeshCopy): boolean => copy.version >= mesh.layoutVersion && copy.indices === indices;
    const copy = this.#meshes.get(mesh, () => this.#createMesh(mesh, indices), holds);
    for (const name of ATTRIBUTES) {
      if (mesh[name]) this.#device.queue.writeBuffer(copy.buffer, copy.offsets[name], mesh[name]);
    }
    copy.version = mesh.version;
    return copy;
  }

  material(packed: PackedMaterial): GPUBindGroup {
    const { identity, features, images, uniforms } = packed;
    const known = this.#materials.peek(identity);
    if (known?.packed === packed) return known.group;
    const layout = this.#pipelines.layout(materialBindings(features));
    const views = images.map((image) => this.#images.get(image).view);
    const resources = [...views, ...wrapsOf(features).map((wrap) => this.sampler(wrap))];
    const bound = [layout, ...resources];
    const create = (): MaterialCopy => {
      const buffer = createBuffer(this.#device, 'a material', uniforms.byteLength, BUFFER.uniform);
      return { buffer, bound, group: createGroup(this.#device, layout, [buffer, ...resources]) };
    };
    const copy = this.#materials.get(identity, create, (old) => sameItems(old.bound, bound));
    this.#device.queue.writeBuffer(copy.buffer, 0, uniforms);
    copy.packed = packed;
    return copy.group;
  }

  sampler(wrap: MapFeatures['wrap']): GPUSampler {
    const [addressModeU, addressModeV] = wrap.map((mode) => ADDRESS_MODES[mode]);
    const filters = { magFilter: 'linear', minFilter: 'linear', mipmapFilter: 'linear' } as const;
    const sampler =
      this.#samplers.get(samplerName(wrap)) ?? this.#device.createSampler({ ...filters, addressModeU, addressModeV });
    this.#samplers.set(samplerName(wrap), sampler);
    return sampler;
  }

  #createMesh(mesh: Mesh, indices: Uint32Array): MeshCopy {
    const device = this.#device;
    const offsets = {} as Record<Attribute, number>;
    let bytes = INDEX_OFFSET + indices.byteLength;
    for (const name of ATTRIBUTES) {
      offsets[name] = bytes;
      bytes += mesh[name]?.byteLength ?? 0;
    }
    const pulled = mesh.topology !== 'triangles';
    const buffer = createBuffer(device, 'a mesh', bytes, pulled ? BUFFER.storage : BUFFER.index | BUFFER.vertex);
    if (pulled)
      device.queue.writeBuffer(
        buffer,
        0,
        Uint32Array.from(ATTRIBUTES, (name) => offsets[name] / 4),
      );
    device.queue.writeBuffer(buffer, INDEX_OFFSET, indices);
    const group = pulled ? createGroup(device, this.#pipelines.layout(MESH_BINDINGS), [buffer]) : undefined;
    return { buffer, offsets, group, indices, primitiveCount: indices.length / CORNERS[mesh.topology], version: 0 };
  }
}
