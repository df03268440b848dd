// Arithmetic on immutable vectors, for code that runs once a frame or less.
import type { Vector3 } from './checks.ts';

export const plus = (a: Vector3, b: Vector3): Vector3 => [a[0] + b[0], a[1] + b[1], a[2] + b[2]];
export const minus = (a: Vector3, b: Vector3): Vector3 => [a[0] - b[0], a[1] - b[1], a[2] - b[2]];
export const times = (a: Vector3, factor: number): Vector3 => [a[0] * factor, a[1] * factor, a[2] * factor];
export const dotProduct = (a: Vector3, b: Vector3): number => a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
export const lengthOf = (a: Vector3): number => Math.hypot(a[0], a[1], a[2]);

export function crossProduct(a: Vector3, b: Vector3): Vector3 {
  return [a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]];
}

/** The unit vector along `a`, or zero where `a` is zero. */
export function unit(a: Vector3): Vector3 {
  return times(a, 1 / (lengthOf(a) || 1));
}

/** The axes of a viewer, who looks along minus `back`. */
export interface Axes {
  readonly right: Vector3;
  readonly up: Vector3;
  readonly back: Vector3;
}

/** Axes with the given `back`, and `up` as near to the hint as can be. Looking straight down puts -Z at the top. */
export function axesFrom(backward: Vector3, upHint: Vector3 = [0, 1, 0]): Axes {
  const back: Vector3 = lengthOf(unit(backward)) > 0 ? unit(backward) : [0, 0, 1];
  const hints: Vector3[] = [unit(upHint), [0, 0, -Math.sign(back[1])], [0, 1, 0]];
  const sideways = hints.map((hint) => crossProduct(hint, back)).find((side) => lengthOf(side) > 1e-9) as Vector3;
  const right = unit(sideways);
  return { right, up: crossProduct(back, right), back };
}
