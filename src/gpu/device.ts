import { CatchlightError } from '../scene/index.ts';
import { BUFFER } from './usage.ts';

const RAISED_LIMITS = [
  'maxTextureDimension2D',
  'maxBufferSize',
  'maxStorageBufferBindingSize',
  'maxSampledTexturesPerShaderStage',
  'maxVertexBuffers',
] as const;

/** The shortest interval that browsers keep to. */
const POLL_MS = 4;

export function isHardware({ info }: GPUAdapter): boolean {
  return (
    !info.isFallbackAdapter &&
    !/swiftshader|llvmpipe|basic render/i.test(`${info.architecture} ${info.description} ${info.device}`)
  );
}

export function describe(adapter: GPUAdapter): string {
  const { vendor, architecture, device, description } = adapter.info;
  const name = device || description || `${vendor} ${architecture}`.trim();
  return `WebGPU, ${name || 'unnamed adapter'}${isHardware(adapter) ? '' : ' (software)'}`;
}

/** A device with the adapter's real limits, and not the least that WebGPU guarantees. */
export function requestDevice(adapter: GPUAdapter): Promise<GPUDevice> {
  const requiredLimits = Object.fromEntries(RAISED_LIMITS.map((name) => [name, adapter.limits[name]]));
  return adapter.requestDevice({ requiredLimits }).catch((cause) => {
    throw new CatchlightError('no-gpu', `the WebGPU adapter gave no device: ${cause.message}`, { cause });
  });
}

/**
 * Waits for word from the GPU. Firefox looks for finished work only every 100 ms, and whenever something is submitted,
 * so an empty submission now and then keeps it from capping a canvas at 10 frames a second.
 */
export function promptly<T>({ queue }: GPUDevice, report: Promise<T>): Promise<T> {
  const timer = setInterval(() => queue.submit([]), POLL_MS);
  return report.finally(() => clearInterval(timer));
}

function checkDeviceLimit(amount: number, limit: number, what: string): void {
  if (amount <= limit) return;
  throw new CatchlightError(
    'limit',
    `${what} is ${amount}, and this GPU's limit is ${limit}; the CPU backend takes more`,
  );
}

export function createBuffer(device: GPUDevice, label: string, bytes: number, usage: number): GPUBuffer {
  const { maxBufferSize, maxStorageBufferBindingSize } = device.limits;
  checkDeviceLimit(
    bytes,
    usage & BUFFER.storage ? maxStorageBufferBindingSize : maxBufferSize,
    `the size in bytes of ${label}`,
  );
  return device.createBuffer({ label, size: Math.max(bytes, 16), usage: usage | BUFFER.copyTo });
}

export type TextureOptions = Omit<GPUTextureDescriptor, 'size' | 'label'> & { size: number[] };

export function createTexture(device: GPUDevice, label: string, options: TextureOptions): GPUTexture {
  const [width, height] = options.size;
  checkDeviceLimit(Math.max(width, height), device.limits.maxTextureDimension2D, `the longer side of ${label}`);
  return device.createTexture({ label, ...options });
}

/** A texture with its view. */
export interface Target {
  readonly texture: GPUTexture;
  readonly view: GPUTextureView;
}

export function withView(texture: GPUTexture, dimension?: GPUTextureViewDimension): Target {
  return { texture, view: texture.createView({ dimension }) };
}

/** Buffers and textures that go by a name, and are replaced when they no longer fit. */
export class Scratch {
  readonly #device: GPUDevice;
  readonly #buffers = new Map<string, GPUBuffer>();
  readonly #textures = new Map<string, Target & { key: string }>();
  readonly #groups = new Map<string, { resources: readonly object[]; group: GPUBindGroup }>();

  constructor(device: GPUDevice) {
    this.#device = device;
  }

  buffer(name: string, bytes: number, usage: number): GPUBuffer {
    const known = this.#buffers.get(name);
    if (known && known.size >= bytes && known.size < bytes * 8 + 2 ** 16) return known;
    this.#buffers.delete(name);
    known?.destroy();
    const buffer = createBuffer(this.#device, name, bytes, usage);
    this.#buffers.set(name, buffer);
    return buffer;
  }

  /** The same, for one that is asked for in all sizes within a frame. */
  growingBuffer(name: string, bytes: number, usage: number): GPUBuffer {
    return this.buffer(name, Math.max(bytes, this.#buffers.get(name)?.size ?? 0), usage);
  }

  /** A buffer that holds `data`. */
  upload(name: string, data: Float32Array | Uint32Array, usage: number): GPUBuffer {
    // Rounding up spares a new buffer, and so new bundles, for every light that is added.
    const buffer = this.buffer(name, 2 ** Math.ceil(Math.log2(data.byteLength + 1)), usage);
    if (data.length > 0) this.#device.queue.writeBuffer(buffer, 0, data);
    return buffer;
  }

  texture(name: string, options: TextureOptions, dimension?: GPUTextureViewDimension): Target {
    const key = JSON.stringify(options);
    const known = this.#textures.get(name);
    if (known?.key === key) return known;
    this.#textures.delete(name);
    known?.texture.destroy();
    const target = { ...withView(createTexture(this.#device, name, options), dimension), key };
    this.#textures.set(name, target);
    return target;
  }

  /** The same bind group for as long as the layout and the resources are the same. */
  group(name: string, layout: GPUBindGroupLayout, resources: readonly Resource[]): GPUBindGroup {
    const all = [layout, ...resources];
    const known = this.#groups.get(name);
    if (known && sameItems(known.resources, all)) return known.group;
    const group = createGroup(this.#device, layout, resources);
    this.#groups.set(name, { resources: all, group });
    return group;
  }
}

export type Resource = GPUBuffer | GPUTextureView | GPUSampler;

export function createGroup(
  device: GPUDevice,
  layout: GPUBindGroupLayout,
  resources: readonly Resource[],
): GPUBindGroup {
  const entries = resources.map((resource, binding) => ({
    binding,
    resource: 'mapAsync' in resource ? { buffer: resource } : resource,
  }));
  return device.createBindGroup({ layout, entries });
}

export function sameItems(a: readonly unknown[], b: readonly unknown[]): boolean {
  return a.length === b.length && a.every((item, i) => item === b[i]);
}
