import { buildFrame } from '../frame/frame.ts';
import { provideAllFeatures } from '../renderer/all-features.ts';
import { requestFor } from '../renderer/request.ts';
import type { RenderOptions } from '../renderer/types.ts';
import { invalid } from '../scene/errors.ts';
import type { Scene } from '../scene/index.ts';
import { FRAME } from '../shading/layouts.ts';
import { isKept } from '../shading/lighting.ts';
import { surface } from '../shading/surface.ts';
import { explain } from './explain.ts';
import { recordAt } from './numbers.ts';
import { pick } from './pick.ts';
import { shaderOf } from './shader.ts';
import type { Probe } from './types.ts';

export function probePixel(scene: Scene, x: number, y: number, options: RenderOptions): Probe | undefined {
  provideAllFeatures();
  const frame = buildFrame(requestFor(scene, { ...options, view: 'lit' }));
  if (!(x >= 0 && y >= 0 && x < frame.width && y < frame.height)) {
    invalid('the pixel', `inside the picture of ${frame.width}x${frame.height}`, [x, y]);
  }
  const [hit] = pick(frame, {
    view: recordAt(FRAME, frame.uniforms),
    pixels: [[Math.floor(x) + 0.5, Math.floor(y) + 0.5]],
    takes: ({ style }) => style.features.model !== 'shadow-catcher',
    accepts({ draw, point }) {
      const { alpha, doubleSided } = draw.style.features;
      const shader = shaderOf(frame, draw);
      return (doubleSided || !!point.front) && (alpha === 'opaque' || !!isKept(shader, surface(shader, point)));
    },
  });
  return hit && explain(frame, hit);
}
