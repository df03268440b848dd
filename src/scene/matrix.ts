import type { Quaternion, Vector3 } from './checks.ts';

/** Sixteen doubles, column by column. Plain arrays keep double precision, which gl-matrix's own would lose. */
export type Matrix4 = number[];

export const RADIANS_PER_DEGREE = Math.PI / 180;

export function identity(): Matrix4 {
  return [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1];
}

export function isIdentity(m: Readonly<Matrix4>): boolean {
  return m.every((value, i) => value === (i % 5 === 0 ? 1 : 0));
}

export function transformPoint(m: Readonly<Matrix4>, point: Vector3): Vector3 {
  const turned = transformDirection(m, point);
  return [turned[0] + m[12], turned[1] + m[13], turned[2] + m[14]];
}

export function transformDirection(m: Readonly<Matrix4>, direction: Vector3): Vector3 {
  // Destructuring goes through an iterator, which is slow until the code is optimised.
  const x = direction[0];
  const y = direction[1];
  const z = direction[2];
  return [m[0] * x + m[4] * y + m[8] * z, m[1] * x + m[5] * y + m[9] * z, m[2] * x + m[6] * y + m[10] * z];
}

/** The degrees for which Rx Ry Rz is the rotation of a unit quaternion. */
export function anglesFromQuaternion([x, y, z, w]: Quaternion): Vector3 {
  const sineY = 2 * (x * z + w * y);
  // At a quarter turn about Y, X and Z turn about the same line, and X takes all of it.
  if (Math.abs(sineY) > 1 - 1e-12) return [(2 * Math.atan2(x, w)) / RADIANS_PER_DEGREE, Math.sign(sineY) * 90, 0];
  return [
    Math.atan2(2 * (w * x - y * z), 1 - 2 * (x * x + y * y)) / RADIANS_PER_DEGREE,
    Math.asin(sineY) / RADIANS_PER_DEGREE,
    Math.atan2(2 * (w * z - x * y), 1 - 2 * (y * y + z * z)) / RADIANS_PER_DEGREE,
  ];
}
