import { HALVE_SMOOTHLY } from '../shading/filters/tent.ts';
import { type Image, type ImagePass, levelOf } from './images.ts';

/** Fills an image's mip levels from its first. */
export function blurPasses(image: Image): ImagePass[] {
  return Array.from({ length: image.levels - 1 }, (_, level) => ({
    kind: 'image',
    kernel: HALVE_SMOOTHLY,
    inputs: [levelOf(image, level)],
    output: levelOf(image, level + 1),
  }));
}
