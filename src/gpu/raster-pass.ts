// One raster pass on the GPU: the opaque surfaces and the sky, then the see-through surfaces, then the resolve.
import { blends } from '../frame/draws.ts';
import type { RasterPass } from '../frame/passes.ts';
import { min, type Vec4 } from '../language/index.ts';
import { BRIGHTEST, present, toneMap } from '../shading/color.ts';
import { FRAME } from '../shading/layouts.ts';
import type { FrameShader } from '../shading/shader.ts';
import { skyBackground } from '../shading/sky.ts';
import { FRAME_BINDINGS } from './bindings.ts';
import type { Bound, Context, Encode } from './context.ts';
import { isDeferred, prepareDeferred } from './deferred.ts';
import { frameShader, parts } from './fetches.ts';
import { prepareFragmentLists } from './fragment-lists.ts';
import { depthAttachment, drawFullScreen, fullScreenShader } from './full-screen.ts';
import { type MeshPass, shadeForward } from './mesh-pass.ts';
import { DEPTH_FORMAT, type PipelineDescriptor } from './pipelines.ts';
import type { Recording } from './recorder.ts';
import { type Output, prepareAverage, prepareResolve } from './resolve.ts';

const LIGHT_FORMAT = 'rgba16float';

export function prepareRasterPass(context: Context, bound: Bound, pass: RasterPass, output: Output): Promise<Encode> {
  const { pipeline, draws } = bound.frame;
  const { view, transparent } = pass.features;
  const depth = context.target(bound, "the picture's depth", DEPTH_FORMAT);
  const deferred = pipeline === 'deferred' && view === 'lit';
  const hasLists = draws.some(blends);
  const finishesAtOnce = pass.output.format === 'rgba8unorm' && !deferred && !transparent && !hasLists;
  if (view === 'data' || finishesAtOnce) return prepareDirect(context, bound, pass, { depth, output });
  return prepareInLinearLight(context, bound, pass, { depth, output, deferred, hasLists });
}

interface Targets {
  readonly depth: GPUTextureView;
  readonly output: Output;
}

/** Where nothing blends, each fragment is finished as it is drawn, and its samples take 8 bits. */
async function prepareDirect(
  context: Context,
  bound: Bound,
  pass: RasterPass,
  { depth, output }: Targets,
): Promise<Encode> {
  const { features } = pass;
  const samples = bound.samples > 1 ? context.target(bound, "the picture's samples", output.format) : undefined;
  const [draw, average] = await Promise.all([
    prepareOpaque(context, bound, pass, output.format, false),
    samples && features.encodes ? prepareAverage(context, bound, samples, output) : undefined,
  ]);
  const [red, green, blue] = bound.frame.uniforms.subarray(FRAME.at.background);
  const clearValue = pass.presents
    ? ([...present(features, [red, green, blue], [0, 0, 0, 0])] as number[])
    : [0, 0, 0, 0];
  return (encoder) => {
    const resolveTarget = samples && !average ? output.view() : undefined;
    const storeOp = resolveTarget ? 'discard' : 'store';
    const target = encoder.beginRenderPass({
      colorAttachments: [{ view: samples ?? output.view(), resolveTarget, loadOp: 'clear', clearValue, storeOp }],
      depthStencilAttachment: { ...depthAttachment(depth, 'clear'), depthStoreOp: 'discard' },
    });
    draw(target);
    target.end();
    average?.(encoder);
  };
}

/** Otherwise the samples stay in linear light until the resolve. */
async function prepareInLinearLight(
  context: Context,
  bound: Bound,
  pass: RasterPass,
  { depth, output, deferred, hasLists }: Targets & Record<'deferred' | 'hasLists', boolean>,
): Promise<Encode> {
  const light = context.target(bound, "the picture's light", LIGHT_FORMAT);
  const [drawDeferred, drawForward, lists] = await Promise.all([
    deferred ? prepareDeferred(context, bound, pass, { light, depth }) : undefined,
    prepareOpaque(context, bound, pass, LIGHT_FORMAT, deferred),
    hasLists ? prepareFragmentLists(context, bound, pass, depth) : undefined,
  ]);
  const resolve = await prepareResolve(context, bound, pass, { source: light, lists: lists?.group, output });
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

/** What a colour target holds: the data view's numbers, linear light, or the finished colour. */
function forTarget({ pass, frame }: FrameShader, format: GPUTextureFormat, color: Vec4): Vec4 {
  if (pass.view === 'data') return color;
  return format === LIGHT_FORMAT ? min(color, BRIGHTEST) : present(pass, frame.background, toneMap(pass, color));
}

/** Draws what does not blend and is not deferred, and then the sky. */
async function prepareOpaque(
  { recorder, pipelines }: Context,
  bound: Bound,
  pass: RasterPass,
  format: GPUTextureFormat,
  deferred: boolean,
): Promise<Recording> {
  const { samples, frameGroup } = bound;
  const key = `${format}${samples}${pass.key}`;
  const forward: MeshPass = {
    key: `forward${deferred}${key}`,
    features: pass.features,
    targets: [format],
    samples,
    takes: (features) => features.alpha !== 'blend' && !(deferred && isDeferred(features)),
    shade: (body, shader, surface) => [body.vector(forTarget(shader, format, shadeForward(shader, surface)))],
  };
  const [drawMeshes, sky] = await Promise.all([
    recorder.get(`forward to ${pass.output.name}`, forward, bound),
    pass.showsSky ? pipelines.render(`sky${key}`, () => skyPipeline(pass, format, samples)) : undefined,
  ]);
  return (target) => {
    drawMeshes(target);
    if (sky) drawFullScreen(target, sky, [frameGroup]);
  };
}

/** It lies at depth 0, and so shows only where nothing has been drawn. */
function skyPipeline({ features }: RasterPass, format: GPUTextureFormat, samples: number): PipelineDescriptor {
  const shader = frameShader(features);
  const color = forTarget(shader, format, skyBackground(shader, parts('in.pixel', 2)));
  const depth = { depthWriteEnabled: false, depthCompare: 'equal' } as const;
  return { groups: [FRAME_BINDINGS], code: fullScreenShader(color), targets: [format], samples, depth };
}
