import { add, atLeast, div, type Float, mul, sub, sum, type Vec4, where, xyz } from '../../language/index.ts';
import { withStraightAlpha } from '../maps.ts';
import type { ImageKernel } from './kernel.ts';

/** The alpha test that the first coarser level applies to each texel. Its cutoff is the pass's uniform. */
export interface CoverageTest {
  readonly channel: number;
  readonly premultiplied: boolean;
}

/** How many texels of a side lie under one of the next level. */
function tapsAlong(side: number): number {
  return side === 1 ? 1 : 2 + (side % 2);
}

/** Their weights, under the texel `index` of `count`. */
function boxWeights(taps: number, index: Float, count: Float): Float[] {
  if (taps < 3) return Array(taps).fill(1 / taps);
  return [...div([sub(count, index), count, add(index, 1)], add(mul(count, 2), 1))];
}

function tested(texel: Vec4, { channel, premultiplied }: CoverageTest, cutoff: Float): Vec4 {
  const passes = where(atLeast(texel[channel], cutoff), 1, 0);
  if (premultiplied) return [...mul(xyz(withStraightAlpha(texel)), passes), passes];
  return texel.with(channel, passes) as unknown as Vec4;
}

/**
 * The next mip level of one that has this size. Each texel is the mean, in linear light, of the area that it covers:
 * two texels each way, or parts of three where a side is odd.
 */
export function mipmapKernel(width: number, height: number, test?: CoverageTest): ImageKernel {
  const taps = [tapsAlong(width), tapsAlong(height)];
  return {
    key: `mipmap ${taps} ${JSON.stringify(test)}`,
    run({ pixel, size, images: [finer], uniforms: [cutoff] }) {
      const [across, down] = taps.map((count, axis) => boxWeights(count, pixel[axis], size[axis]));
      const corner = mul(pixel, 2);
      const load = (column: number, row: number): Vec4 => {
        const texel = finer.load(add(corner, [column, row]));
        return test ? tested(texel, test, cutoff) : texel;
      };
      const rows = down.map((_, row) =>
        weighted(
          across.map((_, column) => load(column, row)),
          across,
        ),
      );
      return weighted(rows, down);
    },
  };
}

function weighted(texels: readonly Vec4[], weights: readonly Float[]): Vec4 {
  const even = weights.every((weight) => weight === weights[0]);
  return even ? mul(sum(texels), weights[0]) : sum(texels.map((texel, i) => mul(texel, weights[i])));
}
