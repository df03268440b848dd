// A frame whose samples stay in linear light until the resolve: one that blends, is deferred or has no background.

import { backToFront } from '../frame/order.ts';
import { present, toneMap } from '../shading/color.ts';
import type { Look } from '../shading/shader.ts';
import { add, mul, xyz } from '../trace/index.ts';
import { WgslBody } from '../trace/wgsl.ts';
import { FRAME_BINDINGS } from './bindings.ts';
import type { Context, Loaded } from './context.ts';
import { drawDeferred, isDeferred } from './deferred.ts';
import { frameShader, parts } from './fetches.ts';
import { drawLayers, type Layers } from './layers.ts';
import { blends, depthAttachment, drawOpaque, type Output, resolve } from './passes.ts';
import type { Recipe } from './pipelines.ts';
import { resolveBindings, screenShader } from './screen-passes.ts';
import { colorStage, type SidedDraw, type Stage } from './stages.ts';

const FORMAT = 'rgba16float';
const OVER = { dstFactor: 'one-minus-src-alpha' } as const;
const BLENDING: Pick<Stage, 'blend' | 'depth'> = {
  blend: { color: OVER, alpha: OVER },
  // This is 'greater', except that it keeps the samples of a sliver whose depth an adapter has clamped to the background's.
  depth: { depthWriteEnabled: false, depthCompare: 'greater-equal', depthBias: -1 },
};

interface Plan {
  readonly depth: GPUTextureView;
  readonly output: Output;
  readonly deferred: boolean;
}

/** Gives the encoder that holds the last of the passes, which is `started` unless that had to be submitted. */
export async function drawInLinearLight(
  context: Context,
  loaded: Loaded,
  started: GPUCommandEncoder,
  { depth, output, deferred }: Plan,
): Promise<GPUCommandEncoder> {
  const { frame, samples } = loaded;
  const light = context.target(loaded, "the picture's light", FORMAT);
  if (deferred) drawDeferred(context, loaded, started, { light, depth });
  const loadOp = deferred ? 'load' : 'clear';
  const pass = started.beginRenderPass({
    colorAttachments: [{ view: light, loadOp, storeOp: 'store' }],
    depthStencilAttachment: depthAttachment(depth, loadOp),
  });
  drawOpaque(context, loaded, pass, FORMAT, deferred ? isDeferred : undefined);
  const blended = blendInOrder(context, loaded, pass);
  pass.end();

  const layers = blended ? undefined : await drawLayers(context, loaded, started, depth);
  const encoder = layers ? context.device.createCommandEncoder() : started;
  const { format, premultiplied } = output;
  const key = `resolve${format}${samples}${premultiplied}${blended}${frame.lookKey}`;
  const pipeline = context.pipelines.get(key, () => resolveRecipe(frame.look, format, samples, premultiplied, layers));
  resolve(context, loaded, encoder, { pipeline, light, output, layers: layers?.group });
  return encoder;
}

/** Blends the see-through surfaces as whole objects, where that is exact. False where it would not be. */
function blendInOrder(context: Context, loaded: Loaded, pass: GPURenderPassEncoder): boolean {
  const { frame, samples } = loaded;
  const order = backToFront(frame, frame.draws.filter(blends));
  if (!order) return false;
  const stage = { ...colorStage(FORMAT, samples), ...BLENDING, key: `over${samples}` };
  const sides = (draw: SidedDraw): SidedDraw[] =>
    draw.style.features.doubleSided
      ? [
          { ...draw, culls: 'front' },
          { ...draw, culls: 'back' },
        ]
      : [draw];
  const version = order.map(({ first }) => first).join();
  pass.executeBundles([
    context.bundles.get(loaded, { name: 'over', stage, choose: () => order.flatMap(sides), version }),
  ]);
  return true;
}

/** Blends, tone-maps each sample, averages them and encodes. A canvas takes premultiplied alpha. */
function resolveRecipe(
  look: Look,
  format: GPUTextureFormat,
  samples: number,
  premultiplied: boolean,
  blending?: Layers,
): Recipe {
  const body = new WgslBody();
  const loads = [0, 1, 2, 3].map((sample) => (sample < samples ? `textureLoad(light, pixel, ${sample})` : 'vec4f()'));
  body.line('let pixel = vec2u(in.pixel.xy);');
  body.line(`let colors = ${blending ? 'blendLayers(pixel, ' : '('}mat4x4f(${loads}));`);
  const mapped = Array.from({ length: samples }, (_, sample) => toneMap(look, parts(`colors[${sample}]`, 4)));
  const total = mapped.reduce((sum, next) => add(sum, next));
  const color = present(look, frameShader(look).frame, mul(total, 1 / samples));
  return {
    groups: [FRAME_BINDINGS, resolveBindings(samples), blending?.bindings ?? []],
    code: screenShader(body, premultiplied ? [...mul(xyz(color), color[3]), color[3]] : color, blending?.code),
    targets: [format],
  };
}
