import { LocalImages } from '../cpu/local-images.ts';
import { FrameBuilder } from '../frame/builder.ts';
import { imagesOf } from '../frame/frame.ts';
import { type PassInputs, type RasterPass, rasterPassesOf } from '../frame/passes.ts';
import { frameFor, withCodeFor } from '../renderer/request.ts';
import type { RenderOptions } from '../renderer/types.ts';
import { invalid } from '../scene/errors.ts';
import type { Scene } from '../scene/index.ts';
import { FRAME } from '../shading/layouts.ts';
import { isGlass } from '../shading/shader.ts';
import { explain } from './explain.ts';
import { type ProbedFrame, recordAt } from './numbers.ts';
import { type Hit, pick } from './pick.ts';
import { isThere } from './shader.ts';
import type { Probe } from './types.ts';

/** What a renderer would keep from one frame of a scene to the next. It goes when the scene does. */
const kept = new WeakMap<Scene, { builder: FrameBuilder; images: LocalImages }>();

async function probedFrame(scene: Scene, options: RenderOptions): Promise<ProbedFrame> {
  const { builder, images } = kept.get(scene) ?? { builder: new FrameBuilder(), images: new LocalImages() };
  const frame = await withCodeFor(builder, scene, options, () =>
    frameFor(builder, scene, { ...options, view: 'lit', supersample: 1 }, 'picture'),
  );
  kept.set(scene, { builder, images });
  images.keepOnly(imagesOf(frame));
  const { features, inputs } = rasterPassesOf(frame).at(-1) as RasterPass;
  return { ...frame, features, inputs, images };
}

export async function probePixel(
  scene: Scene,
  x: number,
  y: number,
  options: RenderOptions,
): Promise<Probe | undefined> {
  const frame = await probedFrame(scene, options);
  if (!(x >= 0 && y >= 0 && x < frame.width && y < frame.height)) {
    invalid('the pixel', `inside the picture of ${frame.width}x${frame.height}`, [x, y]);
  }
  const [hit] = pick(frame, {
    view: recordAt(FRAME, frame.uniforms),
    pixels: [[Math.floor(x) + 0.5, Math.floor(y) + 0.5]],
    takes: ({ visible, packed }) => visible && packed.features.model !== 'shadow-catcher',
    accepts: (found, pixel) =>
      (found.draw.packed.features.doubleSided || !!found.fragment.front) && isThere(frame, found, pixel),
  });
  return hit && explain({ ...frame, inputs: await withDrawnInputs(frame, hit) }, hit);
}

/** The images that earlier passes draw for the picture, where the point reads them. */
async function withDrawnInputs(frame: ProbedFrame, { draw }: Hit): Promise<PassInputs> {
  const { inputs } = frame;
  const backdrop = isGlass(draw.packed.features) && inputs.backdrop;
  if (!backdrop && !inputs.blockers) return inputs;
  const { drawBackdrop, drawBlockers } = await import('./backdrop.ts');
  return {
    ...inputs,
    ...(backdrop && { backdrop: await drawBackdrop(frame, backdrop) }),
    ...(inputs.blockers && { blockers: await drawBlockers(frame, inputs.blockers) }),
  };
}
