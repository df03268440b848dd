// The floor as a point above it sees it: a level rectangle, whose light is in a map.
import {
  add,
  and,
  clamp,
  div,
  type Float,
  greater,
  inverseSqrt,
  log2,
  max,
  mul,
  negate,
  saturate,
  sqrt,
  square,
  sub,
  TINY,
  type Vec3,
  type Vec4,
  when,
} from '../../language/index.ts';
import type { Cone } from '../lobes/lobe.ts';
import type { FrameShader } from '../shader.ts';

/** Texels along each side of the floor's map. */
export const FLOOR_MAP_SIZE = 128;
/** The tangent of a cone's radius, for each unit of its alpha. A matt one's is 1. */
const SPREAD_PER_ALPHA = 1.8;
/** Keeps the edges that a mirror shows from looking jagged. */
const LEAST_SPREAD = 0.01;
/** A floor that fills less of a cone than this is left out. */
const LEAST_SHARE = 0.003;

/** The share of a blur of this radius that lies before a signed distance. Its tails are those of a form factor. */
function before(distance: Float, radius: Float): Float {
  return add(mul(distance, inverseSqrt(add(square(distance), square(radius), TINY)), 0.5), 0.5);
}

/** The floor's radiance times the share of the cone that it fills, and then that share. */
export function floorIn({ frame, fetch }: FrameShader, position: Vec3, normal: Vec3, { axis, alpha }: Cone): Vec4 {
  const height = sub(position[1], frame.floorLevel);
  const spread = clamp(mul(alpha, SPREAD_PER_ALPHA), LEAST_SPREAD, 1);
  const downward = before(negate(axis[1]), mul(spread, sqrt(max(sub(1, square(axis[1])), 0))));
  // No lobe reaches below its own surface.
  const share = mul(downward, saturate(mul(sub(0.99, normal[1]), 4)));
  return when(and(greater(height, 0), greater(share, LEAST_SHARE)), [0, 0, 0, 0], () => {
    // The part of the cone that is below the horizon points lower than its axis does.
    const fall = mul(add(negate(axis[1]), sqrt(add(square(axis[1]), mul(square(spread), 2)))), 0.5);
    const distance = div(height, max(fall, LEAST_SPREAD));
    const hit = add([position[0], position[2]], mul([axis[0], axis[2]], distance));
    const radius = mul(distance, spread);
    const [minX, minZ, maxX, maxZ] = frame.floorExtent;
    const between = (least: Float, most: Float, at: Float): Float =>
      sub(before(sub(most, at), radius), before(sub(least, at), radius));
    const [left, top, right, bottom] = frame.floorWindow;
    const perLength = div([1, 1], sub([right, bottom], [left, top]));
    const level = log2(max(mul(radius, mul(max(...perLength), FLOOR_MAP_SIZE)), 1));
    const seen = fetch.image('floor', mul(sub(hit, [left, top]), perLength), level);
    return mul(seen, mul(share, between(minX, maxX, hit[0]), between(minZ, maxZ, hit[1])));
  });
}
