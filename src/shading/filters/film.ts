// Reads the sums that paths leave on the film, whose planes are a kernel's first images.
import {
  add,
  addInt,
  bitsOf,
  div,
  dot,
  each,
  type Float,
  floatOf,
  fromIndex,
  greater,
  loop,
  max,
  min,
  mul,
  mulInt,
  saturate,
  sqrt,
  square,
  sub,
  TINY,
  toIndex,
  toInt,
  type Vec2,
  type Vec3,
  type Vec4,
  where,
  xyz,
} from '../../language/index.ts';
import { type PresentFeatures, present, presentKey, toneMap } from '../color.ts';
import { isLaidOverPage, shadowOverPage } from '../lighting.ts';
import { FILM, type FilmPixel } from '../paths/records.ts';
import { ROW_WORDS } from '../paths/words.ts';
import type { ImageKernel, KernelInputs } from './kernel.ts';

const PLANES = FILM.words / ROW_WORDS;
/** Added to the albedo that light is divided by, since black would leave nothing to divide by. */
const DARKEST_ALBEDO = 0.02;

export function filmAt({ images }: KernelInputs, pixel: Vec2): FilmPixel {
  return FILM.fieldsOf(images.slice(0, PLANES).flatMap((plane) => plane.load(pixel).map(bitsOf)));
}

/** Of a pixel's mean, from how its batches differ. One batch could be off by as much as it is. */
function varianceOfMean({ samples, batches }: FilmPixel, squares: Float, sumSquared: Float): Float {
  const meanSquared = div(sumSquared, square(samples));
  const spread = max(sub(div(squares, samples), meanSquared), 0);
  return where(greater(batches, 1), div(spread, max(sub(batches, 1), 1)), meanSquared);
}

/** Of the scattered light. */
export function varianceOf(film: FilmPixel): Vec3 {
  return each(film.scattered, (total, i) => varianceOfMean(film, film.squares[i], square(total)));
}

export function albedoOf({ albedo, covered }: FilmPixel): Vec3 {
  return add(div(albedo, max(covered, 1)), DARKEST_ALBEDO);
}

/** The share of a shadow catcher's light that is missing. */
export function shadowOf({ caught, unshadowed }: FilmPixel): Float {
  return saturate(div(sub(unshadowed, caught), max(unshadowed, TINY)));
}

/** Of the mean of samples that are 0 or 1. Evenly spread ones do better than the root of their number. */
function varianceOfShare(share: Float, samples: Float): Float {
  return div(mul(share, sub(1, share)), mul(samples, sqrt(sqrt(samples))));
}

/**
 * About how far a pixel is off, squared, once it is tone-mapped and encoded. The denoiser leaves a share of some of
 * that.
 */
function shownVariance(film: FilmPixel, left: Float): Float {
  const { samples } = film;
  const mean = div(add(film.scattered, film.direct), samples);
  // The encoding is about a square root, and what is far above white no longer shows.
  const slopes = each(mean, (part) => div(0.25, mul(add(part, 0.01), square(square(max(part, 1))))));
  const scattered = mul(dot(varianceOf(film), slopes), 1 / 3);
  const direct = mul(varianceOfMean(film, film.directSquares, dot(film.direct, film.direct)), min(...slopes), 1 / 3);
  const shadow = mul(varianceOfShare(shadowOf(film), samples), square(div(film.catching, samples)), 0.25);
  const alpha = div(varianceOfShare(saturate(div(sub(film.covered, film.clear), samples)), samples), sqrt(samples));
  return add(mul(add(scattered, shadow), left), direct, mul(alpha, 0.25));
}

/** The root of the mean of that over each tile. Its uniforms are the picture's size, the tile's side and that share. */
export function tileErrorKernel(side: number): ImageKernel {
  return {
    key: `tile error ${side}`,
    run(inputs) {
      const [width, height, count, left] = inputs.uniforms;
      const at = (column: Float, row: Float): Vec2 =>
        min(add(mul(inputs.pixel, side), [column, row]), sub([width, height], 1));
      const [total] = loop(toIndex(count), [0], (row, above) =>
        loop(toIndex(count), above, (column, [before]) => [
          add(before, shownVariance(filmAt(inputs, at(fromIndex(column), fromIndex(row))), left)),
        ]),
      );
      return [mul(sqrt(total), 1 / side), 0, 0, 0];
    },
  };
}

export interface Development extends PresentFeatures {
  readonly showsSky: boolean;
  /** Whether the pass's buffer holds premultiplied pixels to lay over the picture. */
  readonly overlaid: boolean;
  /** If not, the output is premultiplied light without a background. */
  readonly presents: boolean;
}

/**
 * After the planes come so many `denoised` images: the light over the albedo, and the shadow. Its uniforms are the
 * background.
 */
export function developKernel(features: Development, denoised: number): ImageKernel {
  const { showsSky, overlaid, presents, toneMapping } = features;
  return {
    key: `develop ${[presentKey(features), toneMapping, showsSky, overlaid, presents, denoised]}`,
    run(inputs) {
      const film = filmAt(inputs, inputs.pixel);
      const [light, smoothShadow] = inputs.images.slice(PLANES).map((image) => image.load(inputs.pixel));
      const scattered = light ? mul(xyz(light), albedoOf(film), film.covered) : film.scattered;
      const shadow = smoothShadow ? div(smoothShadow[0], max(smoothShadow[1], TINY)) : shadowOf(film);
      const perSample = div(1, film.samples);
      const covered = showsSky ? 1 : mul(film.covered, perSample);
      const open = sub(1, mul(film.covered, perSample));
      const opacity = min(div(mul(film.catching, perSample), max(open, TINY)), 1);
      const taken = mul(shadow, opacity);
      const darkened = mul(isLaidOverPage(features) ? shadowOverPage(taken) : taken, open);
      const color = mul(add(scattered, mul(film.direct, showsSky ? sub(1, darkened) : 1)), perSample);
      const alpha = showsSky ? 1 : add(max(sub(covered, mul(film.clear, perSample)), 0), darkened);
      const over = (under: Vec4): Vec4 => (overlaid ? laidOver(inputs, under, presents && features) : under);
      if (!presents) return over([...color, alpha]);
      // What covers part of a pixel is tone-mapped as if it covered all of it.
      const mapped = mul(xyz(toneMap(features, [...div(color, max(covered, TINY)), 1])), covered);
      return present(features, xyz(inputs.uniforms as Vec4), over([...mapped, alpha]));
    },
  };
}

function laidOver({ pixel, size, word }: KernelInputs, under: Vec4, mapping: PresentFeatures | false): Vec4 {
  const first = mulInt(addInt(mulInt(toInt(pixel[1]), toInt(size[0])), toInt(pixel[0])), 4);
  const given = each([0, 1, 2, 3], (i) => floatOf(word(addInt(first, i as number))));
  const alpha = given[3];
  const color = mapping ? mul(xyz(toneMap(mapping, div(given, max(alpha, 1e-6)))), alpha) : xyz(given);
  return add([...color, alpha], mul(under, sub(1, alpha)));
}
