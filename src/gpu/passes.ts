// One frame on the GPU: the shadow maps, the opaque surfaces, the see-through ones, and the resolve.

import type { Draw } from '../frame/draws.ts';
import { present } from '../shading/color.ts';
import { FRAME } from '../shading/layouts.ts';
import type { Context, Loaded } from './context.ts';
import { moreGpu } from './optional.ts';
import { DEPTH_FORMAT } from './pipelines.ts';
import { averageRecipe, type Blending, resolveBindings, resolveRecipe, skyRecipe } from './screen-passes.ts';
import { colorStage } from './stages.ts';

/** Where the picture goes. */
export interface Output {
  readonly format: GPUTextureFormat;
  readonly premultiplied: boolean;
  /** Called after the last wait, since a canvas's texture lasts for one task. */
  texture(): GPUTexture;
}

/** Blending, with what it is bound to. */
export interface Layers extends Blending {
  readonly group: GPUBindGroup;
}

const LIGHT_FORMAT = 'rgba16float';

export const blends = ({ style }: Draw): boolean => style.features.alpha === 'blend';

export function depthAttachment(view: GPUTextureView, depthLoadOp: GPULoadOp): GPURenderPassDepthStencilAttachment {
  return { view, depthLoadOp, depthClearValue: 0, depthStoreOp: 'store' };
}

/** Gives the encoder that holds the last of the frame's passes. */
export async function encodeFrame(context: Context, loaded: Loaded, output: Output): Promise<GPUCommandEncoder> {
  const { frame } = loaded;
  const { look } = frame;
  const deferred = frame.pipeline === 'deferred' && look.view === 'lit' ? await import('./deferred.ts') : undefined;
  const layered = frame.draws.some(blends) ? await import('./layers.ts') : undefined;
  let encoder = context.device.createCommandEncoder();
  const depth = context.target(loaded, 'the picture', DEPTH_FORMAT);
  if (frame.shadows.count > 0) moreGpu.code.drawShadowMaps(context, loaded, encoder);
  if (look.view === 'data' || !(deferred || layered || look.transparent)) {
    drawStraight(context, loaded, encoder, depth, output);
    return encoder;
  }

  const light = context.target(loaded, "the picture's light", LIGHT_FORMAT);
  deferred?.drawDeferred(context, loaded, encoder, { light, depth });
  const loadOp = deferred ? 'load' : 'clear';
  const pass = encoder.beginRenderPass({
    colorAttachments: [{ view: light, loadOp, storeOp: 'store' }],
    depthStencilAttachment: depthAttachment(depth, loadOp),
  });
  drawOpaque(context, loaded, pass, LIGHT_FORMAT, deferred?.isDeferred);
  let layers: Layers | undefined;
  if (layered) {
    layers = await layered.drawLayers(context, loaded, encoder, depth);
    encoder = context.device.createCommandEncoder();
  }
  const { format, premultiplied } = output;
  const key = `resolve${format}${loaded.samples}${premultiplied}${!!layers}${frame.lookKey}`;
  const pipeline = context.pipelines.get(key, () => resolveRecipe(look, format, loaded.samples, premultiplied, layers));
  resolve(context, loaded, encoder, { pipeline, light, output, layers });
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
  const background = present(
    look,
    FRAME.read((offset) => uniforms[offset]),
    [0, 0, 0, 0],
  ) as readonly number[];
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
  if (!light || resolveTarget) return;
  resolve(context, loaded, encoder, {
    pipeline: context.pipelines.get(`average${format}`, () => averageRecipe(format)),
    light,
    output,
  });
}

/** Draws what does not blend and has not been drawn, and then the sky. Ends the pass. */
function drawOpaque(
  context: Context,
  loaded: Loaded,
  pass: GPURenderPassEncoder,
  format: GPUTextureFormat,
  drawn?: (draw: Draw) => boolean,
): void {
  const { frame, samples } = loaded;
  pass.executeBundles([
    context.bundle('opaque', loaded, colorStage(format, samples), (draw) => !blends(draw) && !drawn?.(draw)),
  ]);
  if (frame.showsSky) {
    pass.setPipeline(
      context.pipelines.get(`sky${format}${samples}${frame.lookKey}`, () => skyRecipe(frame.look, format, samples)),
    );
    pass.setBindGroup(0, loaded.frameGroup);
    pass.draw(3);
  }
  pass.end();
}

interface Resolve {
  readonly pipeline: GPURenderPipeline;
  readonly light: GPUTextureView;
  readonly output: Output;
  readonly layers?: Layers;
}

function resolve(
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
  if (layers) pass.setBindGroup(2, layers.group);
  pass.draw(3);
  pass.end();
}
