import type { Draw } from '../frame/draws.ts';
import { CASTING } from '../frame/passes.ts';
import type { Vector2 } from '../scene/index.ts';
import { samplesCovered } from '../shading/coverage.ts';
import { FRAME, SHADOW_VIEW } from '../shading/layouts.ts';
import { pointOfFragment } from '../shading/raster-point.ts';
import {
  type Fetches,
  type FrameFields,
  type MaterialFeatures,
  rasterAlpha,
  type Shader,
  variantIn,
} from '../shading/shader.ts';
import { SHADOW_TAPS } from '../shading/shadow-filter.ts';
import { type Surface, surfaceAt } from '../shading/surface.ts';
import { numericShader, type ProbedFrame, recordAt } from './numbers.ts';
import { type Hit, pick } from './pick.ts';

/** A draw's shader on plain numbers, with its shadows. */
export function shaderOf(frame: ProbedFrame, { packed }: Draw): Shader {
  return numericShader(frame, packed, shadowDepths(frame));
}

function surfaceOf(shader: Shader, { fragment }: Hit): Surface {
  return surfaceAt(shader, pointOfFragment(shader, fragment));
}

function isCovered({ parameters }: Surface, pixel: Vector2): boolean {
  return (samplesCovered(parameters.coverage, pixel, 1) as number) > 0;
}

/** Whether a hit is neither in a hole of a cut-out nor too clear to be seen. */
export function isThere(frame: ProbedFrame, hit: Hit, pixel: Vector2): boolean {
  const { alpha } = hit.draw.packed.features;
  if (alpha === 'opaque') return true;
  const surface = surfaceOf({ ...shaderOf(frame, hit.draw), pass: CASTING }, hit);
  const { opacity, alphaCutoff } = surface.parameters;
  return alpha === 'mask' ? isCovered(surface, pixel) : (opacity as number) >= (alphaCutoff as number);
}

/** The probe has no shadow maps, and works out the few texels that it reads. */
function shadowDepths(frame: ProbedFrame): Fetches['shadowDepths'] {
  return (layer, [left, top]) => {
    const { size, views } = frame.shadows;
    const { viewProjection, shadowChannel } = recordAt(SHADOW_VIEW, views, layer as number);
    const view: FrameFields = { ...recordAt(FRAME, frame.uniforms), viewProjection, shadowChannel, size: [size, size] };
    const blocks = (hit: Hit, texel: Vector2): boolean => {
      const features = variantIn(CASTING, hit.draw.packed.features) as MaterialFeatures;
      if (rasterAlpha(features) === 'opaque') return true;
      return isCovered(surfaceOf({ ...shaderOf(frame, hit.draw), pass: CASTING, features, frame: view }, hit), texel);
    };
    const pixels = texelsFrom(left as number, top as number);
    const hits = pick(frame, { view, pixels, takes: (draw) => draw.castsShadow, accepts: blocks });
    return hits.map((hit) => hit?.depth ?? 0);
  };
}

/** The centres of the texels under the shadow filter, row by row. */
function texelsFrom(left: number, top: number): Vector2[] {
  const centres = Array.from({ length: SHADOW_TAPS }, (_, i) => i + 0.5);
  return centres.flatMap((y) => centres.map((x): Vector2 => [left + x, top + y]));
}
