// A sky's pictures as one equirectangular map, twice as wide as high. Each level is half as wide as the last and more
// blurred. The classic models mirror all of them, and the physical one only the sharpest.
import type { ColorSpace, Sky, SkyPicture } from '../scene/index.ts';
import { CONVOLVE_COSINE, HALVE_SKY } from '../shading/filters/sky-blur.ts';
import { NARROWEST_SKY } from '../shading/sky.ts';
import { SKY_LIGHT } from '../shading/sky-light.ts';
import { type Image, type ImageLevel, type ImagePass, levelOf, sizeOf } from './images.ts';
import { skySource } from './sky-source.ts';

const NARROWEST = SKY_LIGHT.width;
const WIDEST = 8192;
/** The last levels are convolved with cos^exponent. */
const LOBE_EXPONENTS: Readonly<Record<number, number>> = { [NARROWEST_SKY]: 1, [NARROWEST_SKY * 2]: 20 };

export function picturesOf({ faces, picture }: Sky): readonly SkyPicture[] {
  return faces ?? (picture ? [picture] : []);
}

export function skyMapOf(name: string, sky: Sky, space: ColorSpace): Image {
  const source = skySource(picturesOf(sky), space === 'srgb');
  const width = Math.min(Math.max(2 ** Math.round(Math.log2(source.width)), NARROWEST), WIDEST);
  const map: Image = {
    name,
    width,
    height: width / 2,
    format: 'rgb9e5ufloat',
    levels: Math.log2(width / NARROWEST_SKY) + 1,
    bake: () => [...source.passes(map), ...blurPasses(map)],
  };
  return map;
}

function blurPasses(map: Image): ImagePass[] {
  const passes: ImagePass[] = [];
  let finer: ImageLevel = levelOf(map);
  for (let level = 1; level < map.levels; level++) {
    const output = levelOf(map, level);
    const size = sizeOf(output);
    const exponent = LOBE_EXPONENTS[size.width];
    const halved = exponent
      ? levelOf({ ...size, name: `${map.name} at ${level}`, format: map.format, levels: 1 })
      : output;
    passes.push({ kind: 'image', kernel: HALVE_SKY, inputs: [finer], output: halved });
    if (exponent)
      passes.push({ kind: 'image', kernel: CONVOLVE_COSINE, inputs: [halved], uniforms: [exponent], output });
    finer = halved;
  }
  return passes;
}
