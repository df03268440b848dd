// Vectors are arrays of scalars, and the arithmetic here takes either.
import type { Float, Mask } from './expression.ts';
import * as scalar from './scalar.ts';

export type Vec2 = readonly [Float, Float];
export type Vec3 = readonly [Float, Float, Float];
export type Vec4 = readonly [Float, Float, Float, Float];

type Operand = Float | readonly Float[];

/** Works part by part, from left to right. A single value beside a vector stands for each of its parts. */
export interface Componentwise {
  (a: Float, ...others: Float[]): Float;
  (a: Vec2, ...others: (Vec2 | Float)[]): Vec2;
  (a: Vec3, ...others: (Vec3 | Float)[]): Vec3;
  (a: Float, b: Vec3, ...others: (Vec3 | Float)[]): Vec3;
  (a: Vec4, ...others: (Vec4 | Float)[]): Vec4;
  (a: readonly Float[], ...others: Operand[]): readonly Float[];
}

function lift(operation: (a: Float, b: Float) => Float, a: Operand, b: Operand): Operand {
  if (Array.isArray(a)) return a.map((part, i) => operation(part, Array.isArray(b) ? b[i] : b));
  return Array.isArray(b) ? b.map((part) => operation(a as Float, part)) : operation(a as Float, b as Float);
}

function componentwise(operation: (a: Float, b: Float) => Float): Componentwise {
  return ((...operands: Operand[]) => operands.reduce((a, b) => lift(operation, a, b))) as Componentwise;
}

export const add = /* @__PURE__ */ componentwise(scalar.add);
export const sub = /* @__PURE__ */ componentwise(scalar.sub);
export const mul = /* @__PURE__ */ componentwise(scalar.mul);
export const div = /* @__PURE__ */ componentwise(scalar.div);
export const min = /* @__PURE__ */ componentwise(scalar.min);
export const max = /* @__PURE__ */ componentwise(scalar.max);

/** The sum of one or more values, or of vectors of one length. */
export function sum<T extends Operand>(terms: readonly T[]): T {
  return (terms as readonly Operand[]).reduce((a, b) => lift(scalar.add, a, b)) as T;
}

/** A value of the same shape, whose parts may be unknown. */
export type Shaped<T> = T extends readonly Float[] ? { readonly [K in keyof T]: Float } : Float;

/** `a` where the mask holds, and `b` elsewhere. Both are computed. */
export function where<const T extends Operand>(mask: Mask, a: T, b: Shaped<T> | Float): Shaped<T> {
  return lift((x, y) => scalar.where(mask, x, y), a, b) as Shaped<T>;
}

/** From `a` at 0 to `b` at 1. */
export function mix<const T extends Operand>(a: T, b: Shaped<T> | Float, amount: Float): Shaped<T> {
  return lift((x, y) => scalar.add(x, scalar.mul(scalar.sub(y, x), amount)), a, b) as Shaped<T>;
}

export function clamp<const T extends Operand>(value: T, low: Float, high: Float): Shaped<T> {
  return lift(scalar.min, lift(scalar.max, value, low), high) as Shaped<T>;
}

export function saturate<const T extends Operand>(value: T): Shaped<T> {
  return clamp(value, 0, 1);
}

/** Applies a function to each part of a vector. */
export function each<const T extends readonly Float[]>(vector: T, part: (value: Float, i: number) => Float): Shaped<T> {
  return vector.map(part) as readonly Float[] as Shaped<T>;
}

export function square(x: Float): Float {
  return mul(x, x);
}

/** Eases from 0 at `low` to 1 at `high`. */
export function smoothstep(low: Float, high: Float, x: Float): Float {
  const t = saturate(div(sub(x, low), sub(high, low)));
  return mul(square(t), sub(3, mul(2, t)));
}

export function fract(x: Float): Float {
  return sub(x, scalar.floor(x));
}

/** Small enough to vanish beside any real length or cosine, and large enough to stay a normal float. */
export const TINY = 1e-36;

/** -1 below 0, and otherwise 1. */
export function signOf(x: Float): Float {
  return where(scalar.less(x, 0), -1, 1);
}

export function dot(a: readonly Float[], b: readonly Float[]): Float {
  return mul(a, b).reduce(scalar.add);
}

export function cross([ax, ay, az]: Vec3, [bx, by, bz]: Vec3): Vec3 {
  return [sub(mul(ay, bz), mul(az, by)), sub(mul(az, bx), mul(ax, bz)), sub(mul(ax, by), mul(ay, bx))];
}

export function length(vector: readonly Float[]): Float {
  return scalar.sqrt(dot(vector, vector));
}

/** The vector of length `size` along `vector`; zero stays zero. */
export function normalize(vector: Vec3, size = 1): Vec3 {
  return mul(vector, mul(size, scalar.inverseSqrt(add(dot(vector, vector), TINY))));
}

/** The mirror image, about the unit `normal`, of a direction that leaves the surface. It leaves the surface too. */
export function mirror(direction: Vec3, normal: Vec3): Vec3 {
  return sub(mul(normal, mul(2, dot(normal, direction))), direction);
}

/** a x + b y + c z: a matrix, given by its columns, times a vector. */
export function combine([a, b, c]: readonly [Vec3, Vec3, Vec3], [x, y, z]: Vec3): Vec3 {
  return add(add(mul(a, x), mul(b, y)), mul(c, z));
}

/** A column-major 4x4 matrix times a point. */
export function project(matrix: readonly Float[], point: Vec3): Vec4 {
  const row = (i: number): Float => add(dot([matrix[i], matrix[4 + i], matrix[8 + i]], point), matrix[12 + i]);
  return [row(0), row(1), row(2), row(3)];
}

export function xyz([x, y, z]: Vec4): Vec3 {
  return [x, y, z];
}
