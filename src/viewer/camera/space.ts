import type { Camera, Node, Vector2, Vector3 } from '../../browser/index.ts';
import { dotProduct, minus, plus, times } from '../../scene/vector.ts';
import { radians } from '../numbers.ts';

/** A place in the picture, in pixels from its top left, and its distance along the camera's axis. */
export interface ScreenPoint {
  x: number;
  y: number;
  depth: number;
}

/** The height of the view, in world units, at that distance along the camera's axis. */
export function viewHeight(camera: Camera, depth: number): number {
  if (camera.projection === 'orthographic') return camera.height;
  return 2 * depth * Math.tan(radians(camera.fov) / 2);
}

/** Where a point of the world is in a picture of that size, unless it lies behind the camera. */
export function project(camera: Camera, [width, height]: Vector2, point: Vector3): ScreenPoint | undefined {
  const { eye, right, up, back } = camera.pose;
  const offset = minus(point, eye);
  const depth = -dotProduct(offset, back);
  if (depth <= 0) return undefined;
  const pixelsPerUnit = height / viewHeight(camera, depth);
  return {
    x: width / 2 + dotProduct(offset, right) * pixelsPerUnit,
    y: height / 2 - dotProduct(offset, up) * pixelsPerUnit,
    depth,
  };
}

export function unproject(camera: Camera, [width, height]: Vector2, { x, y, depth }: ScreenPoint): Vector3 {
  const { eye, right, up, back } = camera.pose;
  const unitsPerPixel = viewHeight(camera, depth) / height;
  const sideways = plus(times(right, (x - width / 2) * unitsPerPixel), times(up, (height / 2 - y) * unitsPerPixel));
  return plus(plus(eye, sideways), times(back, -depth));
}

/** A point of the world, in the space of a node's children. */
export function inOwnSpace(node: Node, point: Vector3): Vector3 {
  const { x, y, z } = new DOMMatrix([...node.worldMatrix]).inverse().transformPoint(new DOMPoint(...point));
  return [x, y, z];
}

/** A point of the world, in the space in which `node.position` is given. */
export function inParentSpace(node: Node, point: Vector3): Vector3 {
  return node.parent ? inOwnSpace(node.parent, point) : point;
}
