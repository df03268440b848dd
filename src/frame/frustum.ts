import { cornersOf } from '../scene/bounds.ts';
import type { Bounds, Matrix4, Pose, Vector2, Vector3 } from '../scene/index.ts';
import { dotProduct, minus, times } from '../scene/vector.ts';

/** A view's volume, in frame space. Cameras and shadow maps both have one. */
export interface Frustum extends Pose {
  readonly perspective: boolean;
  /** The window's middle and half its size: tangents under perspective, and lengths otherwise. */
  readonly center: Vector2;
  readonly spread: Vector2;
  readonly near: number;
  /** May be infinite under perspective. */
  readonly far: number;
}

/** A point across, up and in depth, as a pose sees it. */
export function seenFrom({ eye, right, up, back }: Pose, point: Vector3): Vector3 {
  const offset = minus(point, eye);
  return [dotProduct(offset, right), dotProduct(offset, up), -dotProduct(offset, back)];
}

/** The least and greatest depth of a box. */
export function depthRange(pose: Pose, box: Bounds): Vector2 {
  const depths = cornersOf(box).map((corner) => seenFrom(pose, corner)[2]);
  return [Math.min(...depths), Math.max(...depths)];
}

/** Clip-space z at the eye, and its change with depth. */
export function depthMapping({ perspective, near, far }: Frustum): Vector2 {
  const nearW = perspective ? near : 1;
  return [nearW / (1 - near / far), -nearW / (far - near)];
}

/** From frame space to clip space, with depth reversed so that floats spend their precision evenly. */
export function viewProjection(frustum: Frustum): Matrix4 {
  const { eye, center, spread } = frustum;
  // Each row is a plane: a linear function of the point.
  const along = (axis: Vector3): number[] => [...axis, -dotProduct(axis, eye)];
  const blend = (a: number[], p: number, b: number[], q: number): number[] => a.map((part, i) => part * p + b[i] * q);
  const depth = along(times(frustum.back, -1));
  const one = [0, 0, 0, 1];
  const w = frustum.perspective ? depth : one;
  const x = blend(along(frustum.right), 1 / spread[0], w, -center[0] / spread[0]);
  const y = blend(along(frustum.up), 1 / spread[1], w, -center[1] / spread[1]);
  const [atEye, perDepth] = depthMapping(frustum);
  const z = blend(one, atEye, depth, perDepth);
  return [0, 1, 2, 3].flatMap((column) => [x[column], y[column], z[column], w[column]]);
}

/** How much clip-space z changes when a point comes nearer by one of `pixels` across the window's longer side. */
export function depthPerPixel({ perspective, spread, near, far }: Frustum, pixels: number): number {
  const pixel = (2 * Math.max(...spread)) / pixels;
  return perspective ? (pixel * near) / (1 - near / far) : pixel / (far - near);
}
