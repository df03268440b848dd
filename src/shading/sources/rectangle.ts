// A rectangle that shines evenly from one side. Its integrals are sums over its edges (Lambert 1760).
import {
  abs,
  add,
  atan2,
  clamp,
  cross,
  div,
  dot,
  greater,
  inverseSqrt,
  less,
  max,
  min,
  mirror,
  mix,
  mul,
  negate,
  normalize,
  saturate,
  signOf,
  sub,
  sum,
  TINY,
  type Vec2,
  type Vec3,
  where,
} from '../../language/index.ts';
import { type Highlight, incomingFrom, type Outgoing } from '../lobes/lobe.ts';
import { type Cover, type Source, type StandIn, stretchedHalfway, towardsMiddle } from './source.ts';

/** As a share of its distance. The edges of a narrower rectangle would cancel to noise, so it is widened. */
const NARROWEST = 3e-3;
/** A mirrored ray meets the light's plane at about this cosine or more, and one that leaves the plane is turned back. */
const MOST_GRAZING = 0.02;
/** The squared radius, in radians, beyond which a light's size no longer moves the representative point. */
const WIDEST_SQUARED = 0.5;
// biome-ignore format: a corner to a pair
const CORNERS: readonly Vec2[] = [[-1, -1], [1, -1], [1, 1], [-1, 1]];

/** Seen from a point, in units of the distance to its middle. */
export interface Rectangle {
  readonly middle: Vec3;
  readonly halfSides: readonly [Vec3, Vec3];
  /** The cross product of the sides' directions, which points away from what it lights. */
  readonly backward: Vec3;
}

function pointOn({ middle, halfSides }: Rectangle, [across, up]: Vec2): Vec3 {
  return add(middle, mul(halfSides[0], across), mul(halfSides[1], up));
}

/** An edge's term of twice the irradiance vector: the angle that it spans, times the normal of the plane through it. */
function edgeTerm(start: Vec3, end: Vec3): Vec3 {
  const normal = cross(start, sub(end, start));
  const squared = add(dot(normal, normal), TINY);
  const inverse = inverseSqrt(squared);
  return mul(normal, mul(atan2(mul(squared, inverse), dot(start, end)), inverse));
}

function edgesOf<Corner>(corners: readonly Corner[]): (readonly [Corner, Corner])[] {
  return corners.map((corner, i) => [corner, corners[(i + 1) % corners.length]]);
}

/** The irradiance vector of the part of a convex polygon that lies above a plane through the point. */
function irradianceAbove(corners: readonly Vec3[], normal: Vec3): Vec3 {
  const edges = edgesOf(corners.map((at) => ({ at, height: dot(at, normal) }))).map(([start, end]) => {
    const fall = sub(start.height, end.height);
    const cut = mix(start.at, end.at, saturate(div(start.height, add(fall, mul(signOf(fall), TINY)))));
    const [startsAbove, endsAbove] = [start, end].map(({ height }) => greater(height, 0));
    return {
      term: edgeTerm(where(startsAbove, start.at, cut), where(endsAbove, end.at, cut)),
      exit: where(startsAbove, where(endsAbove, [0, 0, 0], cut), 0),
      entry: where(endsAbove, where(startsAbove, [0, 0, 0], cut), 0),
    };
  });
  const alongHorizon = edgeTerm(sum(edges.map(({ exit }) => exit)), sum(edges.map(({ entry }) => entry)));
  return mul(sum([...edges.map(({ term }) => term), alongHorizon]), 0.5);
}

export function rectangleSource(outgoing: Outgoing, given: Rectangle): Source {
  const [across, up] = given.halfSides.map((side) => mul(side, max(mul(inverseSqrt(dot(side, side)), NARROWEST), 1)));
  const rectangle: Rectangle = { ...given, halfSides: [across, up] };
  const corners = CORNERS.map((corner) => pointOn(rectangle, corner));
  // Seen edge on or from behind it is dark, and what is divided by this is then multiplied by 0.
  const projectedSolidAngle = max(mul(dot(cross(across, up), given.middle), 4), 1e-12);
  const [above, below] = [1, -1].map((side): StandIn => {
    const irradiance = irradianceAbove(corners, mul(outgoing.normal, side));
    const toLight = normalize(irradiance);
    return { incoming: incomingFrom(outgoing, toLight), weight: div(dot(irradiance, toLight), projectedSolidAngle) };
  });
  const cover = (highlight: Highlight): Cover =>
    coverOfRectangle(rectangle, highlight, mul(outgoing.normal, highlight.side), highlight.side > 0 ? above : below);
  return { projectedSolidAngle, above, below, cover };
}

/** From where to where each side's coordinate runs, in the smallest rectangle around the part above the horizon. */
function rangesAbove({ middle, halfSides }: Rectangle, normal: Vec3): Vec2[] {
  const rises = halfSides.map((side) => dot(side, normal));
  return rises.map((rise, axis) => {
    const highest = add(dot(middle, normal), abs(rises[1 - axis]));
    const lowest = clamp(div(negate(highest), add(abs(rise), 1e-12)), -1, 1);
    return where(less(rise, 0), [-1, negate(lowest)], [lowest, 1]);
  });
}

/**
 * An edge's halfway vectors lie on a curve. Each edge is therefore cut in two where it passes the peak, so that a mirror
 * shows the exact outline.
 */
function coverOfRectangle(rectangle: Rectangle, highlight: Highlight, normal: Vec3, part: StandIn): Cover {
  const { middle, halfSides, backward } = rectangle;
  const ray = mirror(highlight.toEye, highlight.basis[2]);
  const towards = dot(ray, backward);
  const hit = sub(mul(ray, div(dot(middle, backward), max(towards, sub(MOST_GRAZING, towards)))), middle);
  const [[left, x, right], [bottom, y, top]] = rangesAbove(rectangle, normal).map(([first, last], axis) => {
    const side = halfSides[axis];
    return [first, clamp(div(dot(hit, side), dot(side, side)), first, last), last];
  });
  // biome-ignore format: an edge to a line
  const outline: Vec2[] = [
    [left, bottom], [x, bottom],
    [right, bottom], [right, y],
    [right, top], [x, top],
    [left, top], [left, y],
  ];
  const image = outline.map((place) => stretchedHalfway(highlight, normalize(pointOn(rectangle, place))));
  const share = mul(sum(edgesOf(image).map(([start, end]) => edgeTerm(start, end)[2])), 0.5 / Math.PI);
  const radiusSquared = min(add(dot(halfSides[0], halfSides[0]), dot(halfSides[1], halfSides[1])), WIDEST_SQUARED);
  const nearest = normalize(pointOn(rectangle, [x, y]));
  const toLight = normalize(mix(nearest, part.incoming.toLight, towardsMiddle(highlight, radiusSquared)));
  return { toLight, weight: part.weight, share: where(greater(part.weight, 0), abs(share), 0) };
}
