// The blocker pyramid: a shadow map, prefiltered at ever coarser levels, so that a penumbra of any width takes nine taps.
//
// A texel stands for the depths under it by two layers: the farthest, and one that keeps their mean and variance, as in
// variance shadow maps (Donnelly and Lauritzen 2006). Each has its share of the texel, and the rest is empty.
// Depths are sheared so that level ground has none of its own slope, which would hide what stands on it.
// All pyramids share one image. Views stand side by side, levels go down, and each level has a border around it.
import {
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
  less,
  max,
  min,
  mul,
  negate,
  square,
  sub,
  sum,
  TINY,
  toInt,
  type Vec2,
  when,
  where,
} from '../../language/index.ts';
import { SHADOW_BOX, SHADOW_TAPS } from '../shadow-footprint.ts';
import type { ImageKernel, KernelInputs } from './kernel.ts';

export type Blockers = readonly [near: Float, far: Float, nearShare: Float, farShare: Float];

/** Depth is reversed, so an empty texel never counts as the farthest. */
const NEAREST = 1e9;
const EMPTY: Blockers = [NEAREST, NEAREST, 0, 0];
/** The filter spreads into the border's inner ring. The outer ring stays empty, and lookups are clamped to it. */
export const BORDER = 2;

/** A texel of the first level is as wide as the pattern that dithers see-through casters, and so evens it out. */
export const FIRST_REDUCTION = SHADOW_BOX;
const FIRST_WEIGHTS = [1 / 9, 2 / 9, 3 / 9, 2 / 9, 1 / 9];
const HALVING_WEIGHTS = [1 / 8, 3 / 8, 3 / 8, 1 / 8];

/** The texels along a level's side, with its border. `side` is the first level's without, and `scale` is 2^-level. */
export function levelSide(side: Float, scale: Float): Float {
  return sub(2 * BORDER, floor(negate(mul(side, scale))));
}

/** The row at which a level starts, counted from the first level's. */
export function levelTop(side: Float, level: Float, scale: Float): Float {
  return add(floor(mul(side, 2, sub(1, scale))), mul(level, 2 * BORDER + 2));
}

/** The two layers that stand for some weighted depths, none of which lies beyond `far`. */
function merged(depths: readonly Float[], shares: readonly Float[], far: Float): Blockers {
  const heights = sub(depths, far);
  const moments = mul(heights, shares);
  const [cover, first, second] = [sum(shares), sum(moments), dot(moments, heights)];
  const nearShare = min(div(square(first), add(second, TINY)), cover);
  return [add(far, div(second, add(first, TINY))), far, nearShare, sub(cover, nearShare)];
}

function outerProduct(weights: readonly number[]): number[] {
  return weights.flatMap((row) => weights.map((column) => row * column));
}

/** A square of the map's depths, less those of the plane with some slopes through the map's top left. */
function sheared(depths: readonly Float[], corner: Vec2, shear: readonly Float[]): Float[] {
  const [columns, rows] = shear.map((slope, axis) =>
    FIRST_WEIGHTS.map((_, tap) => mul(slope, add(corner[axis], tap + 0.5))),
  );
  return depths.map((depth, i) => sub(depth, columns[i % SHADOW_TAPS], rows[Math.floor(i / SHADOW_TAPS)]));
}

/** The view whose column of the image a pixel is in, and its place in that view's level, inside the border. */
function placeOf({ pixel, uniforms: [side, top] }: KernelInputs): { view: Float; place: Vec2 } {
  const width = levelSide(side, 1);
  const view = floor(div(add(pixel[0], 0.5), width));
  return { view, place: sub(pixel, [mul(view, width), top], BORDER) };
}

/**
 * Its uniforms are the first level's side and top, the maps' side, and the first map and how many there are. Its buffer
 * holds each view's `shear`.
 */
export const FIRST_BLOCKERS: ImageKernel = {
  key: 'first blockers',
  readsShadowMaps: true,
  run(inputs) {
    const [, , mapSide, firstLayer, count] = inputs.uniforms;
    const { view, place } = placeOf(inputs);
    const corner = sub(mul(place, FIRST_REDUCTION), (SHADOW_TAPS - FIRST_REDUCTION) / 2);
    const last = sub(mapSide, SHADOW_TAPS);
    const inMap = and(and(atLeast(min(...corner), 0), atMost(max(...corner), last)), less(view, count));
    return when(inMap, EMPTY, () => {
      const own = min(view, sub(count, 1));
      const shear = [0, 1].map((axis) => floatOf(inputs.word(toInt(add(mul(own, 2), axis)))));
      const stored = inputs.shadowDepths(mapSide, add(firstLayer, own), clamp(corner, 0, last));
      return when(greater(max(0, ...stored), 0), EMPTY, () => {
        const shares = each(outerProduct(FIRST_WEIGHTS), (weight, i) => where(greater(stored[i], 0), weight, 0));
        const depths = sheared(stored, corner, shear);
        return merged(
          depths,
          shares,
          min(NEAREST, ...depths.map((depth, i) => where(greater(stored[i], 0), depth, NEAREST))),
        );
      });
    });
  },
};

/** Its uniforms are the first level's side, its own top, and the top and the side of the level before. */
export const COARSER_BLOCKERS: ImageKernel = {
  key: 'coarser blockers',
  run(inputs) {
    const [side, , finerTop, finerSide] = inputs.uniforms;
    const [image] = inputs.images;
    const { view, place } = placeOf(inputs);
    const corner = add(mul(place, 2), BORDER - 1);
    return when(less(corner[0], finerSide), EMPTY, () => {
      const [columns, rows] = [mul(view, levelSide(side, 1)), finerTop].map((start, axis) =>
        HALVING_WEIGHTS.map((_, tap) =>
          min(add(start, clamp(add(corner[axis], tap), 0, sub(finerSide, 1))), sub(image.size[axis], 1)),
        ),
      );
      const texels = rows.flatMap((row) => columns.map((column) => image.load([column, row])));
      const weights = outerProduct(HALVING_WEIGHTS);
      return merged(
        texels.flatMap((texel) => texel.slice(0, 2)),
        texels.flatMap(([, , nearShare, farShare], i) => mul([nearShare, farShare], weights[i])),
        min(NEAREST, ...texels.map(([, far]) => far)),
      );
    });
  },
};
