import { ADD_LEVEL, HALVE_EXCESS } from '../shading/filters/bloom.ts';
import { blurPasses } from './blur.ts';
import { type Image, type ImagePass, levelOf, mipCount, namedImage, sizeOf } from './images.ts';
import type { PassList } from './passes.ts';

/** The widest blur has about 2^this texels along the picture's longer side. */
const WIDEST = 3;
/** So many blurs share the light equally, whatever the picture's size. */
const BLURS = 5;

/** The passes that blur what is brighter than white in `light`, into an image of half its size. */
export function glowPasses(light: Image): PassList {
  const { width, height } = sizeOf(levelOf(light, 1));
  const levels = Math.max(mipCount({ width, height }) - WIDEST, 1);
  const pyramid = namedImage('the bright light', [width, height], light.format, levels);
  const passes: ImagePass[] = [
    { kind: 'image', kernel: HALVE_EXCESS, inputs: [levelOf(light)], output: levelOf(pyramid) },
    ...blurPasses(pyramid),
  ];
  const glow = { ...pyramid, name: 'the glow' };
  let total = levelOf(pyramid, levels - 1);
  for (let level = levels - 2; level >= 0; level--) {
    const count = levels - level;
    const [inputs, output] = [[total, levelOf(pyramid, level)], levelOf(glow, level)];
    passes.push({ kind: 'image', kernel: ADD_LEVEL, inputs, uniforms: [count > BLURS ? 0 : 1 / count], output });
    total = output;
  }
  return { passes, output: total.image };
}
