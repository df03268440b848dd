// A raster pass whose samples stay in linear light until the resolve, as blending and deferred shading need.
import type { RasterPass } from '../frame/passes.ts';
import { mul, sum, type Vec4 } from '../language/index.ts';
import { wgsl } from '../language/wgsl.ts';
import { present, toneMap } from '../shading/color.ts';
import { composite } from '../shading/transparency.ts';
import type { Bound, Context, Encode } from './context.ts';
import { isDeferred, prepareDeferred } from './deferred.ts';
import { frameShader, parts } from './fetches.ts';
import { FRAGMENT_STRUCT, fragmentList, LIST_BINDINGS, prepareFragmentLists } from './fragment-lists.ts';
import { depthAttachment } from './full-screen.ts';
import { LIGHT_FORMAT, prepareOpaque, type Targets } from './opaque.ts';
import { type Lists, loadSample, type Output, prepareResolve } from './resolve.ts';

export async function prepareInLinearLight(
  context: Context,
  bound: Bound,
  pass: RasterPass,
  { depth, output, deferred, hasLists }: Targets & Record<'deferred' | 'hasLists', boolean>,
): Promise<Encode> {
  const light = context.target(bound, "the picture's light", LIGHT_FORMAT);
  const [drawDeferred, drawForward, lists] = await Promise.all([
    deferred ? prepareDeferred(context, bound, pass, { light, depth }) : undefined,
    prepareOpaque(context, bound, pass, LIGHT_FORMAT, deferred ? isDeferred : undefined),
    hasLists ? prepareFragmentLists(context, bound, pass, depth) : undefined,
  ]);
  const resolve = await prepareComposite(context, bound, pass, {
    source: light,
    lists: lists && { group: lists.group, bindings: LIST_BINDINGS, declarations: FRAGMENT_STRUCT },
    output,
  });
  return (encoder) => {
    drawDeferred?.(encoder);
    const loadOp = deferred ? 'load' : 'clear';
    const target = encoder.beginRenderPass({
      colorAttachments: [{ view: light, loadOp, storeOp: 'store' }],
      depthStencilAttachment: depthAttachment(depth, loadOp),
    });
    drawForward(target);
    target.end();
    lists?.encode(encoder);
    resolve(encoder);
  };
}

/** Composites the see-through fragments over samples of linear light, tone-maps each sample, and averages them. */
function prepareComposite(
  context: Context,
  bound: Bound,
  { features, presents, key }: RasterPass,
  { source, lists, output }: { source: GPUTextureView; lists?: Lists; output: Output },
): Promise<Encode> {
  const { samples } = bound;
  const color = (): Vec4 => {
    const opaque = Array.from({ length: samples }, (_, sample) => parts(loadSample(sample), 4));
    const head = wgsl('index', 'i32(heads[1 + u32(in.pixel.y) * textureDimensions(source).x + u32(in.pixel.x)])');
    const blended = lists ? composite(fragmentList(head, samples), opaque) : opaque;
    const average = mul(sum(blended.map((sample) => toneMap(features, sample))), 1 / samples);
    return presents ? present(features, frameShader(features).frame.background, average) : average;
  };
  return prepareResolve(context, bound, output, { key: `resolve${key}`, source, samples, lists, color });
}
