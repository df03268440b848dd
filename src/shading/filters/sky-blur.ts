import {
  add,
  clamp,
  div,
  dot,
  floor,
  fromIndex,
  length,
  loop,
  max,
  mul,
  pow,
  sub,
  sum,
  toIndex,
  type Vec2,
  type Vec4,
} from '../../language/index.ts';
import { directionOfTexel } from './equirectangular.ts';
import type { ImageKernel, ImageReader } from './kernel.ts';

const TENT = [1 / 8, 3 / 8, 3 / 8, 1 / 8];

/** A map goes all the way round, and ends at the poles. */
function loadAround({ size: [width, height], load }: ImageReader, [column, row]: Vec2): Vec4 {
  return load([sub(column, mul(floor(div(column, width)), width)), clamp(row, 0, sub(height, 1))]);
}

/** Halves a sky's map by a tent filter, which blurs without the blocks that a box leaves. */
export const HALVE_SKY: ImageKernel = {
  key: 'halve sky',
  run({ pixel, images: [finer] }) {
    const corner = sub(mul(pixel, 2), 1);
    const rowAt = (row: number): Vec4 =>
      sum(TENT.map((weight, column) => mul(loadAround(finer, add(corner, [column, row])), weight)));
    return sum(TENT.map((weight, row) => mul(rowAt(row), weight)));
  },
};

/** Convolves a small map with a power of the cosine, which is its uniform. Tent filters cannot do that near the poles. */
export const CONVOLVE_SKY: ImageKernel = {
  key: 'convolve sky',
  run({ pixel, size, images: [source], uniforms: [exponent] }) {
    const axis = directionOfTexel(pixel, size);
    const total = loop(toIndex(source.size[1]), [0, 0, 0, 0], (row, above) =>
      loop(toIndex(source.size[0]), above, (column, before) => {
        const texel: Vec2 = [fromIndex(column), fromIndex(row)];
        const direction = directionOfTexel(texel, source.size);
        const weight = mul(pow(max(dot(axis, direction), 0), exponent), length([direction[0], direction[2]]));
        return add(before, mul(source.load(texel), weight));
      }),
    );
    return div(total, total[3]);
  },
};
