import { add, div, type Float, mul, square, sub } from '../../language/index.ts';

/** pi times the distribution of Trowbridge and Reitz (1975), from (n . h)^2. */
export function distributionGgx(cosSquared: Float, alpha: Float, sinSquared = sub(1, cosSquared)): Float {
  return square(div(alpha, add(sinSquared, mul(cosSquared, square(alpha)))));
}
