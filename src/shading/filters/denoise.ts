// An edge-avoiding à-trous filter that is guided by variance (Dammertz et al. 2010, Schied et al. 2017). It smooths the
// light over the albedo, so a map's detail comes back whole when the two are multiplied again.
import {
  abs,
  add,
  and,
  atLeast,
  atMost,
  div,
  dot,
  exp2,
  type Float,
  greater,
  less,
  loopWhile,
  max,
  min,
  mul,
  negate,
  square,
  sub,
  sum,
  TINY,
  type Vec2,
  type Vec3,
  type Vec4,
  where,
  xyz,
} from '../../language/index.ts';
import type { FilmPixel } from '../paths/records.ts';
import { albedoOf, filmAt, shadowOf, varianceOf } from './film.ts';
import { type ImageKernel, type KernelInputs, loadClamped } from './kernel.ts';

/**
 * A tap's weight halves for each of these: a squared difference of normals, a slope, and squared deviations of light.
 */
const NORMAL_TOLERANCE = 0.04;
const STEEPEST = 8;
const LIGHT_TOLERANCE = 5;
/** A tap's own variance counts for this much, which lets a firefly spread, and a highlight less so. */
const TAP_VARIANCE = 0.6;
/** The least variance of one sample of a shadow, for a pixel whose samples happen to agree. */
const SHADOW_DOUBT = 1e-3;
/** A catcher in front of a surface counts for this much. */
const LEAST_SHARE = 0.01;
/** On an outline, the variance grows as the catcher's share of the pixel falls to this. */
const FEWEST_CAUGHT = 0.25;
/** The taps reach this many steps each way. */
const REACH = 2;

/** The mean normal and depth of what covers a pixel. */
export const GUIDES: ImageKernel = {
  key: 'guides',
  run(inputs) {
    const { normal, depth, covered } = filmAt(inputs, inputs.pixel);
    return div([...normal, depth], max(covered, 1));
  },
};

/** A value and its variance. That of one pixel is itself noisy, so it is averaged with its neighbours'. */
function noisyKernel(key: string, of: (film: FilmPixel) => Vec4): ImageKernel {
  const varianceAt = (inputs: KernelInputs, offset: Vec2): Float =>
    of(filmAt(inputs, max(min(add(inputs.pixel, offset), sub(inputs.size, 1)), 0)))[3];
  return {
    key,
    run(inputs) {
      const own = of(filmAt(inputs, inputs.pixel));
      const around = [-1, 1].flatMap((step) => [varianceAt(inputs, [step, 0]), varianceAt(inputs, [0, step])]);
      return [...xyz(own), add(mul(own[3], 0.4), mul(sum(around), 0.15))];
    },
  };
}

export const NOISY_LIGHT = noisyKernel('noisy light', (film) => {
  const scale = div(1, mul(albedoOf(film), max(film.covered, 1)));
  const variance = mul(varianceOf(film), scale, scale, square(film.samples));
  return [...mul(film.scattered, scale), sum(variance)];
});

/** The shadow times the share of the samples that fell on a catcher, and that share, so that no other pixel thins it. */
export const NOISY_SHADOW = noisyKernel('noisy shadow', (film) => {
  const shadow = shadowOf(film);
  const share = where(greater(film.unshadowed, 0), max(sub(1, div(film.covered, film.samples)), LEAST_SHARE), 0);
  const variance = div(add(mul(shadow, sub(1, shadow)), SHADOW_DOUBT), film.samples);
  return [mul(shadow, share), share, 0, div(variance, max(share, FEWEST_CAUGHT))];
});

/**
 * Its images are the values and any guides. Its uniforms are the step, and a pixel's size at depth 0 and for each unit
 * of depth.
 */
export const A_TROUS: ImageKernel = {
  key: 'a-trous',
  run({ pixel, size, images: [values, guides], uniforms: [step, sizeAtEye, widening] }) {
    const guideAt = (at: Vec2): Vec4 => (guides ? loadClamped(guides, at) : [0, 0, 0, 0]);
    const [own, guide] = [values.load(pixel), guideAt(pixel)];
    const perDepth = div(1, add(mul(add(sizeAtEye, mul(widening, guide[3])), step, STEEPEST), TINY));
    const tap = (offset: Vec2): readonly Float[] => {
      const at = add(pixel, mul(offset, step));
      const [other, otherGuide] = [loadClamped(values, at), guideAt(at)];
      const [turn, change] = [sub(xyz(otherGuide), xyz(guide)), sub(xyz(other), xyz(own))];
      const distance = add(
        mul(dot(offset, offset), 0.65),
        mul(dot(turn, turn), 1 / NORMAL_TOLERANCE),
        min(mul(abs(sub(otherGuide[3], guide[3])), perDepth), 64),
        div(dot(change, change), add(mul(add(own[3], mul(other[3], TAP_VARIANCE)), LIGHT_TOLERANCE), 1e-12)),
      );
      const inside = and(atLeast(min(...at), 0), less(max(...sub(at, size)), 0));
      const weight = where(and(inside, less(distance, 24)), exp2(negate(distance)), 0);
      return [...mul(xyz(other), weight), mul(other[3], square(weight)), weight];
    };
    const offsets = Array.from({ length: REACH * 2 + 1 }, (_, i) => i - REACH);
    const [, red, green, blue, variance, total] = loopWhile(
      [-REACH, 0, 0, 0, 0, 0] as readonly Float[],
      ([row]) => atMost(row, REACH),
      ([row, ...above]) => [add(row, 1), ...sum([above, ...offsets.map((column) => tap([column, row]))])],
    );
    return [...div([red, green, blue] as Vec3, total), div(variance, square(total))];
  },
};
