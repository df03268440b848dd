// Powers, logarithms and trigonometry. They follow ordinary maths where that is defined, and are finite elsewhere.
import type { Float } from './expression.ts';
import { clamp, div, fract, max, min, mul, square, sub, TINY, where } from './math.ts';
import { abs, cos, equal, exp2, greater, less, log2, negate, polynomial, sin, sqrt } from './scalar.ts';

const LARGEST_EXPONENT = 127;
/** Up to this, a whole power is quicker, and more exact, as products. */
const MOST_FACTORS = 16;

/** The quick form, for a base from 0 to 1 and an exponent of at least 0. A base at or below 0 counts as just above it. */
export function powOfFraction(base: Float, exponent: Float): Float {
  return exp2(mul(exponent, log2(max(base, TINY))));
}

/** `pow(0, 0)` is 1. A negative base has no real power unless the exponent is whole, and then gives 0. */
export function pow(base: Float, exponent: Float): Float {
  if (typeof exponent === 'number' && Number.isInteger(exponent) && exponent >= 0 && exponent <= MOST_FACTORS) {
    return wholePower(base, exponent);
  }
  const magnitude = exp2(min(mul(exponent, log2(max(abs(base), TINY))), LARGEST_EXPONENT));
  const halfRemainder = fract(mul(exponent, 0.5));
  const signOfNegative = where(equal(halfRemainder, 0), 1, where(equal(halfRemainder, 0.5), -1, 0));
  const signOfZero = where(greater(exponent, 0), 0, 1);
  return mul(magnitude, where(greater(base, 0), 1, where(less(base, 0), signOfNegative, signOfZero)));
}

function wholePower(base: Float, exponent: number): Float {
  if (exponent === 0) return 1;
  return mul(square(wholePower(base, exponent >> 1)), exponent % 2 ? base : 1);
}

export function exp(x: Float): Float {
  return exp2(min(mul(x, Math.LOG2E), LARGEST_EXPONENT));
}

/** The natural logarithm. An argument at or below 0 counts as just above it. */
export function log(x: Float): Float {
  return mul(log2(max(x, TINY)), Math.LN2);
}

export function tan(radians: Float): Float {
  return div(sin(radians), cos(radians));
}

/** The angle of (x, y), from -pi to pi, within 2e-6. */
export function atan2(y: Float, x: Float): Float {
  const [across, up] = [abs(x), abs(y)];
  const ratio = div(min(across, up), max(across, up, TINY));
  const series = [0.999977219, -0.332622826, 0.193540361, -0.116426442, 0.0526473055, -0.0117191169];
  const inOctant = mul(ratio, polynomial(square(ratio), series));
  const inQuadrant = where(greater(up, across), sub(Math.PI / 2, inOctant), inOctant);
  const inHalf = where(less(x, 0), sub(Math.PI, inQuadrant), inQuadrant);
  return where(less(y, 0), negate(inHalf), inHalf);
}

export function atan(x: Float): Float {
  return atan2(x, 1);
}

/** An argument beyond -1 to 1, as rounding makes of a cosine, counts as the nearer of the two. */
export function acos(x: Float): Float {
  const cosine = clamp(x, -1, 1);
  return atan2(sqrt(mul(sub(1, cosine), sub(cosine, -1))), cosine);
}

export function asin(x: Float): Float {
  return sub(Math.PI / 2, acos(x));
}
