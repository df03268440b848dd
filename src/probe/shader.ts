import type { Draw } from '../frame/draws.ts';
import type { Frame } from '../frame/frame.ts';
import type { Vector2 } from '../scene/index.ts';
import { FRAME, SHADOW_VIEW } from '../shading/layouts.ts';
import { blocksLight } from '../shading/lighting.ts';
import type { Fetches, Shader } from '../shading/shader.ts';
import { SHADOW_TAPS } from '../shading/shadow.ts';
import { surface } from '../shading/surface.ts';
import { numericShader, recordAt } from './numbers.ts';
import { pick } from './pick.ts';

/** A draw's shader on plain numbers, with its shadows. */
export function shaderOf(frame: Frame, { style }: Draw): Shader {
  return numericShader(frame, style, shadowDepths(frame));
}

/** The probe has no shadow maps, and works out the few texels that it reads. */
function shadowDepths(frame: Frame): Fetches['shadowDepths'] {
  return (layer, [left, top]) => {
    const { size, views } = frame.shadows;
    const { viewProjection } = recordAt(SHADOW_VIEW, views, layer as number);
    const hits = pick(frame, {
      view: { ...recordAt(FRAME, frame.uniforms), viewProjection, size: [size, size] },
      pixels: texelsFrom(left as number, top as number),
      takes: (draw) => draw.castsShadow,
      accepts({ draw, point }, texel) {
        const shader = shaderOf(frame, draw);
        return shader.features.alpha === 'opaque' || !!blocksLight(shader, surface(shader, point), texel);
      },
    });
    return hits.map((hit) => hit?.depth ?? 0);
  };
}

/** The centres of the texels under the shadow filter, row by row. */
function texelsFrom(left: number, top: number): Vector2[] {
  const centres = Array.from({ length: SHADOW_TAPS }, (_, i) => i + 0.5);
  return centres.flatMap((y) => centres.map((x): Vector2 => [left + x, top + y]));
}
