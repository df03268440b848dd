import {
  abs,
  add,
  combine,
  cross,
  div,
  dot,
  type Float,
  less,
  mul,
  negate,
  normalize,
  sub,
  TINY,
  type Vec2,
  type Vec3,
  where,
} from '../trace/index.ts';
import type { Fields } from '../trace/layout.ts';
import type { INSTANCE } from './layouts.ts';
import type { FrameFields, InstanceFields } from './shader.ts';

export function unpackInstance(record: Fields<typeof INSTANCE>): InstanceFields {
  const { axisX, axisY, axisZ, signedId } = record;
  const handedness = where(less(signedId, 0), -1, 1);
  // Cofactors grow as the square of the scale, and would soon leave the range of a float.
  const size = [...axisX, ...axisY, ...axisZ].reduce((sum, part) => add(sum, abs(part)), TINY);
  const shrinking = div(1, size);
  const [x, y, z] = [axisX, axisY, axisZ].map((axis) => mul(axis, shrinking));
  const cofactor = (a: Vec3, b: Vec3): Vec3 => mul(cross(a, b), handedness);
  return { ...record, id: abs(signedId), handedness, normalAxes: [cofactor(y, z), cofactor(z, x), cofactor(x, y)] };
}

/** From a mesh's own space to frame space. */
export function placePosition(frame: FrameFields, instance: InstanceFields, position: Vec3): Vec3 {
  // The high parts cancel exactly where both are large, and the low parts keep what rounding took from them.
  const offset = add(sub(instance.originHigh, frame.eyeHigh), sub(instance.originLow, frame.eyeLow));
  const turned = combine([instance.axisX, instance.axisY, instance.axisZ], position);
  return mul(add(turned, offset), frame.scale);
}

/** A unit normal in frame space. */
export function placeNormal({ normalAxes }: InstanceFields, normal: Vec3): Vec3 {
  return normalize(combine(normalAxes, normal));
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
