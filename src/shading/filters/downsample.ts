import { add, fromIndex, loop, mul, sum, toIndex } from '../../language/index.ts';
import { encodeSrgbExactly, type PresentFeatures, present, presentKey } from '../color.ts';
import type { ImageKernel } from './kernel.ts';

/** Averages blocks of premultiplied texels, and finishes the picture. Its uniforms are the background and the factor. */
export function downsampleKernel(factor: number, features: PresentFeatures): ImageKernel {
  return {
    key: `downsample ${factor} ${presentKey(features)}`,
    run({ pixel, images: [large], uniforms: [red, green, blue, rows] }) {
      const corner = mul(pixel, factor);
      const total = loop(toIndex(rows), [0, 0, 0, 0], (row, above) => {
        const texels = Array.from({ length: factor }, (_, column) => large.load(add(corner, [column, fromIndex(row)])));
        return sum([above, ...texels]);
      });
      return present(features, [red, green, blue], mul(total, 1 / factor ** 2), encodeSrgbExactly);
    },
  };
}
