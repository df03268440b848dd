import { add, div, mul, sum, type Vec2, type Vec4 } from '../../language/index.ts';
import { CLAMPED } from '../pass-inputs.ts';
import { sampleBilinear } from '../sampler.ts';
import type { ImageKernel, ImageReader, KernelInputs } from './kernel.ts';

// biome-ignore format: the corners of a square
const CORNERS: readonly Vec2[] = [[-1, -1], [1, -1], [-1, 1], [1, 1]];
/** In the finer image's texels. Four bilinear samples this far out weigh its texels 1, 3, 3, 1 each way. */
const HALVING_REACH = 0.75;

/** The mean of four bilinear samples around a point, which hides the squares that one would show. */
export function tent(sample: (at: Vec2) => Vec4, at: Vec2, reach: Vec2): Vec4 {
  return mul(sum(CORNERS.map((corner) => sample(add(at, mul(reach, corner))))), 1 / CORNERS.length);
}

/** An image of any size at the pixel that a kernel makes. `reach` is in that image's texels. */
export function resampled({ pixel, size }: KernelInputs, image: ImageReader, reach = HALVING_REACH): Vec4 {
  return tent((at) => sampleBilinear(image, CLAMPED, at), div(add(pixel, 0.5), size), div([reach, reach], image.size));
}

/** The next level of a pyramid that blurs. */
export const HALVE_SMOOTHLY: ImageKernel = {
  key: 'halve smoothly',
  run: (inputs) => resampled(inputs, inputs.images[0]),
};
