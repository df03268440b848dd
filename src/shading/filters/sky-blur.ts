// The filters that blur an equirectangular map. Each keeps the sky's energy, however small its sun.
import {
  add,
  atMost,
  clamp,
  cos,
  div,
  exp,
  type Float,
  floor,
  fromIndex,
  loop,
  loopWhile,
  max,
  min,
  mul,
  negate,
  pow,
  sin,
  sqrt,
  square,
  sub,
  sum,
  toIndex,
  type Vec2,
  type Vec4,
  xyz,
} from '../../language/index.ts';
import { daylight } from '../daylight.ts';
import { DAYLIGHT } from '../layouts.ts';
import { distributionGgx } from '../lobes/distribution.ts';
import { SKY_WRAP } from '../pass-inputs.ts';
import { sampleBilinear } from '../sampler.ts';
import { SKY_UNIT } from '../sky.ts';
import { withoutSun } from '../sky-light.ts';
import { directionOfTexel } from './equirectangular.ts';
import type { ImageKernel, ImageReader, KernelInputs } from './kernel.ts';

const TENT = [1 / 8, 3 / 8, 3 / 8, 1 / 8];
/** A Gaussian is cut off at this many standard deviations. */
const GAUSSIAN_REACH = 3;
/** The variance, in square texels, that halving and bilinear reading add to a Gaussian. */
const OTHER_VARIANCE = 0.42;
const NOTHING: Vec4 = [0, 0, 0, 0];

/** A map goes all the way round, and ends at the poles. */
function loadAround({ size: [width, height], load }: ImageReader, [column, row]: Vec2): Vec4 {
  return load([sub(column, mul(floor(div(column, width)), width)), clamp(row, 0, sub(height, 1))]);
}

function colatitudeOf(row: Float, height: Float): Float {
  return mul(add(row, 0.5), div(Math.PI, height));
}

/** In proportion to the solid angle of a row's texels, and 0 beyond the poles. */
function areaOf(row: Float, height: Float): Float {
  return max(sin(colatitudeOf(row, height)), 0);
}

/** Every texel's alpha is 1, so that of a weighted sum is the sum of its weights. */
function meanOf(total: Vec4): Vec4 {
  return div(total, total[3]);
}

/** Halves a map by a tent filter, which blurs without the blocks that a box leaves. */
export const HALVE_SKY: ImageKernel = {
  key: 'halve sky',
  run({ pixel, images: [finer] }) {
    const corner = sub(mul(pixel, 2), 1);
    const rowAt = (row: number): Vec4 =>
      sum(TENT.map((weight, column) => mul(loadAround(finer, add(corner, [column, row])), weight)));
    const weightOf = (row: number): Float => mul(areaOf(add(corner[1], row), finer.size[1]), TENT[row]);
    return meanOf(sum(TENT.map((_, row) => mul(rowAt(row), weightOf(row)))));
  },
};

/** The mean of `load` at whole offsets, weighted by a Gaussian and then by what `load` holds as its alpha. */
function gaussianMean(wanted: Float, farthest: Float, load: (offset: Float) => Vec4): Vec4 {
  const deviation = sqrt(sub(square(wanted), OTHER_VARIANCE));
  const reach = min(floor(add(mul(deviation, GAUSSIAN_REACH), 0.5)), farthest);
  const sharpness = div(-0.5, square(deviation));
  const [, ...total] = loopWhile(
    [1, ...load(0)],
    ([offset]) => atMost(offset, reach),
    ([offset, ...before]) => {
      const pair = add(load(offset), load(negate(offset)));
      return [add(offset, 1), ...add(before, mul(pair, exp(mul(square(offset), sharpness))))];
    },
  );
  return meanOf(total);
}

/** These two make a Gaussian that is round on the sphere. Their uniform is its deviation, in texels at the equator. */
export const BLUR_SKY_ACROSS: ImageKernel = {
  key: 'blur sky across',
  run: ({ pixel, size, images: [source], uniforms: [deviation] }) =>
    gaussianMean(div(deviation, areaOf(pixel[1], size[1])), sub(size[1], 1), (offset) =>
      loadAround(source, add(pixel, [offset, 0])),
    ),
};

export const BLUR_SKY_DOWN: ImageKernel = {
  key: 'blur sky down',
  run: ({ pixel, size, images: [source], uniforms: [deviation] }) =>
    gaussianMean(deviation, size[1], (offset) =>
      mul(loadAround(source, add(pixel, [0, offset])), areaOf(add(pixel[1], offset), size[1])),
    ),
};

/** The mean of a whole small map, weighted by a function of the cosine to the pixel's own direction. */
function convolve({ pixel, size, images: [source] }: KernelInputs, weigh: (cosine: Float) => Float): Vec4 {
  const [width, height] = source.size;
  const own = colatitudeOf(pixel[1], size[1]);
  const step = div(2 * Math.PI, width);
  const first = sub(mul(step, 0.5), mul(add(pixel[0], 0.5), div(2 * Math.PI, size[0])));
  const [recurrence, atFirst, beforeFirst] = [mul(cos(step), 2), cos(first), cos(sub(first, step))];
  const total = loop(toIndex(height), NOTHING, (index, above) => {
    const row = fromIndex(index);
    const colatitude = colatitudeOf(row, height);
    const [constant, swing] = [mul(cos(own), cos(colatitude)), mul(sin(own), sin(colatitude))];
    // The cosine of the difference in longitude goes on by Chebyshev's recurrence.
    const [, , ...inRow] = loop(
      toIndex(width),
      [atFirst, beforeFirst, ...NOTHING],
      (column, [now, last, ...before]) => {
        const weight = weigh(max(add(constant, mul(swing, now)), 0));
        return [
          sub(mul(now, recurrence), last),
          now,
          ...add(before, mul(source.load([fromIndex(column), row]), weight)),
        ];
      },
    );
    return add(above, mul(inRow, sin(colatitude)));
  });
  return meanOf(total);
}

/** By a power of the cosine, which is its uniform. Tent filters cannot do that near the poles. */
export const CONVOLVE_COSINE: ImageKernel = {
  key: 'convolve cosine',
  run: (inputs) => convolve(inputs, (cosine) => pow(cosine, inputs.uniforms[0])),
};

/** By a GGX lobe that is seen head on. Its uniform is the alpha. */
export const CONVOLVE_GGX: ImageKernel = {
  key: 'convolve ggx',
  run: (inputs) =>
    convolve(inputs, (cosine) => mul(distributionGgx(mul(add(cosine, 1), 0.5), inputs.uniforms[0]), cosine)),
};

/** The weighted sum of maps of any size. Its uniforms are the first row and the height of what it fills, and the weights. */
export function mixSkies(count: number): ImageKernel {
  return {
    key: `mix skies ${count}`,
    run({ pixel, size, images, uniforms: [firstRow, rows, ...weights] }) {
      const at = div(add(pixel, [0.5, sub(0.5, firstRow)]), [size[0], rows]);
      return sum(images.map((image, i) => mul(sampleBilinear(image, SKY_WRAP, at), weights[i])));
    },
  };
}

/** Draws the procedural sky into a map. Its uniforms are a DAYLIGHT record. */
export const DRAW_DAYLIGHT: ImageKernel = {
  key: 'draw daylight',
  run({ pixel, size, uniforms }) {
    const sky = DAYLIGHT.read((offset) => uniforms[offset]);
    return [...mul(daylight(sky, directionOfTexel(pixel, size), div(Math.PI / 2, size[1])), 1 / SKY_UNIT), 1];
  },
};

/** Its uniforms are the sun's direction, and the radiance of the sky around it. */
export const REMOVE_SUN: ImageKernel = {
  key: 'remove sun',
  run({ pixel, size, images: [sky], uniforms: [x, y, z, red, green, blue] }) {
    const ceiling = mul([red, green, blue], 1 / SKY_UNIT);
    return [...withoutSun(xyz(sky.load(pixel)), directionOfTexel(pixel, size), [x, y, z], ceiling), 1];
  },
};
