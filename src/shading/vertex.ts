import {
  abs,
  add,
  combine,
  cross,
  div,
  dot,
  each,
  type Float,
  fence,
  length,
  mul,
  negate,
  normalize,
  signOf,
  sub,
  sum,
  TINY,
  type Vec2,
  type Vec3,
} from '../language/index.ts';
import type { Fields } from '../language/layout.ts';
import type { Attribute } from '../scene/mesh.ts';
import type { INSTANCE } from './layouts.ts';
import type { FrameFields, InstanceFields } from './shader.ts';

/** What a vertex hands to the pixels: its attributes, and under vertex shading its light. */
export type Varying = Attribute | 'light';

/** In frame space. */
export type Vertex = Readonly<Partial<Record<Varying, readonly Float[]>> & { positions: Vec3 }>;

export function unpackInstance(record: Fields<typeof INSTANCE>): InstanceFields {
  const { axisX, axisY, axisZ, signedId } = record;
  const handedness = signOf(signedId);
  // Cofactors grow as the square of the scale, and would soon leave the range of a float.
  const size = add(TINY, ...[...axisX, ...axisY, ...axisZ].map(abs));
  const shrinking = div(1, size);
  const [x, y, z] = [axisX, axisY, axisZ].map((axis) => mul(axis, shrinking));
  const cofactor = (a: Vec3, b: Vec3): Vec3 => mul(cross(a, b), handedness);
  return {
    ...record,
    id: abs(signedId),
    scale: mul(sum([x, y, z].map(length)), mul(size, 1 / 3)),
    handedness,
    tangentAxes: [x, y, z],
    normalAxes: [cofactor(y, z), cofactor(z, x), cofactor(x, y)],
  };
}

/** From a mesh's own space to frame space. */
export function placePosition(frame: FrameFields, instance: InstanceFields, position: Vec3): Vec3 {
  // The high parts cancel exactly where both are large, and the low parts keep what rounding took from them.
  const offset = add(each(sub(instance.originHigh, frame.eyeHigh), fence), sub(instance.originLow, frame.eyeLow));
  const turned = combine([instance.axisX, instance.axisY, instance.axisZ], position);
  return mul(add(turned, offset), frame.scale);
}

/** Reads some of a vertex's attributes, and takes them from the mesh's own space to frame space. */
export function placeVertex(
  frame: FrameFields,
  instance: InstanceFields,
  attributes: readonly Attribute[],
  read: (attribute: Attribute) => readonly Float[],
): Vertex {
  const placed = (attribute: Attribute, value: readonly Float[]): readonly Float[] => {
    const [x, y, z, side] = value;
    if (attribute === 'positions') return placePosition(frame, instance, [x, y, z]);
    if (attribute === 'normals') return normalize(combine(instance.normalAxes, [x, y, z]));
    if (attribute !== 'tangents') return value;
    return [...normalize(combine(instance.tangentAxes, [x, y, z])), mul(side, instance.handedness)];
  };
  return Object.fromEntries(attributes.map((attribute) => [attribute, placed(attribute, read(attribute))])) as Vertex;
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
