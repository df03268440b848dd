import {
  add,
  combine,
  div,
  dot,
  type Float,
  mul,
  negate,
  normalize,
  sub,
  type Vec2,
  type Vec3,
  xyz,
} from '../trace/index.ts';
import type { FrameFields, InstanceFields } from './shader.ts';

/** From a mesh's own space to frame space. */
export function placePosition(frame: FrameFields, instance: InstanceFields, position: Vec3): Vec3 {
  // The high parts cancel exactly where both are large, and the low parts keep what rounding took from them.
  const offset = add(sub(xyz(instance.originHigh), frame.eyeHigh), sub(xyz(instance.originLow), frame.eyeLow));
  const turned = combine([instance.axisX, instance.axisY, instance.axisZ], position);
  return mul(add(turned, offset), frame.scale);
}

/** A unit normal in frame space. */
export function placeNormal({ normalAxes }: InstanceFields, normal: Vec3): Vec3 {
  const column = (i: number): Vec3 => [normalAxes[i * 3], normalAxes[i * 3 + 1], normalAxes[i * 3 + 2]];
  return normalize(combine([column(0), column(1), column(2)], normal));
}

/** The point that lies at a depth behind a point of the picture, given in pixels. */
export function positionAt(frame: FrameFields, [x, y]: Vec2, depth: Float, perspective: boolean): Vec3 {
  const { size, spread, right, up, back } = frame;
  const fromCenter = (pixel: Float, extent: Float): Float => sub(mul(pixel, div(2, extent)), 1);
  const inWindow = mul([fromCenter(x, size[0]), negate(fromCenter(y, size[1]))], spread);
  return combine([right, up, back], [...mul(inWindow, perspective ? depth : 1), negate(depth)]);
}

/** A direction or a position along a camera's or a light's own axes. */
export function toViewSpace({ right, up, back }: Pick<FrameFields, 'right' | 'up' | 'back'>, vector: Vec3): Vec3 {
  return [dot(vector, right), dot(vector, up), dot(vector, back)];
}
