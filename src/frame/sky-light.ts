// The passes that filter a sky for GGX lobes. Nothing is sampled at random, so a small sun neither sparkles nor vanishes.
//
// A wide lobe is integrated over a whole small map. A narrow one is the narrowest of those, which has its tail, and a
// few Gaussians, which a GGX lobe is a mixture of.
import type { ImageKernel } from '../shading/filters/kernel.ts';
import {
  BLUR_SKY_ACROSS,
  BLUR_SKY_DOWN,
  CONVOLVE_GGX,
  DRAW_DAYLIGHT,
  HALVE_SKY,
  mixSkies,
  REMOVE_SUN,
} from '../shading/filters/sky-blur.ts';
import { PASS_INPUTS } from '../shading/pass-inputs.ts';
import { SKY_LIGHT } from '../shading/sky-light.ts';
import { type Image, type ImageLevel, type ImagePass, levelOf, namedImage, sizeOf } from './images.ts';
import type { SkySun } from './sky-survey.ts';

/** The alphas that are integrated, and the widths of their maps. */
const WIDE_LOBES = [
  { alpha: 1 / 8, width: 64 },
  { alpha: 1 / 4, width: 64 },
  { alpha: 1 / 2, width: 32 },
  { alpha: 1, width: 64 },
];

/** The Gaussians: how often the map is halved for each, and its deviation in the texels of that. */
const GAUSSIANS = [
  { halvings: 0, deviation: 1 },
  { halvings: 1, deviation: 1 },
  { halvings: 2, deviation: 1 },
  { halvings: 2, deviation: 2 },
];

/** For the alphas 1/32 and 1/16, the weights of the Gaussians and of the lobe of 1/8. Each is within 5% of its lobe. */
const NARROW_LOBES = [
  [0.17885, 0.51232, 0.2186, 0.0349, 0.05533],
  [0, 0.18681, 0.48406, 0.10622, 0.22291],
];

/** From a sky's map, less its `sun`, or else from the DAYLIGHT record of a procedural sky. */
export function skyLightOf(name: string, source: Image | Float32Array, sun?: SkySun): Image {
  const { width, height, maps } = SKY_LIGHT;
  const image: Image = {
    ...namedImage(name, [width, height * maps], PASS_INPUTS.skyLight.format),
    bake: () => filterPasses(image, source, sun),
  };
  return image;
}

function filterPasses(image: Image, source: Image | Float32Array, sun?: SkySun): ImagePass[] {
  const passes: ImagePass[] = [];
  const run = (kernel: ImageKernel, width: number, inputs: ImageLevel[], uniforms: number[] = []): ImageLevel => {
    const output = levelOf(namedImage(`${image.name}, step ${passes.length}`, [width, width / 2], image.format));
    passes.push({ kind: 'image', kernel, inputs, uniforms, output });
    return output;
  };
  const { width } = SKY_LIGHT;
  const whole =
    source instanceof Float32Array
      ? run(DRAW_DAYLIGHT, width, [], [...source])
      : levelOf(source, Math.log2(source.width / width));
  const full = sun ? run(REMOVE_SUN, width, [whole], [...sun.direction, ...sun.ceiling]) : whole;
  const half = run(HALVE_SKY, width / 2, [full]);
  const quarter = run(HALVE_SKY, width / 4, [half]);

  const wide = WIDE_LOBES.map(({ alpha, width }) => run(CONVOLVE_GGX, width, [quarter], [alpha]));
  const gaussians = GAUSSIANS.map(({ halvings, deviation }) => {
    const sharp = [full, half, quarter][halvings];
    const { width } = sizeOf(sharp);
    return run(BLUR_SKY_DOWN, width, [run(BLUR_SKY_ACROSS, width, [sharp], [deviation])], [deviation]);
  });
  const mixtures = [
    ...NARROW_LOBES.map((weights) => ({ inputs: [...gaussians, wide[0]], weights })),
    ...wide.map((map) => ({ inputs: [map], weights: [1] })),
  ];
  return [...passes, ...mixtures.map(({ inputs, weights }, index) => fillMap(image, index, inputs, weights))];
}

function fillMap(image: Image, index: number, inputs: ImageLevel[], weights: number[]): ImagePass {
  const { height } = SKY_LIGHT;
  const rows = [index * height, (index + 1) * height] as const;
  const uniforms = [rows[0], height, ...weights];
  return { kind: 'image', kernel: mixSkies(inputs.length), inputs, uniforms, output: levelOf(image), rows };
}
