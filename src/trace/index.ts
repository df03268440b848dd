// The language that shading is written in. On plain numbers, each function simply computes its result.
export { loop, shortcut, when } from './control.ts';
export type { Float, Index, Int, Mask } from './graph.ts';
export * from './math.ts';
export {
  abs,
  addIndex,
  addInt,
  and,
  andBits,
  atLeast,
  atMost,
  bitsOf,
  equal,
  exp2,
  floatOf,
  floor,
  fromIndex,
  greater,
  inverseSqrt,
  less,
  log2,
  mulInt,
  negate,
  not,
  or,
  polynomial,
  shiftLeft,
  shiftRight,
  sqrt,
  toFloat,
  toIndex,
  toInt,
} from './scalar.ts';
