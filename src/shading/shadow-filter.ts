// Percentage-closer filtering (PCF) of a shadow map: all of a hard shadow, and the sharpest part of a soft one.
import {
  add,
  and,
  atMost,
  clamp,
  dot,
  each,
  type Float,
  floor,
  greater,
  less,
  max,
  mul,
  square,
  sub,
  sum,
  type Vec2,
  type Vec3,
  when,
  where,
} from '../language/index.ts';
import { isAtFootOfWall, type Neighbourhood } from './contact.ts';
import type { FrameShader } from './shader.ts';
import { SHADOW_BOX, SHADOW_TAPS } from './shadow-footprint.ts';

/** In texel depths, for the rasteriser's snapping and the floats' rounding. */
const ROUNDING = 0.25;
/** Full light, less the rounding in the sum of the filter's weights. */
const ALMOST_LIT = 0.9999;

/** A point of a surface, in a shadow map. */
export interface MapPoint {
  readonly layer: Float;
  /** In texels, right and down. */
  readonly at: Vec2;
  /** Below 0 beyond the far plane. */
  readonly depth: Float;
  /** How much the depth changes when a point comes nearer by the width of a texel. */
  readonly texelDepth: Float;
  /** The change of the surface's depth for each texel right and down. */
  readonly slopes: Vec2;
  /** The way to the eye: texels right and down, and depth. */
  readonly toEye: Vec3;
}

/**
 * The share of the filter that the light reaches. Each texel is compared with the depth that the surface's own plane
 * has there (Isidoro 2006), which is why there is no bias to adjust.
 */
export function percentageCloser({ frame, fetch }: FrameShader, point: MapPoint, seals = true): Float {
  const { at, slopes, toEye } = point;
  const depth = add(max(point.depth, 0), mul(point.texelDepth, ROUNDING));
  const middle = (SHADOW_TAPS - 1) / 2;
  const start = sub(at, middle);
  const corner = clamp(each(start, floor), 0, sub(frame.shadowSize, SHADOW_TAPS));
  const [columns, rows] = slopes.map((slope, axis) => {
    const inward = sub(start[axis], corner[axis]);
    const [first, last] = [mul(square(sub(1, inward)), 0.5), mul(square(inward), 0.5)];
    const weights = [first, sub(1, last), 1, sub(1, first), last];
    // Only a rise towards the light counts: where the plane falls away, it may have ended in an inner corner.
    const rises = weights.map((_, tap) => max(mul(slope, sub(tap + 0.5 - middle, inward)), 0));
    return { weights, rises };
  });
  const stored = fetch.shadowDepths(max(point.layer, 0), corner);
  const litRows = rows.rises.map((rowRise, row) => {
    const rowDepth = add(depth, rowRise);
    const lit = columns.weights.map((weight, column) =>
      where(atMost(stored[row * SHADOW_TAPS + column], add(rowDepth, columns.rises[column])), weight, 0),
    );
    return sum(lit);
  });
  const share = mul(dot(litRows, rows.weights), 1 / SHADOW_BOX ** 2);
  if (!seals) return share;
  return sealedAtWalls(share, { depths: stored, side: SHADOW_TAPS, point: sub(at, corner, 0.5), depth, slopes, toEye });
}

/** Only a partly lit point can owe its light to a leak, so only those are examined. */
function sealedAtWalls(share: Float, around: Neighbourhood): Float {
  const partlyLit = and(greater(share, 0), less(share, ALMOST_LIT));
  const [sealed] = when(partlyLit, [share], () => [where(isAtFootOfWall(around), 0, share)]);
  return sealed;
}
