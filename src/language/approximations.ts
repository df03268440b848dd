// Functions that a target lacks, written in the language itself.
import type { Float, Int, Operation, Value } from './expression.ts';
import { OPERATIONS } from './operations.ts';
import {
  abs,
  add,
  addInt,
  andBits,
  bitsOf,
  div,
  floatOf,
  floor,
  max,
  mul,
  polynomial,
  shiftLeft,
  shiftRight,
  sqrt,
  sub,
  toFloat,
} from './scalar.ts';

const MANTISSA_BITS = 23;
const MANTISSA_MASK = 0x7fffff;
const SQRT_HALF_BITS = 0x3f3504f3;
/** 1.5 * 2^23. Adding it pushes the fraction out of a float, and leaves the nearest integer in the low bits. */
const ROUNDER = 12_582_912;
const ROUNDER_BITS = 0x4b400000;

/** An operation in terms of others, for a target that has no instruction for it. */
export const EXPANSIONS = new Map<Operation, (...args: never[]) => Value>([
  [OPERATIONS.inverseSqrt, (x: Float) => div(1, sqrt(x))],
  [OPERATIONS.log2, log2Series],
  [OPERATIONS.exp2, exp2Series],
  [OPERATIONS.sin, (x: Float) => sineOfTurns(x, 0)],
  [OPERATIONS.cos, (x: Float) => sineOfTurns(x, 0.25)],
  [OPERATIONS.toInt, roundByAddition],
]);

/** Two instructions, where the saturating conversion takes seven on x86. */
function roundByAddition(x: Float): Int {
  return addInt(bitsOf(add(x, ROUNDER)), -ROUNDER_BITS);
}

/** A minimax fit, for x above 0. The error is under 5.1e-5 of the result near x = 1, where high powers need it, and under 2.6e-5. */
function log2Series(x: Float): Float {
  // x = 2^exponent * (1 + rest), with 1 + rest between the roots of 1/2 and 2.
  const shifted = addInt(bitsOf(x), -SQRT_HALF_BITS);
  const exponent = toFloat(shiftRight(shifted, MANTISSA_BITS));
  const rest = sub(floatOf(addInt(andBits(shifted, MANTISSA_MASK), SQRT_HALF_BITS)), 1);
  const series = polynomial(rest, [1.44264625, -0.720554967, 0.485306542, -0.390892553, 0.254751849]);
  return add(exponent, mul(rest, series));
}

/** A minimax fit, for x up to 127, with a relative error under 3e-6. Results stop at 2^-60, clear of the slow denormal numbers. */
function exp2Series(x: Float): Float {
  const bounded = max(x, -60);
  const rounded = add(bounded, ROUNDER);
  const fraction = sub(bounded, sub(rounded, ROUNDER));
  const series = polynomial(fraction, [1, 0.693124193, 0.240240986, 0.0559064262, 0.00958285322]);
  return floatOf(addInt(bitsOf(series), shiftLeft(bitsOf(rounded), MANTISSA_BITS)));
}

/** sin(radians + 2 pi * turnsAhead), by Taylor's series. The error is under 1e-6, plus 2e-7 of the angle. */
function sineOfTurns(radians: Float, turnsAhead: number): Float {
  // A triangle wave folds the angle into the quarter turn on each side of 0 that has the same sine.
  const turns = add(mul(radians, 0.5 / Math.PI), turnsAhead + 0.25);
  const folded = mul(sub(0.25, abs(sub(sub(turns, floor(turns)), 0.5))), 2 * Math.PI);
  return mul(folded, polynomial(mul(folded, folded), [1, -1 / 6, 1 / 120, -1 / 5040, 1 / 362_880, -1 / 39_916_800]));
}
