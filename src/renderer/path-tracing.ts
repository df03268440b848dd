// A call that asks for path tracing. A page fetches this, and all that it leads to, for the first such call.
import type { Backend } from '../frame/backend.ts';
import type { FrameBuilder } from '../frame/builder.ts';
import type { Frame } from '../frame/frame.ts';
import { rasterPassesOf } from '../frame/passes.ts';
import type { Product } from '../frame/request.ts';
import { expose } from '../rays/expose.ts';
import { checkFrameBudget } from '../scene/budget.ts';
import type { Scene } from '../scene/index.ts';
import { FRAME } from '../shading/layouts.ts';
import { checkCost, requestFor } from './request.ts';
import { checkPathTraceOptions } from './trace-options.ts';
import type { PathTraceOptions, RenderOptions } from './types.ts';

/** The film's planes and the denoiser's images. */
const PIXEL_BYTES = 176;

export interface Job {
  readonly frame: Frame;
  draw(backend: Backend, pixels: Uint8Array): Promise<void>;
}

/** The other views show what the rasteriser knows, and are left to it. */
export function tracingJob(builder: FrameBuilder, scene: Scene, options: RenderOptions, product: Product): Job {
  const given: PathTraceOptions = options.pathTrace === true ? {} : (options.pathTrace as PathTraceOptions);
  const { focus, ...settings } = checkPathTraceOptions(given);
  const { signal, budget } = options;
  const request = requestFor(scene, options, product);
  checkCost(builder, request, budget);
  const { bloom, view, size } = request.settings;
  if (view !== 'lit') {
    const frame = builder.build(request);
    return { frame, draw: (backend, pixels) => backend.draw(frame, pixels, signal) };
  }

  checkFrameBudget(budget, 'memory', size[0] * size[1] * PIXEL_BYTES, `the paths of ${size.join('x')} pixels`);
  request.settings.set({ shadows: false, bloom: 0, groundReflection: 0 });
  const frame = builder.build({ ...request, supersample: 1, traced: true });
  const [drawing] = rasterPassesOf(frame).slice(-1);
  const exposure = { frame, drawing, options: settings, bloom, focus: focusOf(frame, focus), signal };
  const { finish, onProgress, onPicture } = given;
  const show = (texels: Uint8Array): void => {
    const data = product === 'picture' ? texels.slice() : new Float32Array(texels.slice().buffer);
    onPicture?.({ width: size[0], height: size[1], data });
  };
  const watchers = { finish, onProgress, onTexels: onPicture && show };
  return { frame, draw: (backend, pixels) => expose(backend, exposure, watchers, pixels) };
}

/** In frame units: what was asked for, or else the camera's target, or else the middle of the scene. */
function focusOf({ cameraView, uniforms }: Frame, focus: number | undefined): number {
  const [nearest, farthest] = uniforms.subarray(FRAME.at.depthRange);
  return focus === undefined ? cameraView.focus || (nearest + farthest) / 2 : focus * cameraView.scale;
}
