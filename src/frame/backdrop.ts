// The passes that draw what lies behind glass. Two layers of glass show; a third, behind both, is left out.
import { HALVE_SMOOTHLY } from '../shading/filters/tent.ts';
import { PASS_INPUTS } from '../shading/pass-inputs.ts';
import type { GlassRole } from '../shading/shader.ts';
import { type Image, type ImagePass, levelOf, mipCount, namedImage } from './images.ts';
import { CASTING, type Drawing, inLinearLight, type PassList, rasterPass } from './passes.ts';

/** `picture` is how the picture is drawn. A backdrop that is `blurred` has mip levels. */
export function backdropPasses(picture: Drawing, [width, height]: readonly number[], blurred: boolean): PassList {
  const levels = blurred ? mipCount({ width, height }) : 1;
  const nearestGlass = namedImage('the nearest glass', [width, height], PASS_INPUTS.nearestGlass.format);
  const [far, near] = ['far', 'near'].map((name) =>
    namedImage(`the ${name} backdrop`, [width, height], PASS_INPUTS.backdrop.format, levels),
  );
  const { features } = inLinearLight(picture);
  const layer = (glass: GlassRole, backdrop?: Image): Drawing => ({
    ...picture,
    features: { ...features, glass },
    inputs: { ...picture.inputs, nearestGlass, ...(backdrop && { backdrop }) },
  });
  const depths: Drawing = {
    features: { ...CASTING, view: 'data', glass: 'alone' },
    inputs: {},
    antialias: false,
    showsSky: false,
    takes: 'visible',
  };
  const passes = [
    rasterPass(depths, nearestGlass),
    rasterPass(layer('hidden'), far),
    ...blurPasses(far),
    rasterPass(layer('peeled', far), near),
    ...blurPasses(near),
  ];
  return { passes, output: near };
}

export function blurPasses(image: Image): ImagePass[] {
  return Array.from({ length: image.levels - 1 }, (_, level) => ({
    kind: 'image',
    kernel: HALVE_SMOOTHLY,
    inputs: [levelOf(image, level)],
    output: levelOf(image, level + 1),
  }));
}
