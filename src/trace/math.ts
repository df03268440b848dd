// Vectors are arrays of scalars, and the arithmetic here takes either.
import type { Float, Mask } from './graph.ts';
import * as scalar from './scalar.ts';

export type Vec2 = readonly [Float, Float];
export type Vec3 = readonly [Float, Float, Float];
export type Vec4 = readonly [Float, Float, Float, Float];

type Operand = Float | readonly Float[];

/** Works part by part. A single value beside a vector stands for each of its parts. */
export interface Componentwise {
  (a: Float, b: Float): Float;
  (a: Vec2, b: Vec2 | Float): Vec2;
  (a: Vec3, b: Vec3 | Float): Vec3;
  (a: Float, b: Vec3): Vec3;
  (a: Vec4, b: Vec4 | Float): Vec4;
  (a: readonly Float[], b: Operand): readonly Float[];
}

function lift(operation: (a: Float, b: Float) => Float, a: Operand, b: Operand): Operand {
  if (Array.isArray(a)) return a.map((part, i) => operation(part, Array.isArray(b) ? b[i] : b));
  return Array.isArray(b) ? b.map((part) => operation(a as Float, part)) : operation(a as Float, b as Float);
}

export const add = ((a: Operand, b: Operand) => lift(scalar.add, a, b)) as Componentwise;
export const sub = ((a: Operand, b: Operand) => lift(scalar.sub, a, b)) as Componentwise;
export const mul = ((a: Operand, b: Operand) => lift(scalar.mul, a, b)) as Componentwise;
export const div = ((a: Operand, b: Operand) => lift(scalar.div, a, b)) as Componentwise;
export const min = ((a: Operand, b: Operand) => lift(scalar.min, a, b)) as Componentwise;
export const max = ((a: Operand, b: Operand) => lift(scalar.max, a, b)) as Componentwise;

/** A value of the same shape, whose parts may be traced. */
type Shaped<T> = T extends readonly Float[] ? { readonly [K in keyof T]: Float } : Float;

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

/** A base at or below 0 counts as just above it, so that every backend agrees and pow(0, 0) is 1. */
export function pow(base: Float, exponent: Float): Float {
  return scalar.exp2(mul(exponent, scalar.log2(max(base, TINY))));
}

/** The angle of (x, y), from -pi to pi, within 2e-6. */
export function atan2(y: Float, x: Float): Float {
  const [across, up] = [scalar.abs(x), scalar.abs(y)];
  const ratio = div(min(across, up), max(max(across, up), TINY));
  const series = [0.999977219, -0.332622826, 0.193540361, -0.116426442, 0.0526473055, -0.0117191169];
  const inOctant = mul(ratio, scalar.polynomial(square(ratio), series));
  const inQuadrant = where(scalar.greater(up, across), sub(Math.PI / 2, inOctant), inOctant);
  const inHalf = where(scalar.less(x, 0), sub(Math.PI, inQuadrant), inQuadrant);
  return where(scalar.less(y, 0), scalar.negate(inHalf), inHalf);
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
