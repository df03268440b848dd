import { type Binding, declare } from './bindings.ts';

/** A pipeline whose WGSL has the entry points `vertex` and, unless it draws only depth, `fragment`. */
export interface Recipe {
  readonly groups: readonly (readonly Binding[])[];
  readonly code: string;
  readonly buffers?: GPUVertexBufferLayout[];
  readonly targets?: readonly GPUTextureFormat[];
  readonly blend?: GPUBlendState;
  readonly samples?: number;
  readonly depth?: Omit<GPUDepthStencilState, 'format'>;
  readonly primitive?: GPUPrimitiveState;
}

export const DEPTH_FORMAT = 'depth32float';

/** One triangle over the whole target. `turn` counts the instances. */
export const FULL_SCREEN = `
struct Screen { @builtin(position) pixel: vec4f, @location(0) @interpolate(flat) turn: u32 }
@vertex fn vertex(@builtin(vertex_index) corner: u32, @builtin(instance_index) turn: u32) -> Screen {
  return Screen(vec4f(f32(corner & 1) * 4 - 1, f32(corner >> 1) * 4 - 1, 0, 1), turn);
}`;

/** Compiles each pipeline once, when it is first needed. */
export class Pipelines {
  readonly #device: GPUDevice;
  readonly #layouts = new Map<string, GPUBindGroupLayout>();
  readonly #pipelines = new Map<string, GPURenderPipeline>();

  constructor(device: GPUDevice) {
    this.#device = device;
  }

  layout(bindings: readonly Binding[]): GPUBindGroupLayout {
    const key = bindings.map(({ wgsl }) => wgsl).join();
    const entries = (): GPUBindGroupLayoutEntry[] => bindings.map(({ entry }, binding) => ({ binding, ...entry }));
    const layout = this.#layouts.get(key) ?? this.#device.createBindGroupLayout({ entries: entries() });
    this.#layouts.set(key, layout);
    return layout;
  }

  get(key: string, recipe: () => Recipe): GPURenderPipeline {
    const pipeline = this.#pipelines.get(key) ?? this.#create(recipe());
    this.#pipelines.set(key, pipeline);
    return pipeline;
  }

  #create({ groups, code, buffers, targets, blend, samples, depth, primitive }: Recipe): GPURenderPipeline {
    const device = this.#device;
    const module = device.createShaderModule({ code: `${declare(groups)}\n${code}` });
    return device.createRenderPipeline({
      layout: device.createPipelineLayout({ bindGroupLayouts: groups.map((group) => this.layout(group)) }),
      vertex: { module, buffers },
      fragment: targets && { module, targets: targets.map((format) => ({ format, blend })) },
      depthStencil: depth && { format: DEPTH_FORMAT, ...depth },
      multisample: { count: samples },
      primitive,
    });
  }
}
