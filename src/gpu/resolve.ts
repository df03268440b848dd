// From a pass's samples to its output.
import { each, mul, sum, type Vec4, when, xyz } from '../language/index.ts';
import { wgsl } from '../language/wgsl.ts';
import { decodeSrgb, encodeSrgb } from '../shading/color.ts';
import { type Binding, FRAME_BINDINGS, loadedTexture } from './bindings.ts';
import type { Bound, Context, Encode } from './context.ts';
import { parts } from './fetches.ts';
import { fillTarget, fullScreenShader } from './full-screen.ts';
import type { PipelineDescriptor } from './pipelines.ts';

/** Where a pass's pixels go: an image, or a canvas. */
export interface Output {
  readonly format: GPUTextureFormat;
  /** Whether it wants finished colours times their alpha. */
  readonly premultiplied: boolean;
  /** Called while commands are encoded, since a canvas's texture lasts for one task. */
  view(): GPUTextureView;
}

const sourceBindings = (samples: number): Binding[] => [loadedTexture('source', 'f32', samples > 1)];
export const loadSample = (sample: number): ReturnType<typeof wgsl> =>
  wgsl('opaque', `textureLoad(source, vec2u(in.pixel.xy), ${sample})`);

/** The see-through fragments, as a shader binds them. */
export interface Lists {
  readonly group: GPUBindGroup;
  readonly bindings: readonly Binding[];
  readonly declarations: string;
}

function describe(output: Output, samples: number, color: Vec4, lists?: Lists): PipelineDescriptor {
  return {
    groups: [FRAME_BINDINGS, sourceBindings(samples), ...(lists ? [lists.bindings] : [])],
    code: fullScreenShader(
      output.premultiplied ? [...mul(xyz(color), color[3]), color[3]] : color,
      lists?.declarations,
    ),
    targets: [output.format],
  };
}

interface Resolve {
  readonly key: string;
  readonly source: GPUTextureView;
  readonly samples: number;
  readonly lists?: Lists;
  color(): Vec4;
}

export async function prepareResolve(
  { pipelines, scratch }: Context,
  { frameGroup }: Bound,
  output: Output,
  resolve: Resolve,
): Promise<Encode> {
  const { key, source, samples, lists, color } = resolve;
  const fullKey = `${key} ${[samples, output.format, output.premultiplied, !!lists]}`;
  const pipeline = await pipelines.render(fullKey, () => describe(output, samples, color(), lists));
  return (encoder) => {
    const group = scratch.group('resolve', pipelines.layout(sourceBindings(samples)), [source]);
    fillTarget(encoder, output.view(), pipeline, lists ? [frameGroup, group, lists.group] : [frameGroup, group]);
  };
}

/** Averages four finished samples in linear light. Hardware would average them encoded, which darkens edges. */
export function prepareAverage(
  context: Context,
  bound: Bound,
  source: GPUTextureView,
  output: Output,
): Promise<Encode> {
  const color = (): Vec4 => {
    const samples = [0, 1, 2, 3].map(loadSample);
    const onEdge = wgsl(
      'mask',
      'any(($0 != $1) | ($0 != $2) | ($0 != $3))',
      ...samples.map((sample) => ['opaque', sample] as const),
    );
    const average = when(onEdge, parts(samples[0], 3), () =>
      each(mul(sum(samples.map((sample) => each(parts(sample, 3), decodeSrgb))), 0.25), encodeSrgb),
    );
    return [...average, 1];
  };
  return prepareResolve(context, bound, output, { key: 'average', source, samples: 4, color });
}

/** Copies a finished image. */
export function prepareCopy(context: Context, bound: Bound, source: GPUTextureView, output: Output): Promise<Encode> {
  return prepareResolve(context, bound, output, {
    key: 'copy',
    source,
    samples: 1,
    color: () => parts(loadSample(0), 4),
  });
}
