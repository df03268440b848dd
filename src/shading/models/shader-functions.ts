// The language as users see it.
import type { State } from '../../language/control.ts';
import type { Value } from '../../language/expression.ts';
// biome-ignore format: a namespace import would be shorter, but would keep all of these in every page's bundle
import {
  abs, acos, add, addInt, and, andBits, asin, atan, atan2, atLeast, atMost, type Componentwise, clamp, cos, cross,
  div, dot, each, equal, equalInt, exp, exp2, type Float, floor, fract, greater, type Int, inverseSqrt, length,
  less, lessInt, log, log2, loop, loopWhile, max, min, mirror, mix, mul, mulInt, negate, normalize, not, or, orBits,
  polynomial, pow, type Shaped, saturate, shiftLeft, shiftRight, shiftRightUnsigned, sin, smoothstep, sqrt, square,
  sub, subInt, tan, toFloat, toInt, when, where, whereInt, xorBits,
} from '../../language/index.ts';

export type { Float, Int, Vec3 } from '../../language/index.ts';

/**
 * A condition that each pixel decides for itself. Pass it to `where`, `when`, `and`, `or` or `not`. Its type is `void`
 * because that is the one type that TypeScript refuses in an `if` or before a `?`, where it would always count as true.
 */
// biome-ignore lint/suspicious/noConfusingVoidType: see above
export type Mask = void;

type Condition = Mask | boolean;

interface Comparison<T> {
  (a: number, b: number): boolean;
  (a: T, b: T): Mask;
}

interface Conditions {
  less: Comparison<Float>;
  atMost: Comparison<Float>;
  equal: Comparison<Float>;
  atLeast: Comparison<Float>;
  greater: Comparison<Float>;
  lessInt: Comparison<Int>;
  equalInt: Comparison<Int>;
  and(a: Condition, b: Condition): Mask;
  or(a: Condition, b: Condition): Mask;
  not(a: Condition): Mask;
  /** `a` where the condition holds, and `b` elsewhere. Both are computed. */
  where<const T extends Float | readonly Float[]>(condition: Condition, a: T, b: Shaped<T> | Float): Shaped<T>;
  whereInt(condition: Condition, a: Int, b: Int): Int;
  /** `compute()` where the condition holds, and `otherwise` elsewhere. It skips the work where it can. */
  when<const T extends readonly Value[]>(condition: Condition, otherwise: T, compute: () => State<T>): State<T>;
  /** Applies `step` to a state for as long as `goesOn` holds for it. Each pixel stops on its own. */
  loopWhile<const T extends readonly Value[]>(
    initial: T,
    goesOn: (state: State<T>) => Condition,
    step: (state: State<T>) => State<T>,
  ): State<T>;
}

/** `terms.reduce(add)` also passes an index and the array itself, which are not further operands. */
function fitForReduce(operation: Componentwise): Componentwise {
  return ((...operands: Float[]) => {
    const [a, b, index, array] = operands as [Float, Float, number, unknown];
    const isReducing = operands.length === 4 && Array.isArray(array) && typeof index === 'number' && array[index] === b;
    return isReducing ? operation(a, b) : operation(a, ...operands.slice(1));
  }) as Componentwise;
}

// biome-ignore format: a line to a group
function shaderFunctions() {
  const conditions = { less, atMost, equal, atLeast, greater, lessInt, equalInt, and, or, not, where, whereInt, when, loopWhile };
  return {
    add: fitForReduce(add), sub: fitForReduce(sub), mul: fitForReduce(mul), div: fitForReduce(div),
    min: fitForReduce(min), max: fitForReduce(max), mix, clamp, saturate,
    abs, negate, floor, fract, square, sqrt, inverseSqrt, smoothstep, polynomial,
    pow, exp, log, exp2, log2, sin, cos, tan, asin, acos, atan, atan2,
    dot, cross, length, normalize, mirror, each, loop,
    toInt, toFloat, addInt, subInt, mulInt, andBits, orBits, xorBits, shiftLeft, shiftRight, shiftRightUnsigned,
    ...(conditions as unknown as Conditions),
  };
}

/**
 * What a reflection model computes with. On plain numbers, each function simply gives its result.
 *
 * @example
 * const { greater, mul, where } = shader;
 * const banded = ({ cosLight }) => ({ diffuse: where(greater(cosLight, 0.5), 1, mul(cosLight, cosLight, 2)), specular: 0 });
 */
export const shader = /* @__PURE__ */ shaderFunctions();
