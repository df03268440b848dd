// The shadow filter reaches a few texels each way. At the foot of a wall without thickness it would reach under the
// wall, and leave a lit line there. In a lit inner corner it would take the next wall for a caster, and leave a dark one.
// Depths and places here are those of the shadow map.
import {
  abs,
  add,
  and,
  atMost,
  dot,
  type Float,
  greater,
  less,
  type Mask,
  max,
  min,
  mul,
  or,
  sub,
  type Vec2,
  type Vec3,
  where,
} from '../language/index.ts';

/** A square of depths, and a point of a surface among them. */
export interface Neighbourhood {
  /** Also knows the texels next to the square's sides, but for those beside its top right and bottom left corners. */
  depthAt(column: number, row: number): Float;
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
const FLAT_ENOUGH = 0.02;
// biome-ignore format: a texel to a pair
const RING = [[-2, 0], [2, 0], [0, -2], [0, 2], [-1, -1], [1, -1], [-1, 1], [1, 1]];

/** `depthAt`, from a square row by row, the square one texel up and left, and the one down and right. */
export function widened(side: number, [own, before, after]: readonly (readonly Float[])[]): Neighbourhood['depthAt'] {
  return (column, row) => {
    if (Math.min(column, row) < 0) return before[(row + 1) * side + column + 1];
    return Math.max(column, row) < side ? own[row * side + column] : after[(row - 1) * side + column - 1];
  };
}

/** A texel's depth, or that of the point's plane where it is nearer: a floor is not in the map. */
function surfaceAt({ depthAt, point, depth, slopes }: Neighbourhood, column: number, row: number): Float {
  return max(depthAt(column, row), add(depth, dot(slopes, sub([column, row], point))));
}

/** Whether the surface bends only towards the light, as in an inner corner, and so has no outline that casts. */
export function isHollow(around: Neighbourhood, tolerance: Float): Mask {
  const { side } = around;
  const lines = Array.from({ length: side - 2 }, (_, i) => i + 1).flatMap((line) => {
    const places = Array.from({ length: side + 2 }, (_, i) => i - 1);
    return [
      places.map((place) => surfaceAt(around, place, line)),
      places.map((place) => surfaceAt(around, line, place)),
    ];
  });
  const steps = lines.map((line) => sub(line.slice(1), line.slice(0, -1)));
  return less(max(0, ...steps.flatMap((step) => sub(step.slice(0, -1), step.slice(1)))), tolerance);
}

/**
 * For each texel, row by row, whether its own surface passes behind the point. The next wall of a lit inner corner does,
 * and a caster does not. Slopes are taken outward, so that none is measured across a caster's outline.
 */
export function passesBehind({ depthAt, side, point, depth, toEye }: Neighbourhood, steepest: Float): Mask[] {
  const last = side - 1;
  const [x, y, seenDepth] = add([...point, depth], mul(toEye, BEFORE));
  const fall = (place: number[], axis: number): Float => {
    const offset = sub(place[axis], axis === 0 ? x : y);
    const slope = (way: number): Float => {
      const lacksNeighbour = place[axis] === (way > 0 ? last : 0) && place[1 - axis] === last - place[axis];
      const [column, row] = lacksNeighbour ? place.with(1 - axis, place[1 - axis] + way) : place;
      const next = axis === 0 ? depthAt(column + way, row) : depthAt(column, row + way);
      return mul(min(sub(next, depthAt(column, row)), steepest), way);
    };
    const way = Math.sign(place[axis] - last / 2);
    return mul(way ? slope(way) : where(greater(offset, 0), slope(1), slope(-1)), offset);
  };
  return Array.from({ length: side ** 2 }, (_, i) => {
    const place = [i % side, Math.floor(i / side)];
    return atMost(sub(depthAt(place[0], place[1]), fall(place, 0), fall(place, 1)), seenDepth);
  });
}

/** Whether the point lies at the foot of a flat wall whose shaded side the eye sees. */
export function isAtFootOfWall(around: Neighbourhood): Mask {
  const ways = [-1, 1];
  return ways.flatMap((down) => ways.map((right) => wallFillsQuarter(around, right, down))).reduce(or);
}

/** The quarter starts one texel from the middle one, which may still be on the floor. */
function wallFillsQuarter(around: Neighbourhood, right: number, down: number): Mask {
  const { depthAt, side, point, depth, slopes, toEye } = around;
  const middle = (side - 1) / 2;
  const at = (across: number, along: number): Float =>
    depthAt(middle + (across + 1) * right, middle + (along + 1) * down);
  const gradient = mul(sub([at(1, 0), at(0, 1)], at(0, 0)), [right, down]);
  const wallAt = (offset: Vec2): Float => add(at(0, 0), dot(gradient, offset));
  const missAt = (across: number, along: number): Float =>
    abs(sub(at(across, along), wallAt([across * right, along * down])));
  const unevenness = add(missAt(2, 0), missAt(1, 1), missAt(0, 2));

  const rise = sub(gradient, slopes);
  const steepness = add(abs(rise[0]), abs(rise[1]));
  const height = sub(wallAt(sub(point, [middle + right, middle + down])), depth);
  const near = and(greater(height, mul(steepness, -BEFORE)), less(height, mul(steepness, BEHIND)));
  // The other face of an outer edge is a plane that meets the surface too, but it falls away.
  const stands = greater(dot(rise, [right, down]), 0);
  const seenFromBehind = greater(dot(gradient, [toEye[0], toEye[1]]), toEye[2]);
  // Where a texel lies behind the plane, the wall has ended or bent away.
  const gaps = RING.map(([x, y]) => sub(wallAt([x - right, y - down]), surfaceAt(around, middle + x, middle + y)));
  const isWhole = less(max(unevenness, ...gaps), mul(steepness, FLAT_ENOUGH));
  return and(and(near, stands), and(seenFromBehind, isWhole));
}
