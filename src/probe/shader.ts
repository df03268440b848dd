import { CASTING } from '../frame/passes.ts';
import type { Vector2 } from '../scene/index.ts';
import { samplesCovered } from '../shading/coverage.ts';
import { pointOfFragment } from '../shading/raster-point.ts';
import type { Shader } from '../shading/shader.ts';
import { type Surface, surfaceAt } from '../shading/surface.ts';
import { numericShader, type ProbedFrame } from './numbers.ts';
import type { Hit } from './pick.ts';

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
  const surface = surfaceOf({ ...numericShader(frame, hit.draw.packed), pass: CASTING }, hit);
  const { opacity, alphaCutoff } = surface.parameters;
  return alpha === 'mask' ? isCovered(surface, pixel) : (opacity as number) >= (alphaCutoff as number);
}
