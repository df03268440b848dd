// The shadow of a light with a size, after percentage-closer soft shadows (Fernando 2005): the filter is as wide as the
// light looks from the point, at the distance of what blocks it. In place of random taps it walks down the blocker
// pyramid, and each level gives the part of the shadow whose penumbra is as wide as that level's filter.
import {
  abs,
  add,
  and,
  atLeast,
  atMost,
  clamp,
  div,
  dot,
  each,
  type Float,
  floatOf,
  floor,
  greater,
  inAnyLane,
  less,
  log2,
  loopWhile,
  type Mask,
  max,
  min,
  mul,
  negate,
  or,
  saturate,
  shiftLeft,
  sqrt,
  square,
  sub,
  sum,
  TINY,
  toInt,
  type Vec2,
  type Vec3,
  when,
  where,
} from '../language/index.ts';
import { BORDER, FIRST_REDUCTION, levelSide, levelTop } from './filters/blockers.ts';
import type { FrameShader } from './shader.ts';
import { type MapPoint, percentageCloser } from './shadow-filter.ts';
import { NARROW_LIGHT, SHADOW_MARGIN } from './shadow-footprint.ts';

/** The radius, in a level's own texels, of the disc whose penumbra its filter matches. */
export const FILTER_RADIUS = 1.2;
/**
 * A map holds only the side of a solid that faces the light, though the far side casts too. Blockers whose distances
 * spread are taken for such a solid, which reaches this many standard deviations nearer to the point.
 */
const THICKNESS = 1.2;
/** A texel of a finer level than this may miss what lies in the filters below it. */
export const FINEST_LOOKOUT = 2;
/** Shares that differ by less than this are the same to the eye. */
const FAINT = 0.002;
/** The level below the first, which is the map itself. */
const MAP = -1;

/** What a soft shadow needs of the view that serves a point. */
export interface Penumbra {
  /** The penumbra's radius, in the map's texels, for each unit of depth between the blocker and the point. */
  readonly growth: Float;
  /** The widest that it can be at this point. */
  readonly widest: Float;
  readonly shear: Vec2;
  /** Those of the smooth surface. A wide filter that went by the facets' would show them. */
  readonly slopes: Vec2;
  /** The top left of the view's pyramid. */
  readonly origin: Vec2;
}

/** The level whose filter is at least as wide as a penumbra with a radius of so many of the map's texels. */
export function levelFor(radius: Float): Float {
  return negate(floor(negate(log2(add(mul(radius, 1 / (FILTER_RADIUS * FIRST_REDUCTION)), TINY)))));
}

/** `exp2` is only nearly exact, which would misplace a level's rows. */
function exactPowerOfTwo(exponent: Float): Float {
  return floatOf(shiftLeft(toInt(add(exponent, 127)), 23));
}

/** The share of the light that reaches a point. */
export function softShadow(shader: FrameShader, point: MapPoint, penumbra: Penumbra, mayBeNarrow: boolean): Float {
  const top = clamp(levelFor(penumbra.widest), MAP, sub(shader.frame.blockerLevels, 2));
  const [share] = when(holdsAnything(shader, point, penumbra, max(add(top, 1), FINEST_LOOKOUT)), [1], () => [
    walkDown(shader, point, penumbra, top, mayBeNarrow),
  ]);
  return share;
}

/** One texel of a level spans all but the faintest fringe of the finer levels' filters, so where it is empty all is lit. */
function holdsAnything({ frame, fetch }: FrameShader, { at }: MapPoint, { origin }: Penumbra, level: Float): Mask {
  const scale = exactPowerOfTwo(negate(level));
  const place = add(each(mul(at, mul(scale, 1 / FIRST_REDUCTION)), floor), BORDER);
  const texel = clamp(place, 0, sub(levelSide(frame.blockerSide, scale), 1));
  const [, , ...shares] = fetch.texel('blockers', add(texel, origin, [0, levelTop(frame.blockerSide, level, scale)]));
  return greater(sum(shares), 0);
}

function walkDown(shader: FrameShader, point: MapPoint, penumbra: Penumbra, top: Float, mayBeNarrow: boolean): Float {
  const { shadowSize } = shader.frame;
  const start: Walk = [top, exactPowerOfTwo(negate(top)), 1, 0, 1, 0, 0, 0, 1];
  const { shear } = penumbra;
  const sheared = { ...point, depth: sub(point.depth, dot(point.at, shear)), slopes: sub(penumbra.slopes, shear) };
  const walk = loopWhile(
    start,
    // Lanes that have finished go on too, so that a level's loads need not wait for the result of the one before.
    ([level, , open]) => inAnyLane(and(atLeast(level, 0), greater(open, 0))),
    (before) => stepDown(before, blockersAt(shader, sheared, penumbra, before[0], before[1])),
  );
  const half = mul(shadowSize, 0.5);
  const inMap = atMost(max(...each(sub(point.at, half), abs)), sub(half, SHADOW_MARGIN));
  const isNarrow = and(mayBeNarrow, less(mul(penumbra.growth, point.texelDepth), NARROW_LIGHT));
  const [sharp] = when(and(greater(walk[2], 0), inMap), [0], () => [sub(1, percentageCloser(shader, point, isNarrow))]);
  const [, , , blocked, remaining, darkest, lastPart, lastFit, nearer] = walk;
  const contact = pairOf(lastPart, lastFit, mul(sharp, nearer), nearer);
  return saturate(sub(1, max(add(blocked, mul(remaining, sharp)), darkest, contact)));
}

/** What one level's filter sees. */
interface Seen {
  /** The share of it that is blocked. */
  readonly blocked: Float;
  /** Whether it holds anything so near to the point, or behind it, that finer levels may count. */
  readonly holdsNear: Mask;
  /** The radius of the blockers' mean penumbra, over that of the filter. */
  readonly width: Float;
}

/**
 * The coarsest levels that fit their blockers decide `blocked`, and leave `remaining` to finer ones. That alone would
 * lose a contact shadow inside a wide penumbra, so `darkest` is the most that any two neighbouring levels block.
 */
type Walk = readonly [
  level: Float,
  scale: Float,
  open: Float,
  blocked: Float,
  remaining: Float,
  darkest: Float,
  lastPart: Float,
  lastFit: Float,
  nearer: Float,
];

function stepDown([level, scale, ...before]: Walk, seen: Seen): Walk {
  const [open, blockedBefore, remainingBefore, darkest, lastPart, lastFit] = before;
  const wideEnough = saturate(sub(mul(seen.width, 2), 1));
  const nearer = sub(1, wideEnough);
  const fit = min(wideEnough, saturate(sub(2, seen.width)));
  const part = mul(fit, seen.blocked);
  const blocked = add(blockedBefore, mul(remainingBefore, wideEnough, seen.blocked));
  const remaining = mul(remainingBefore, nearer);
  const goesOn = and(or(seen.holdsNear, greater(mul(remaining, seen.blocked), FAINT)), less(blocked, 1 - FAINT));
  const darker = max(darkest, pairOf(lastPart, lastFit, part, fit));
  const after = [where(goesOn, 1, 0), blocked, remaining, darker, part, fit, nearer] as const;
  return [sub(level, 1), mul(scale, 2), ...where(and(atLeast(level, 0), greater(open, 0)), after, before)];
}

/** Blockers between two levels are shared out over both. Where both fit in full, they are not counted twice. */
function pairOf(coarser: Float, coarserFit: Float, finer: Float, finerFit: Float): Float {
  return div(add(coarser, finer), max(add(coarserFit, finerFit), 1));
}

/** Three texels along one axis, under a quadratic B-spline. `place` is in the level's texels. */
function tapsAlong(place: Float, start: Float, last: Float, slope: Float) {
  const middle = floor(place);
  const inward = sub(place, middle);
  const [before, after] = [mul(square(sub(1, inward)), 0.5), mul(square(inward), 0.5)];
  return [before, sub(1, before, after), after].map((weight, tap) => ({
    weight,
    texel: add(start, clamp(add(middle, tap - 1 + BORDER), 0, last)),
    rise: max(mul(slope, sub(tap - 0.5, inward)), 0),
  }));
}

function blockersAt(
  { frame, fetch }: FrameShader,
  { at, depth, texelDepth, slopes }: MapPoint,
  { growth, widest, origin }: Penumbra,
  anyLevel: Float,
  anyScale: Float,
): Seen {
  // A lane whose walk has ended still reads.
  const [level, scale] = [max(anyLevel, 0), min(anyScale, 1)];
  const shrinking = mul(scale, 1 / FIRST_REDUCTION);
  const starts = add(origin, [0, levelTop(frame.blockerSide, level, scale)]);
  const last = sub(levelSide(frame.blockerSide, scale), 1);
  // A coarse texel blurs the surface's own slope, so a blocker fades in over a height of about that. Heights are in such units.
  const steepness = add(abs(slopes[0]), abs(slopes[1]));
  const fade = add(mul(steepness, 0.5), mul(texelDepth, 0.25));
  const perFade = div(1, fade);
  const sharpness = mul(shrinking, perFade);
  const lowest = add(mul(depth, sharpness), mul(steepness, perFade, 0.2));
  const [columns, rows] = [0, 1].map((axis) =>
    tapsAlong(mul(at[axis], shrinking), starts[axis], last, mul(slopes[axis], perFade)),
  );
  let [sums, farthest]: [Vec3, Float | undefined] = [[0, 0, 0], undefined];
  for (const row of rows) {
    for (const column of columns) {
      const [near, far, ...shares] = fetch.texel('blockers', [column.texel, row.texel]);
      const heights = sub(mul([near, far], sharpness), add(lowest, row.rise, column.rise));
      const blocking = mul(saturate(heights), shares, mul(row.weight, column.weight));
      const moments = mul(blocking, heights);
      sums = add(sums, [sum(blocking), sum(moments), dot(moments, heights)]);
      farthest = min(farthest ?? far, far);
    }
  }
  const [blocked, ...moments] = sums;
  const [mean, meanSquare] = mul(moments, div(1, add(blocked, FAINT)));
  const height = max(sub(mean, mul(sqrt(max(sub(meanSquare, square(mean)), 0)), THICKNESS)), 0);
  return {
    blocked,
    holdsNear: less(mul(sub(farthest as Float, depth), growth, shrinking), FILTER_RADIUS),
    width: mul(min(mul(height, mul(fade, growth)), mul(widest, shrinking)), 1 / FILTER_RADIUS),
  };
}
