// The operations as functions on single values. Where an argument decides the result, nothing is recorded.
import { apply, type Flag, type Float, type Index, type Int, type Mask, typeAmong, type Value } from './expression.ts';
import { OPERATIONS } from './operations.ts';

export function add(a: Float, b: Float): Float {
  return a === 0 ? b : b === 0 ? a : apply(OPERATIONS.add, a, b);
}

export function sub(a: Float, b: Float): Float {
  return b === 0 ? a : apply(OPERATIONS.sub, a, b);
}

export function mul(a: Float, b: Float): Float {
  if (a === 0 || b === 0) return 0;
  return a === 1 ? b : b === 1 ? a : apply(OPERATIONS.mul, a, b);
}

export function div(a: Float, b: Float): Float {
  return b === 1 ? a : apply(OPERATIONS.div, a, b);
}

export function where(mask: Mask, a: Float, b: Float): Float {
  if (typeof mask === 'boolean' || a === b) return mask ? a : b;
  return b === 0 ? apply(OPERATIONS.keep, mask, a) : apply(OPERATIONS.where, mask, a, b);
}

export function whereInt(mask: Mask, a: Int, b: Int): Int {
  return typeof mask === 'boolean' || a === b ? (mask ? a : b) : apply(OPERATIONS.whereInt, mask, a, b);
}

/** `where`, for values of whichever type. */
export function select(mask: Mask, a: Value, b: Value): Value {
  if (typeof mask === 'boolean' || a === b) return mask ? a : b;
  const type = typeAmong(a, b);
  if (type === 'float') return where(mask, a as Float, b as Float);
  return apply(type === 'int' ? OPERATIONS.whereInt : OPERATIONS.whereMask, mask, a, b);
}

export function and(a: Mask, b: Mask): Mask {
  return typeof a === 'boolean' ? a && b : typeof b === 'boolean' ? b && a : apply(OPERATIONS.and, a, b);
}

export function or(a: Mask, b: Mask): Mask {
  return typeof a === 'boolean' ? a || b : typeof b === 'boolean' ? b || a : apply(OPERATIONS.or, a, b);
}

export const not = (a: Mask): Mask => apply(OPERATIONS.not, a);
export const less = (a: Float, b: Float): Mask => apply(OPERATIONS.less, a, b);
export const atMost = (a: Float, b: Float): Mask => apply(OPERATIONS.atMost, a, b);
export const equal = (a: Float, b: Float): Mask => apply(OPERATIONS.equal, a, b);
export const greater = (a: Float, b: Float): Mask => less(b, a);
export const atLeast = (a: Float, b: Float): Mask => atMost(b, a);

export const min = (a: Float, b: Float): Float => apply(OPERATIONS.min, a, b);
export const max = (a: Float, b: Float): Float => apply(OPERATIONS.max, a, b);
export const negate = (a: Float): Float => apply(OPERATIONS.negate, a);
export const abs = (a: Float): Float => apply(OPERATIONS.abs, a);
export const floor = (a: Float): Float => apply(OPERATIONS.floor, a);
export const sqrt = (a: Float): Float => apply(OPERATIONS.sqrt, a);
export const inverseSqrt = (a: Float): Float => apply(OPERATIONS.inverseSqrt, a);
/** For arguments above 0. */
export const log2 = (a: Float): Float => apply(OPERATIONS.log2, a);
/** For arguments up to 127. */
export const exp2 = (a: Float): Float => apply(OPERATIONS.exp2, a);
export const sin = (radians: Float): Float => apply(OPERATIONS.sin, radians);
export const cos = (radians: Float): Float => apply(OPERATIONS.cos, radians);
/** Keeps a compiler from merging a sum with the sums around it, where the order of rounding matters. */
export const fence = (a: Float): Float => apply(OPERATIONS.fence, a);

// Integers have 32 bits and a sign, and wrap around.
export const addInt = (a: Int, b: Int): Int => (b === 0 ? a : apply(OPERATIONS.addInt, a, b));
export const subInt = (a: Int, b: Int): Int => apply(OPERATIONS.subInt, a, b);
export const mulInt = (a: Int, b: Int): Int => apply(OPERATIONS.mulInt, a, b);
export const andBits = (a: Int, b: Int): Int => apply(OPERATIONS.andBits, a, b);
export const orBits = (a: Int, b: Int): Int => apply(OPERATIONS.orBits, a, b);
export const xorBits = (a: Int, b: Int): Int => apply(OPERATIONS.xorBits, a, b);
export const lessInt = (a: Int, b: Int): Mask => apply(OPERATIONS.lessInt, a, b);
export const equalInt = (a: Int, b: Int): Mask => apply(OPERATIONS.equalInt, a, b);
export const shiftLeft = (a: Int, bits: Index): Int => (bits === 0 ? a : apply(OPERATIONS.shiftLeft, a, bits));
export const shiftRight = (a: Int, bits: Index): Int => (bits === 0 ? a : apply(OPERATIONS.shiftRight, a, bits));
export const shiftRightUnsigned = (a: Int, bits: Index): Int => apply(OPERATIONS.shiftRightUnsigned, a, bits);
export const toFloat = (a: Int): Float => apply(OPERATIONS.toFloat, a);
export const toInt = (a: Float): Int => apply(OPERATIONS.toInt, a);
export const bitsOf = (a: Float): Int => apply(OPERATIONS.bitsOf, a);
export const floatOf = (a: Int): Float => apply(OPERATIONS.floatOf, a);

export const addIndex = (a: Index, b: Index): Index => (b === 0 ? a : apply(OPERATIONS.addIndex, a, b));
export const lessIndex = (a: Index, b: Index): Flag => apply(OPERATIONS.lessIndex, a, b);
export const differ = (a: Index, b: Index): Flag => apply(OPERATIONS.differ, a, b);
export const both = (a: Flag, b: Flag): Flag => apply(OPERATIONS.both, a, b);
export const inAnyLane = (mask: Mask): Flag => apply(OPERATIONS.inAnyLane, mask);
export const toIndex = (a: Float): Index => apply(OPERATIONS.toIndex, a);
export const fromIndex = (a: Index): Float => apply(OPERATIONS.fromIndex, a);

/** c0 + c1 x + c2 x^2 + ..., by Horner's rule. */
export function polynomial(x: Float, coefficients: readonly Float[]): Float {
  return coefficients.reduceRight<Float>((sum, coefficient) => add(mul(sum, x), coefficient), 0);
}
