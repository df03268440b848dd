import { add, each, type Float, floor, mul, sub, type Vec2 } from '../language/index.ts';
import { SHADOW_BOX } from './shadow-footprint.ts';

/**
 * Alpha to coverage. Of a pixel's `samples`, the surface is drawn into those whose number, from 0, is below the result.
 * It serves cut-outs in the picture, and all that is not opaque in a shadow map.
 */
export function samplesCovered(coverage: Float, pixel: Vec2, samples: Float): Float {
  return sub(mul(coverage, samples), orderedDither(pixel));
}

/** Between 0 and 1. The pattern repeats with the width of the shadow filter's box, which therefore sees an even tint. */
function orderedDither(pixel: Vec2): Float {
  const period = SHADOW_BOX;
  const wrapped = (value: Float): Float => sub(value, mul(floor(mul(add(value, 0.5), 1 / period)), period));
  const [x, y] = each(pixel, floor);
  const rank = add(mul(wrapped(add(x, y)), period), wrapped(x));
  return mul(add(rank, 0.5), 1 / period ** 2);
}
