// The shadow filter reaches a few texels each way. At the foot of a wall without thickness it would reach under the
// wall, and leave a lit line there. Depths and places here are those of the shadow map.
import {
  abs,
  add,
  and,
  dot,
  type Float,
  greater,
  less,
  type Mask,
  mul,
  or,
  sub,
  type Vec2,
  type Vec3,
} from '../language/index.ts';

/** A square of depths, row by row, and a point of a surface among them. */
export interface Neighbourhood {
  readonly depths: readonly Float[];
  readonly side: number;
  /** In texels from the centre of the first. */
  readonly point: Vec2;
  readonly depth: Float;
  /** The change of the surface's depth for each texel right and down. */
  readonly slopes: Vec2;
  /** The way to the eye: texels right and down, and depth. */
  readonly toEye: Vec3;
}

/** How many texels behind a wall's foot the filter reaches under it, and how far before it a pixel's centre may fall. */
const BEHIND = 3;
const BEFORE = 1.5;
/** A wall is flat where its depths miss a plane by less than this share of its slope. */
const FLAT_ENOUGH = 0.01;

/** Whether the point lies at the foot of a flat wall whose shaded side the eye sees. */
export function isAtFootOfWall(around: Neighbourhood): Mask {
  const ways = [-1, 1];
  return ways.flatMap((down) => ways.map((right) => wallFillsQuarter(around, right, down))).reduce(or);
}

/** The quarter runs from the middle texel to one corner. */
function wallFillsQuarter(
  { depths, side, point, depth, slopes, toEye }: Neighbourhood,
  right: number,
  down: number,
): Mask {
  const middle = (side - 1) / 2;
  const at = (across: number, along: number): Float => depths[(middle + along * down) * side + middle + across * right];
  const gradient = mul(sub([at(1, 0), at(0, 1)], at(0, 0)), [right, down]);
  const wallAt = (offset: Vec2): Float => add(at(0, 0), dot(gradient, offset));
  const unevenness = abs(sub(at(middle, middle), wallAt([middle * right, middle * down])));

  const rise = sub(gradient, slopes);
  const steepness = add(abs(rise[0]), abs(rise[1]));
  const height = sub(wallAt(sub(point, middle)), depth);
  const near = and(greater(height, mul(steepness, -BEFORE)), less(height, mul(steepness, BEHIND)));
  // The other face of an outer edge is a plane that meets the surface too, but it falls away.
  const stands = greater(dot(rise, [right, down]), 0);
  const seenFromBehind = greater(dot(gradient, [toEye[0], toEye[1]]), toEye[2]);
  return and(and(near, stands), and(seenFromBehind, less(unevenness, mul(steepness, FLAT_ENOUGH))));
}
