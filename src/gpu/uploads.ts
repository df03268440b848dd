import { Residents } from '../frame/backend.ts';
import type { Frame } from '../frame/frame.ts';
import { imagesOf, type MapImage, mapImage, mipSizes } from '../frame/images.ts';
import type { SkyMap } from '../frame/sky-map.ts';
import type { Style } from '../frame/styles.ts';
import type { Mesh, Wrap } from '../scene/index.ts';
import type { Look } from '../shading/shader.ts';
import { MESH_BINDINGS, materialBindings } from './bindings.ts';
import { createBuffer, createGroup, createTexture } from './device.ts';
import type { Pipelines } from './pipelines.ts';
import { MIPMAP_BINDINGS, mipmapRecipe } from './screen-passes.ts';
import { BUFFER, TEXTURE } from './usage.ts';
import { ATTRIBUTES, type Attribute } from './vertex-stage.ts';

/** One buffer: the word at which each attribute starts, the indices, and then the attributes. */
export interface MeshCopy {
  readonly buffer: GPUBuffer;
  readonly offsets: Readonly<Record<Attribute, number>>;
  /** For lines and points. */
  readonly group: GPUBindGroup | undefined;
  version: number;
}

export const INDEX_OFFSET = ATTRIBUTES.length * 4;
const TEXEL_BYTES = 4;
const ADDRESS_MODES = { repeat: 'repeat', clamp: 'clamp-to-edge', mirror: 'mirror-repeat' } as const;

/** The copies of meshes, materials and textures on the device. */
export class Uploads {
  readonly #device: GPUDevice;
  readonly #pipelines: Pipelines;
  readonly #meshes = new Residents<Mesh, MeshCopy>(({ buffer }) => buffer.destroy());
  readonly #materials = new Residents<Style, { buffer: GPUBuffer; group: GPUBindGroup }>(({ buffer }) =>
    buffer.destroy(),
  );
  readonly #textures = new Residents<MapImage | SkyMap, { texture: GPUTexture; view: GPUTextureView }>(({ texture }) =>
    texture.destroy(),
  );
  readonly #samplers = new Map<string, GPUSampler>();

  constructor(device: GPUDevice, pipelines: Pipelines) {
    this.#device = device;
    this.#pipelines = pipelines;
  }

  /** Frees what a frame does not use. */
  keepFor(frame: Frame): void {
    this.#meshes.keepOnly(frame.draws.map(({ mesh }) => mesh));
    this.#materials.keepOnly(frame.draws.map(({ style }) => style));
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
    return this.#materials.get(style, () => {
      const maps = [...style.textures].flatMap(([slot, texture]) => [
        this.#image(mapImage(look, slot, texture)),
        this.sampler(texture.wrapU, texture.wrapV),
      ]);
      const buffer = createBuffer(this.#device, 'a material', style.uniforms.byteLength, BUFFER.uniform);
      this.#device.queue.writeBuffer(buffer, 0, style.uniforms);
      const layout = this.#pipelines.layout(materialBindings(style.textures.keys()));
      return { buffer, group: createGroup(this.#device, layout, [buffer, ...maps]) };
    }).group;
  }

  sky(skyMap: SkyMap): GPUTextureView {
    return this.#textures.get(skyMap, () => {
      const size = [skyMap.width, skyMap.width / 2];
      const options = { size, mipLevelCount: skyMap.levels.length, usage: TEXTURE.sampled | TEXTURE.copyTo };
      const texture = createTexture(this.#device, 'the sky', { ...options, format: 'rgb9e5ufloat' });
      for (const [level, texels] of skyMap.levels.entries()) this.#writeLevel(texture, level, texels);
      return { texture, view: texture.createView() };
    }).view;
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
    return this.#textures.get(image, () => {
      const { picture, decoded } = image;
      const texture = createTexture(this.#device, 'a texture', {
        size: [picture.width, picture.height],
        format: decoded ? 'rgba8unorm-srgb' : 'rgba8unorm',
        mipLevelCount: mipSizes(picture).length,
        usage: TEXTURE.sampled | TEXTURE.copyTo | TEXTURE.attachment,
      });
      this.#writeLevel(texture, 0, picture.data);
      this.#buildMipmap(texture);
      return { texture, view: texture.createView() };
    }).view;
  }

  #writeLevel(texture: GPUTexture, mipLevel: number, texels: ArrayBufferView): void {
    const size = [texture.width >> mipLevel, texture.height >> mipLevel];
    this.#device.queue.writeTexture({ texture, mipLevel }, texels, { bytesPerRow: size[0] * TEXEL_BYTES }, size);
  }

  #buildMipmap(texture: GPUTexture): void {
    const device = this.#device;
    const encoder = device.createCommandEncoder();
    const level = (baseMipLevel: number): GPUTextureView => texture.createView({ baseMipLevel, mipLevelCount: 1 });
    for (let index = 1; index < texture.mipLevelCount; index++) {
      const pass = encoder.beginRenderPass({
        colorAttachments: [{ view: level(index), loadOp: 'clear', storeOp: 'store' }],
      });
      pass.setPipeline(this.#pipelines.get(`mipmap ${texture.format}`, () => mipmapRecipe(texture.format)));
      const finer = [level(index - 1), this.sampler('clamp', 'clamp')];
      pass.setBindGroup(0, createGroup(device, this.#pipelines.layout(MIPMAP_BINDINGS), finer));
      pass.draw(3);
      pass.end();
    }
    device.queue.submit([encoder.finish()]);
  }
}
