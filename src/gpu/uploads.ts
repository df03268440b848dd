import { Residents } from '../frame/backend.ts';
import type { Frame } from '../frame/frame.ts';
import { imagesOf, type MapImage, mapImage } from '../frame/images.ts';
import type { SkyMap } from '../frame/sky-map.ts';
import type { Style } from '../frame/styles.ts';
import type { Mesh, Wrap } from '../scene/index.ts';
import { ATTRIBUTES, type Attribute } from '../scene/mesh.ts';
import type { Look } from '../shading/shader.ts';
import { MESH_BINDINGS, materialBindings } from './bindings.ts';
import { createBuffer, createGroup, sameItems, type Target, withView } from './device.ts';
import { moreGpu } from './optional.ts';
import type { Pipelines } from './pipelines.ts';
import { BUFFER } from './usage.ts';

/** One buffer: the word at which each attribute starts, the indices, and then the attributes. */
export interface MeshCopy {
  readonly buffer: GPUBuffer;
  readonly offsets: Readonly<Record<Attribute, number>>;
  /** For lines and points. */
  readonly group: GPUBindGroup | undefined;
  version: number;
}

interface MaterialCopy {
  readonly buffer: GPUBuffer;
  readonly group: GPUBindGroup;
  /** The slots in use, and what is bound to them. */
  readonly maps: readonly unknown[];
  /** The one whose numbers the buffer holds. */
  style?: Style;
}

export const INDEX_OFFSET = ATTRIBUTES.length * 4;

const ADDRESS_MODES = { repeat: 'repeat', clamp: 'clamp-to-edge', mirror: 'mirror-repeat' } as const;

/** The copies of meshes, materials and textures on the device. */
export class Uploads {
  readonly #device: GPUDevice;
  readonly #pipelines: Pipelines;
  readonly #meshes = new Residents<Mesh, MeshCopy>(({ buffer }) => buffer.destroy());
  readonly #materials = new Residents<Style['lineage'], MaterialCopy>(({ buffer }) => buffer.destroy());
  readonly #textures = new Residents<MapImage | SkyMap, Target>(({ texture }) => texture.destroy());
  readonly #samplers = new Map<string, GPUSampler>();

  constructor(device: GPUDevice, pipelines: Pipelines) {
    this.#device = device;
    this.#pipelines = pipelines;
  }

  /** Frees what a frame does not use. */
  keepFor(frame: Frame): void {
    this.#meshes.keepOnly(frame.draws.map(({ mesh }) => mesh));
    this.#materials.keepOnly(frame.draws.map(({ style }) => style.lineage));
    this.#textures.keepOnly(imagesOf(frame));
  }

  mesh(mesh: Mesh): MeshCopy {
    const copy = this.#meshes.get(
      mesh,
      () => this.#createMesh(mesh),
      ({ version }) => version >= mesh.layoutVersion,
    );
    if (copy.version < mesh.version) {
      for (const name of ATTRIBUTES)
        if (mesh[name]) this.#device.queue.writeBuffer(copy.buffer, copy.offsets[name], mesh[name]);
      copy.version = mesh.version;
    }
    return copy;
  }

  material(look: Look, style: Style): GPUBindGroup {
    const known = this.#materials.peek(style.lineage);
    if (known?.style === style) return known.group;
    const slots = [...style.textures.keys()];
    const resources = [...style.textures].flatMap(([slot, texture]) => [
      this.#image(mapImage(look, style, slot)),
      this.sampler(texture.wrapU, texture.wrapV),
    ]);
    const maps = [...slots, ...resources];
    const create = (): MaterialCopy => {
      const buffer = createBuffer(this.#device, 'a material', style.uniforms.byteLength, BUFFER.uniform);
      const layout = this.#pipelines.layout(materialBindings(slots));
      return { buffer, maps, group: createGroup(this.#device, layout, [buffer, ...resources]) };
    };
    const copy = this.#materials.get(style.lineage, create, (old) => sameItems(old.maps, maps));
    this.#device.queue.writeBuffer(copy.buffer, 0, style.uniforms);
    copy.style = style;
    return copy.group;
  }

  sky(skyMap: SkyMap): GPUTextureView {
    return this.#textures.get(skyMap, () => withView(moreGpu.code.createSkyTexture(this.#device, skyMap))).view;
  }

  sampler(wrapU: Wrap, wrapV: Wrap): GPUSampler {
    const filters = { magFilter: 'linear', minFilter: 'linear', mipmapFilter: 'linear' } as const;
    const sampler =
      this.#samplers.get(wrapU + wrapV) ??
      this.#device.createSampler({
        ...filters,
        addressModeU: ADDRESS_MODES[wrapU],
        addressModeV: ADDRESS_MODES[wrapV],
      });
    this.#samplers.set(wrapU + wrapV, sampler);
    return sampler;
  }

  #createMesh(mesh: Mesh): MeshCopy {
    const device = this.#device;
    const offsets = {} as Record<Attribute, number>;
    let bytes = INDEX_OFFSET + mesh.indices.byteLength;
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
    device.queue.writeBuffer(buffer, INDEX_OFFSET, mesh.indices);
    const group = pulled ? createGroup(device, this.#pipelines.layout(MESH_BINDINGS), [buffer]) : undefined;
    return { buffer, offsets, group, version: 0 };
  }

  #image(image: MapImage): GPUTextureView {
    const create = (): GPUTexture => moreGpu.code.createMapTexture(this.#device, this.#pipelines, image);
    return this.#textures.get(image, () => withView(create())).view;
  }
}
