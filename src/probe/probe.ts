import type { RenderOptions } from '../renderer/types.ts';
import { invalid } from '../scene/errors.ts';
import type { Scene } from '../scene/index.ts';
import { FRAME } from '../shading/layouts.ts';
import { explain } from './explain.ts';
import { ProbedFrames } from './frames.ts';
import { type ProbedFrame, recordAt } from './numbers.ts';
import { pick } from './pick.ts';
import { isThere } from './shader.ts';
import type { Probe } from './types.ts';

/** It goes when the scene does. */
const kept = new WeakMap<Scene, ProbedFrames>();

export function probePixel(scene: Scene, x: number, y: number, options: RenderOptions): Promise<Probe | undefined> {
  const frames = kept.get(scene) ?? new ProbedFrames();
  return frames.use(scene, options, (frame) => {
    kept.set(scene, frames);
    return probeFrame(frame, x, y);
  });
}

function probeFrame(frame: ProbedFrame, x: number, y: number): Probe | undefined {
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
  return hit && explain(frame, hit);
}
