// The forward shading of opaque surfaces, and the sky behind them.
import type { RasterPass } from '../frame/passes.ts';
import { min, type Vec4 } from '../language/index.ts';
import { BRIGHTEST, present, toneMap } from '../shading/color.ts';
import type { FrameShader, MaterialFeatures } from '../shading/shader.ts';
import { writesNumbers } from '../shading/shader.ts';
import { skyBackground } from '../shading/sky.ts';
import { FRAME_BINDINGS } from './bindings.ts';
import type { Bound, Context } from './context.ts';
import { frameShader, parts } from './fetches.ts';
import { drawFullScreen, fullScreenShader } from './full-screen.ts';
import { type MeshPass, shadeForward } from './mesh-pass.ts';
import type { PipelineDescriptor } from './pipelines.ts';
import type { Recording } from './recorder.ts';
import type { Output } from './resolve.ts';

export const LIGHT_FORMAT = 'rgba16float';

export interface Targets {
  readonly depth: GPUTextureView;
  readonly output: Output;
}

/** What a colour target holds: the data view's numbers, linear light, or the finished colour. */
function forTarget({ pass, frame }: FrameShader, format: GPUTextureFormat, color: Vec4): Vec4 {
  if (writesNumbers(pass)) return color;
  return format === LIGHT_FORMAT ? min(color, BRIGHTEST) : present(pass, frame.background, toneMap(pass, color));
}

/** Draws what does not blend and is not deferred, and then the sky. */
export async function prepareOpaque(
  { recorder, pipelines }: Context,
  bound: Bound,
  pass: RasterPass,
  format: GPUTextureFormat,
  isDeferred?: (features: MaterialFeatures) => boolean,
): Promise<Recording> {
  const { samples, frameGroup } = bound;
  const key = `${format}${samples}${pass.key}`;
  const forward: MeshPass = {
    key: `forward${!!isDeferred}${key}`,
    features: pass.features,
    set: pass.takes,
    targets: [format],
    samples,
    takes: (features) => features.alpha !== 'blend' && !isDeferred?.(features),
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
