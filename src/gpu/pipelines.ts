import { CatchlightError } from '../scene/index.ts';
import { type Binding, declare } from './bindings.ts';

interface Program {
  /** The bind groups, in order. None is empty. */
  readonly groups: readonly (readonly Binding[])[];
  readonly code: string;
}

/** A pipeline whose WGSL has the entry points `vertex` and, unless it has no `targets`, `fragment`. */
export interface PipelineDescriptor extends Program {
  readonly buffers?: GPUVertexBufferLayout[];
  readonly targets?: readonly GPUTextureFormat[];
  readonly samples?: number;
  readonly depth?: Omit<GPUDepthStencilState, 'format'>;
  readonly primitive?: GPUPrimitiveState;
}

export const DEPTH_FORMAT = 'depth32float';

/** Past this many, the pipelines that were asked for longest ago are forgotten. Recorded draws keep their own alive. */
export const MOST_PIPELINES = 256;

/** A map that forgets the least recently used. */
class LruCache<Value> {
  readonly #entries = new Map<string, Value>();

  get(key: string, make: () => Value): Value {
    const value = this.#entries.get(key) ?? make();
    this.#entries.delete(key);
    this.#entries.set(key, value);
    if (this.#entries.size > MOST_PIPELINES) this.#entries.delete(this.#entries.keys().next().value as string);
    return value;
  }
}

/** Compiles pipelines in the background. A key spares generating the WGSL, and equal descriptors share one pipeline. */
export class PipelineCache {
  readonly #device: GPUDevice;
  readonly #layouts = new Map<string, GPUBindGroupLayout>();
  readonly #byKey = new LruCache<Promise<unknown>>();
  readonly #byDescriptor = new LruCache<Promise<unknown>>();

  constructor(device: GPUDevice) {
    this.#device = device;
  }

  layout(bindings: readonly Binding[]): GPUBindGroupLayout {
    const key = bindings.map(({ wgsl, entry }) => wgsl + entry.visibility).join();
    const entries = (): GPUBindGroupLayoutEntry[] => bindings.map(({ entry }, binding) => ({ binding, ...entry }));
    const layout = this.#layouts.get(key) ?? this.#device.createBindGroupLayout({ entries: entries() });
    this.#layouts.set(key, layout);
    return layout;
  }

  render(key: string, describe: () => PipelineDescriptor): Promise<GPURenderPipeline> {
    return this.#get(key, describe, ({ buffers, targets, samples, depth, primitive }, module, layout) =>
      this.#device.createRenderPipelineAsync({
        layout,
        vertex: { module, buffers },
        fragment: targets && { module, targets: targets.map((format) => ({ format })) },
        depthStencil: depth && { format: DEPTH_FORMAT, ...depth },
        multisample: { count: samples },
        primitive,
      }),
    );
  }

  compute(key: string, describe: () => Program): Promise<GPUComputePipeline> {
    return this.#get(key, describe, (_, module, layout) =>
      this.#device.createComputePipelineAsync({ layout, compute: { module } }),
    );
  }

  #get<Descriptor extends Program, Pipeline>(
    key: string,
    describe: () => Descriptor,
    create: (descriptor: Descriptor, module: GPUShaderModule, layout: GPUPipelineLayout) => Promise<Pipeline>,
  ): Promise<Pipeline> {
    const compile = (descriptor: Descriptor): Promise<Pipeline> => {
      const { groups, code } = descriptor;
      const module = this.#device.createShaderModule({ code: `${declare(groups)}\n${code}` });
      const layout = this.#device.createPipelineLayout({ bindGroupLayouts: groups.map((group) => this.layout(group)) });
      return create(descriptor, module, layout).catch(refuse);
    };
    return this.#byKey.get(key, () => {
      const descriptor = describe();
      const pipeline = this.#byDescriptor.get(JSON.stringify(descriptor), () => compile(descriptor));
      // A frame that fails for another reason never waits for it.
      pipeline.catch(() => {});
      return pipeline;
    }) as Promise<Pipeline>;
  }
}

function refuse(cause: Error): never {
  throw new CatchlightError('unsupported', `WebGPU refused a pipeline: ${cause.message}`, { cause });
}
