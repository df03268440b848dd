// From a pass's samples to its output.
import type { RasterPass } from '../frame/passes.ts';
import { each, mul, sum, type Vec4, when, xyz } from '../language/index.ts';
import { wgsl } from '../language/wgsl.ts';
import { decodeSrgb, encodeSrgb, present, toneMap } from '../shading/color.ts';
import { composite } from '../shading/transparency.ts';
import { type Binding, FRAME_BINDINGS, loadedTexture } from './bindings.ts';
import type { Bound, Context, Encode } from './context.ts';
import { frameShader, parts } from './fetches.ts';
import { FRAGMENT_STRUCT, fragmentList, LIST_BINDINGS } from './fragment-lists.ts';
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
const loadSample = (sample: number): ReturnType<typeof wgsl> =>
  wgsl('opaque', `textureLoad(source, vec2u(in.pixel.xy), ${sample})`);

function describe(output: Output, samples: number, color: Vec4, hasLists = false): PipelineDescriptor {
  return {
    groups: [FRAME_BINDINGS, sourceBindings(samples), ...(hasLists ? [LIST_BINDINGS] : [])],
    code: fullScreenShader(
      output.premultiplied ? [...mul(xyz(color), color[3]), color[3]] : color,
      hasLists ? FRAGMENT_STRUCT : '',
    ),
    targets: [output.format],
  };
}

interface Resolve {
  readonly key: string;
  readonly source: GPUTextureView;
  readonly samples: number;
  readonly lists?: GPUBindGroup;
  color(): Vec4;
}

async function prepare(
  { pipelines, scratch }: Context,
  { frameGroup }: Bound,
  output: Output,
  resolve: Resolve,
): Promise<Encode> {
  const { key, source, samples, lists, color } = resolve;
  const fullKey = `${key} ${[samples, output.format, output.premultiplied, !!lists]}`;
  const pipeline = await pipelines.render(fullKey, () => describe(output, samples, color(), !!lists));
  return (encoder) => {
    const group = scratch.group('resolve', pipelines.layout(sourceBindings(samples)), [source]);
    fillTarget(encoder, output.view(), pipeline, lists ? [frameGroup, group, lists] : [frameGroup, group]);
  };
}

/** Composites the see-through fragments over samples of linear light, tone-maps each sample, and averages them. */
export function prepareResolve(
  context: Context,
  bound: Bound,
  { features, presents, key }: RasterPass,
  { source, lists, output }: Pick<Resolve, 'source' | 'lists'> & { output: Output },
): Promise<Encode> {
  const { samples } = bound;
  const color = (): Vec4 => {
    const opaque = Array.from({ length: samples }, (_, sample) => parts(loadSample(sample), 4));
    const head = wgsl('index', 'i32(heads[1 + u32(in.pixel.y) * textureDimensions(source).x + u32(in.pixel.x)])');
    const blended = lists ? composite(fragmentList(head, samples), opaque) : opaque;
    const average = mul(sum(blended.map((sample) => toneMap(features, sample))), 1 / samples);
    return presents ? present(features, frameShader(features).frame.background, average) : average;
  };
  return prepare(context, bound, output, { key: `resolve${key}`, source, samples, lists, color });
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
  return prepare(context, bound, output, { key: 'average', source, samples: 4, color });
}

/** Copies a finished image. */
export function prepareCopy(context: Context, bound: Bound, source: GPUTextureView, output: Output): Promise<Encode> {
  return prepare(context, bound, output, { key: 'copy', source, samples: 1, color: () => parts(loadSample(0), 4) });
}
