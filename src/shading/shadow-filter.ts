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
  type Mask,
  max,
  mul,
  or,
  square,
  sub,
  sum,
  type Vec2,
  type Vec3,
  when,
  where,
} from '../language/index.ts';
import { isAtFootOfWall, isHollow, passesBehind, widened } from './contact.ts';
import type { FrameShader } from './shader.ts';
import { SHADOW_BOX, SHADOW_TAPS } from './shadow-footprint.ts';

/** The steepest slope, as a tangent, that a surface is believed to keep across the filter. */
export const STEEPEST = 10;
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
export function percentageCloser(shader: FrameShader, point: MapPoint, seesWalls: Mask = true): Float {
  const { frame, fetch } = shader;
  const { at, slopes, toEye, texelDepth } = point;
  const depth = add(max(point.depth, 0), mul(texelDepth, ROUNDING));
  const start = sub(at, (SHADOW_TAPS - 1) / 2);
  const corner = clamp(each(start, floor), 0, sub(frame.shadowSize, SHADOW_TAPS));
  const [columns, rows] = slopes.map((slope, axis) => tapsAlong(sub(start[axis], corner[axis]), slope));
  const depthsFrom = (from: Vec2): readonly Float[] => fetch.shadowDepths(max(point.layer, 0), from);
  const stored = depthsFrom(corner);
  const shareWhere = (isLit: (tap: number, plane: Float) => Mask): Float => {
    const litRows = rows.rises.map((rowRise, row) => {
      const planes = add(columns.rises, add(depth, rowRise));
      return sum(
        columns.weights.map((weight, column) => where(isLit(row * SHADOW_TAPS + column, planes[column]), weight, 0)),
      );
    });
    return mul(dot(litRows, rows.weights), 1 / SHADOW_BOX ** 2);
  };
  const share = shareWhere((tap, plane) => atMost(stored[tap], plane));

  // Only a partly lit point can be wrong on account of a wall, so only those are examined.
  const [mended] = when(and(seesWalls, and(greater(share, 0), less(share, ALMOST_LIT))), [share], () => {
    const shifted = [-1, 1].map((by) => depthsFrom(clamp(add(corner, by), 0, sub(frame.shadowSize, SHADOW_TAPS))));
    const depthAt = widened(SHADOW_TAPS, [stored, ...shifted]);
    const around = { depthAt, side: SHADOW_TAPS, point: sub(at, corner, 0.5), depth, slopes, toEye };
    const [lit] = when(isHollow(around, texelDepth), [share], () => {
      const behind = passesBehind(around, mul(texelDepth, STEEPEST));
      return [shareWhere((tap, plane) => or(atMost(stored[tap], plane), behind[tap]))];
    });
    return [where(isAtFootOfWall(around), 0, lit)];
  });
  return mended;
}

/** The filter's weights along one axis, and how far the surface's plane rises at each tap. */
function tapsAlong(inward: Float, slope: Float): Record<'weights' | 'rises', Float[]> {
  const [first, last] = [mul(square(sub(1, inward)), 0.5), mul(square(inward), 0.5)];
  const weights = [first, sub(1, last), 1, sub(1, first), last];
  // Only a rise towards the light counts: where the plane falls away, it may have ended in an inner corner.
  return { weights, rises: weights.map((_, tap) => max(mul(slope, sub(tap + 1 - SHADOW_TAPS / 2, inward)), 0)) };
}
