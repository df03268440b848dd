import { type Matrix4, RADIANS_PER_DEGREE } from './matrix.ts';

/** A node's own transform. It is one array, because cache misses are the main cost of moving thousands of nodes. */
export type Transform = number[];

/** Where its parts start. The angles are as they were given, or NaN once a quaternion has replaced them. */
export const POSITION = 0;
export const QUATERNION = 3;
export const SCALE = 7;
export const ANGLES = 10;

export function restingTransform(): Transform {
  return [0, 0, 0, 0, 0, 0, 1, 1, 1, 1, Number.NaN, 0, 0];
}

/** Sets the quaternion to the rotation Rx Ry Rz, given in degrees. Most turns leave out an axis or two. */
export function turnByAngles(transform: Transform, x: number, y: number, z: number): void {
  const half = RADIANS_PER_DEGREE / 2;
  const sx = x === 0 ? 0 : Math.sin(x * half);
  const cx = x === 0 ? 1 : Math.cos(x * half);
  const sy = y === 0 ? 0 : Math.sin(y * half);
  const cy = y === 0 ? 1 : Math.cos(y * half);
  const sz = z === 0 ? 0 : Math.sin(z * half);
  const cz = z === 0 ? 1 : Math.cos(z * half);
  transform[QUATERNION] = sx * cy * cz + cx * sy * sz;
  transform[QUATERNION + 1] = cx * sy * cz - sx * cy * sz;
  transform[QUATERNION + 2] = cx * cy * sz + sx * sy * cz;
  transform[QUATERNION + 3] = cx * cy * cz - sx * sy * sz;
}

/** Writes the matrix T R S. */
export function compose(m: Matrix4, transform: Transform): void {
  const x = transform[QUATERNION];
  const y = transform[QUATERNION + 1];
  const z = transform[QUATERNION + 2];
  const w = transform[QUATERNION + 3];
  const scaleX = transform[SCALE];
  const scaleY = transform[SCALE + 1];
  const scaleZ = transform[SCALE + 2];
  m[0] = (1 - 2 * (y * y + z * z)) * scaleX;
  m[1] = 2 * (x * y + w * z) * scaleX;
  m[2] = 2 * (x * z - w * y) * scaleX;
  m[4] = 2 * (x * y - w * z) * scaleY;
  m[5] = (1 - 2 * (x * x + z * z)) * scaleY;
  m[6] = 2 * (y * z + w * x) * scaleY;
  m[8] = 2 * (x * z + w * y) * scaleZ;
  m[9] = 2 * (y * z - w * x) * scaleZ;
  m[10] = (1 - 2 * (x * x + y * y)) * scaleZ;
  m[12] = transform[POSITION];
  m[13] = transform[POSITION + 1];
  m[14] = transform[POSITION + 2];
  m[3] = m[7] = m[11] = 0;
  m[15] = 1;
}
