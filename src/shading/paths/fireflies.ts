// Keeps a rare, very bright sample from leaving a firefly that thousands of others could not average away.
import { div, type Float, greater, max, min, mul, type Vec3, where } from '../../language/index.ts';
import type { Path } from './records.ts';

/**
 * In multiples of white: the most that a sample brings after it has been scattered widely and then again, and at all.
 */
const BRIGHTEST_INDIRECT = 100;
const BRIGHTEST = 1e7;
const WIDE_BLUR = 0.1;

/** `further` is 1 for light that a path samples from its present point, and 0 for light that it has run into. */
export function brightestFor({ bounces, blur }: Path, further: number): Float {
  return where(
    greater(mul(bounces, where(greater(blur, WIDE_BLUR), 1, 0)), 1 - further),
    BRIGHTEST_INDIRECT,
    BRIGHTEST,
  );
}

/** It keeps the hue, and turns what is negative or not a number into 0. */
export function limited(light: Vec3, brightest: Float): Vec3 {
  const finite = min(max(light, 0), BRIGHTEST);
  return mul(finite, div(brightest, max(...finite, brightest)));
}
