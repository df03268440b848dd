// One raster pass on the GPU: the opaque surfaces and the sky, then the see-through surfaces, then the resolve.
import { blends } from '../frame/draws.ts';
import type { RasterPass } from '../frame/passes.ts';
import { present } from '../shading/color.ts';
import { FRAME } from '../shading/layouts.ts';
import { writesNumbers } from '../shading/shader.ts';
import type { Bound, Context, Encode } from './context.ts';
import { depthAttachment } from './full-screen.ts';
import { prepareOpaque, type Targets } from './opaque.ts';
import { DEPTH_FORMAT } from './pipelines.ts';
import { type Output, prepareAverage } from './resolve.ts';

export async function prepareRasterPass(
  context: Context,
  bound: Bound,
  pass: RasterPass,
  output: Output,
): Promise<Encode> {
  const { pipeline, draws } = bound.frame;
  const { view, transparent, camera } = pass.features;
  const depth = context.target(bound, "the picture's depth", DEPTH_FORMAT);
  const deferred = pipeline === 'deferred' && view === 'lit' && !camera;
  const hasLists = draws.some((draw) => draw[pass.takes] && blends(draw));
  const finishesAtOnce = pass.output.format === 'rgba8unorm' && !deferred && !transparent && !hasLists;
  if (writesNumbers(pass.features) || finishesAtOnce) return prepareDirect(context, bound, pass, { depth, output });
  const { prepareInLinearLight } = await import('./linear-light.ts');
  return prepareInLinearLight(context, bound, pass, { depth, output, deferred, hasLists });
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
    prepareOpaque(context, bound, pass, output.format),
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
