// Bloom: a share of the light above white is moved to a sum of ever wider blurs (Jimenez 2014).
import { add, div, max, mix, mul, sub, type Vec4, xyz } from '../../language/index.ts';
import { type PresentFeatures, present, presentKey, toneMap } from '../color.ts';
import type { ImageKernel } from './kernel.ts';
import { resampled } from './tent.ts';

const ENLARGING_REACH = 0.5;

/** The part of a colour that is brighter than white, in its own hue. It covers nothing. */
function excess(color: Vec4): Vec4 {
  const peak = max(...xyz(color), 1);
  return [...mul(xyz(color), div(sub(peak, 1), peak)), 0];
}

/** The pyramid's first level. */
export const HALVE_EXCESS: ImageKernel = {
  key: 'halve excess',
  run(inputs) {
    const [{ size, load }] = inputs.images;
    return resampled(inputs, { size, load: (texel) => excess(load(texel)) });
  },
};

/** Enlarges the sum so far, and mixes in a level of the pyramid by the share that is its uniform. */
export const ADD_LEVEL: ImageKernel = {
  key: 'add level',
  run(inputs) {
    const [coarser, level] = inputs.images;
    return mix(resampled(inputs, coarser, ENLARGING_REACH), level.load(inputs.pixel), inputs.uniforms[0]);
  },
};

/** Spreads the light and tone-maps it. Its uniforms are the background and the share that is spread. */
export function bloomKernel(features: PresentFeatures, presents: boolean): ImageKernel {
  return {
    key: `bloom ${presents} ${features.toneMapping} ${presentKey(features)}`,
    run(inputs) {
      const [light, glow] = inputs.images;
      const [red, green, blue, share] = inputs.uniforms;
      const sharp = light.load(inputs.pixel);
      const moved = mul(sub(resampled(inputs, glow, ENLARGING_REACH), excess(sharp)), share);
      const color = toneMap(features, add(sharp, moved));
      return presents ? present(features, [red, green, blue], color) : color;
    },
  };
}
