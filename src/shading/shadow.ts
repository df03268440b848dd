import {
  abs,
  add,
  addIndex,
  and,
  atLeast,
  atMost,
  clamp,
  div,
  dot,
  each,
  type Float,
  floor,
  fromIndex,
  greater,
  less,
  loop,
  type Mask,
  max,
  mul,
  negate,
  square,
  sub,
  sum,
  TINY,
  toIndex,
  type Vec2,
  type Vec3,
  when,
  where,
} from '../language/index.ts';
import { isAtFootOfWall, type Neighbourhood } from './contact.ts';
import type { Geometry } from './geometry.ts';
import type { LightFields, LightKind, Shader, ShadowViewFields } from './shader.ts';
import { toViewSpace } from './vertex.ts';

/** Texels along a side of the filter. */
export const SHADOW_TAPS = 5;
/** The filter is a box this many texels wide, smoothed by a quadratic B-spline. */
export const SHADOW_BOX = 3;
/** Texels at a map's edge that are read but hold no looked-up point. Views overlap by this much. */
export const SHADOW_MARGIN = 3;
/** Texels by which a point is lifted off its surface. It covers curvature; the slope has its own correction. */
const LIFT = 1;
/** The steepest slope, as a tangent, that a surface is believed to keep across the filter. */
const STEEPEST = 10;
/** In texel depths, for the rasteriser's snapping and the floats' rounding. */
const ROUNDING = 0.25;
/** Full light, less the rounding in the sum of the filter's weights. */
const ALMOST_LIT = 0.9999;
const NOT_FOUND = -1;

/** A point in a shadow map: its layer and texel, then what a `Neighbourhood` says of it. */
type Lookup = readonly [layer: Float, x: Float, y: Float, depth: Float, ...slopes: Vec2, ...toEye: Vec3];

/** 1 in full light and 0 in full shadow: one value, or one for each channel where glass tints it. */
export type Shadow = Float | Vec3;

/** Only points where `needed` holds are looked up. */
export function shadowAt(shader: Shader, surface: Geometry, light: LightFields, kind: LightKind, needed: Mask): Shadow {
  const lit: readonly Float[] = shader.pass.tintsShadows ? [1, 1, 1] : [1];
  const shares = when(needed, lit, () => {
    const [layer, ...place] = findView(shader, surface, light, kind);
    const layerOf = (channel: number): Float => add(layer, mul(shader.frame.shadowChannelStep, channel));
    return when(atLeast(layer, 0), lit, () => lit.map((_, channel) => filter(shader, [layerOf(channel), ...place])));
  });
  return shares.length === 1 ? shares[0] : (shares as unknown as Vec3);
}

type Seen = Pick<Geometry, 'position' | 'faceNormal' | 'toEye'>;

/** A point and its directions, along a light's axes. */
function seenFrom(view: ShadowViewFields, eye: Vec3, { position, faceNormal, toEye }: Geometry): Seen {
  return {
    position: toViewSpace(view, sub(position, eye)),
    faceNormal: toViewSpace(view, faceNormal),
    toEye: toViewSpace(view, toEye),
  };
}

/** A light's views are ordered from sharpest to widest, and the first that holds the point serves it. */
function findView({ frame, fetch }: Shader, surface: Geometry, light: LightFields, kind: LightKind): Lookup {
  const first = toIndex(light.firstShadowView);
  const cascade = kind.directional ? fetch.shadowView(first) : undefined;
  const inCascades = cascade && seenFrom(cascade, [0, 0, 0], surface);
  const half = mul(frame.shadowSize, 0.5);
  const missing: Lookup = [NOT_FOUND, 0, 0, 0, 0, 0, 0, 0, 0];
  return loop(toIndex(light.shadowViewCount), missing, (i, found) =>
    when(less(found[0], 0), found, () => {
      const layer = addIndex(first, i);
      const view = fetch.shadowView(layer);
      const { position, faceNormal, toEye } = inCascades ?? seenFrom(view, light.position, surface);
      const widening = (point: Vec3): Float => (cascade ? 1 : negate(point[2]));
      const lifted = add(position, mul(faceNormal, mul(mul(view.texelSize, LIFT), widening(position))));
      const shrinking = div(1, widening(lifted));
      const inWindow = mul([lifted[0], lifted[1]], shrinking);
      const [right, up] = mul(sub(inWindow, view.center), div(1, view.texelSize));
      const inside = and(greater(shrinking, 0), atMost(max(abs(right), abs(up)), sub(half, SHADOW_MARGIN)));
      return when(inside, found, () => {
        const [atEye, perDepth] = (cascade ?? view).depth;
        const depth = mul(sub(atEye, mul(perDepth, lifted[2])), shrinking);
        // A plane stays a plane in the map: each texel takes its depth further by a tangent of these.
        const texelDepth = mul(view.texelSize, cascade ? negate(perDepth) : mul(atEye, shrinking));
        const facing = cascade ? negate(faceNormal[2]) : mul(dot(faceNormal, lifted), shrinking);
        const tangents = mul([faceNormal[0], negate(faceNormal[1])], div(1, add(facing, TINY)));
        const slopes = mul(clamp(tangents, -STEEPEST, STEEPEST), texelDepth);
        const [eyeRight, eyeUp] = add([toEye[0], toEye[1]], mul(inWindow, cascade ? 0 : toEye[2]));
        return [
          fromIndex(layer),
          add(half, right),
          sub(half, up),
          add(max(depth, 0), mul(texelDepth, ROUNDING)),
          ...slopes,
          eyeRight,
          negate(eyeUp),
          mul(toEye[2], texelDepth),
        ];
      });
    }),
  );
}

/**
 * The share of the filter that the light reaches. Each texel is compared with the depth that the surface's own plane
 * has there (Isidoro 2006), which is why there is no bias to adjust.
 */
function filter({ frame, fetch }: Shader, [layer, x, y, depth, slopeX, slopeY, ...toEye]: Lookup): Float {
  const middle = (SHADOW_TAPS - 1) / 2;
  const start = sub([x, y], middle);
  const corner = clamp(each(start, floor), 0, sub(frame.shadowSize, SHADOW_TAPS));
  const [columns, rows] = [slopeX, slopeY].map((slope, axis) => {
    const inward = sub(start[axis], corner[axis]);
    const [first, last] = [mul(square(sub(1, inward)), 0.5), mul(square(inward), 0.5)];
    const weights = [first, sub(1, last), 1, sub(1, first), last];
    // Only a rise towards the light counts: where the plane falls away, it may have ended in an inner corner.
    const rises = weights.map((_, tap) => max(mul(slope, sub(tap + 0.5 - middle, inward)), 0));
    return { weights, rises };
  });
  const stored = fetch.shadowDepths(max(layer, 0), corner);
  const litRows = rows.rises.map((rowRise, row) => {
    const rowDepth = add(depth, rowRise);
    const lit = columns.weights.map((weight, column) =>
      where(atMost(stored[row * SHADOW_TAPS + column], add(rowDepth, columns.rises[column])), weight, 0),
    );
    return sum(lit);
  });
  const share = mul(dot(litRows, rows.weights), 1 / SHADOW_BOX ** 2);
  const point = sub(sub([x, y], corner), 0.5);
  return sealedAtWalls(share, { depths: stored, side: SHADOW_TAPS, point, depth, slopes: [slopeX, slopeY], toEye });
}

/** Only a partly lit point can owe its light to a leak, so only those are examined. */
function sealedAtWalls(share: Float, around: Neighbourhood): Float {
  const partlyLit = and(greater(share, 0), less(share, ALMOST_LIT));
  const [sealed] = when(partlyLit, [share], () => [where(isAtFootOfWall(around), 0, share)]);
  return sealed;
}
