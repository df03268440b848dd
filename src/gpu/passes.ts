// One frame on the GPU: the shadow maps, the opaque surfaces, the see-through ones, and the resolve.

import type { Draw } from '../frame/draws.ts';
import { present } from '../shading/color.ts';
import { FRAME } from '../shading/layouts.ts';
import type { Context, Loaded } from './context.ts';
import { moreGpu } from './optional.ts';
import { DEPTH_FORMAT } from './pipelines.ts';
import { averageRecipe, resolveBindings, skyRecipe } from './screen-passes.ts';
import { colorStage } from './stages.ts';

/** Where the picture goes. */
export interface Output {
  readonly format: GPUTextureFormat;
  readonly premultiplied: boolean;
  /** Called after the last wait, since a canvas's texture lasts for one task. */
  texture(): GPUTexture;
}

export const blends = ({ style }: Draw): boolean => style.features.alpha === 'blend';

export function depthAttachment(view: GPUTextureView, depthLoadOp: GPULoadOp): GPURenderPassDepthStencilAttachment {
  return { view, depthLoadOp, depthClearValue: 0, depthStoreOp: 'store' };
}

/** Gives the encoder that holds the last of the frame's passes. */
export async function encodeFrame(context: Context, loaded: Loaded, output: Output): Promise<GPUCommandEncoder> {
  const { look, pipeline, draws, shadows } = loaded.frame;
  const encoder = context.device.createCommandEncoder();
  const depth = context.target(loaded, 'the picture', DEPTH_FORMAT);
  if (shadows.count > 0) moreGpu.code.drawShadowMaps(context, loaded, encoder);
  const deferred = pipeline === 'deferred' && look.view === 'lit';
  if (look.view !== 'data' && (deferred || look.transparent || draws.some(blends))) {
    const { drawInLinearLight } = await import('./linear-light.ts');
    return drawInLinearLight(context, loaded, encoder, { depth, output, deferred });
  }
  drawStraight(context, loaded, encoder, depth, output);
  return encoder;
}

/** Where nothing blends, each fragment is finished as it is drawn, and its samples take 8 bits. */
function drawStraight(
  context: Context,
  loaded: Loaded,
  encoder: GPUCommandEncoder,
  depth: GPUTextureView,
  output: Output,
): void {
  const { look, uniforms } = loaded.frame;
  const { format } = output;
  const [red, green, blue] = uniforms.subarray(FRAME.at.background);
  const background = present(look, { background: [red, green, blue] }, [0, 0, 0, 0]) as readonly number[];
  const light = loaded.samples > 1 ? context.target(loaded, "the picture's light", format) : undefined;
  const resolveTarget = light && !look.encodes ? output.texture().createView() : undefined;
  const pass = encoder.beginRenderPass({
    colorAttachments: [
      {
        view: light ?? output.texture().createView(),
        resolveTarget,
        loadOp: 'clear',
        clearValue: look.view === 'data' ? [0, 0, 0, 0] : [...background],
        storeOp: resolveTarget ? 'discard' : 'store',
      },
    ],
    depthStencilAttachment: { ...depthAttachment(depth, 'clear'), depthStoreOp: 'discard' },
  });
  drawOpaque(context, loaded, pass, format);
  pass.end();
  if (!light || resolveTarget) return;
  resolve(context, loaded, encoder, {
    pipeline: context.pipelines.get(`average${format}`, () => averageRecipe(format)),
    light,
    output,
  });
}

/** Draws what does not blend and has not been drawn, and then the sky. */
export function drawOpaque(
  context: Context,
  loaded: Loaded,
  pass: GPURenderPassEncoder,
  format: GPUTextureFormat,
  drawn?: (draw: Draw) => boolean,
): void {
  const { frame, samples } = loaded;
  const choose = (draws: readonly Draw[]): Draw[] => draws.filter((draw) => !blends(draw) && !drawn?.(draw));
  pass.executeBundles([context.bundles.get(loaded, { name: 'opaque', stage: colorStage(format, samples), choose })]);
  if (frame.showsSky) {
    pass.setPipeline(
      context.pipelines.get(`sky${format}${samples}${frame.lookKey}`, () => skyRecipe(frame.look, format, samples)),
    );
    pass.setBindGroup(0, loaded.frameGroup);
    pass.draw(3);
  }
}

interface Resolve {
  readonly pipeline: GPURenderPipeline;
  readonly light: GPUTextureView;
  readonly output: Output;
  /** What the pipeline blends. */
  readonly layers?: GPUBindGroup;
}

export function resolve(
  { pipelines, scratch }: Context,
  loaded: Loaded,
  encoder: GPUCommandEncoder,
  { pipeline, light, output, layers }: Resolve,
): void {
  const pass = encoder.beginRenderPass({
    colorAttachments: [{ view: output.texture().createView(), loadOp: 'clear', storeOp: 'store' }],
  });
  pass.setPipeline(pipeline);
  pass.setBindGroup(0, loaded.frameGroup);
  pass.setBindGroup(1, scratch.group('resolve', pipelines.layout(resolveBindings(loaded.samples)), [light]));
  if (layers) pass.setBindGroup(2, layers);
  pass.draw(3);
  pass.end();
}
