// Image-based lighting: the sky as a GGX lobe gathers it, by the split sum (Karis 2013).
//
// One image holds a map for each of a few alphas, from the top down. Each alpha is twice the last, and they end at 1,
// where the lobe is a cosine and the map is the irradiance over pi.
import {
  add,
  clamp,
  dot,
  type Float,
  floor,
  greater,
  less,
  log2,
  max,
  min,
  mix,
  mul,
  square,
  sub,
  type Vec3,
  when,
  where,
  xyz,
} from '../language/index.ts';
import { directionToMap } from './filters/equirectangular.ts';
import type { Cone } from './lobes/lobe.ts';
import type { FrameShader } from './shader.ts';
import { inSky, pictureSky, SKY_UNIT, skyRadiance } from './sky.ts';

export const SKY_LIGHT = { width: 256, height: 128, maps: 6, leastAlpha: 1 / 32 } as const;

/** The radius in radians, for each unit of alpha, of the blur that stands for a lobe's peak without its tail. */
const PEAK_BLUR = 1.6;

/** The cosine of the angle around a sun within which all that is brighter than the sky beside it counts as the sun's. */
export const SUN_CONE = 0.99;

export function withoutSun(radiance: Vec3, direction: Vec3, sun: Vec3, ceiling: Vec3): Vec3 {
  return where(greater(dot(direction, sun), SUN_CONE), min(radiance, ceiling), radiance);
}

/** The mean radiance in a cone, weighted by its lobe. */
export function skyLight(shader: FrameShader, { axis, alpha }: Cone): Vec3 {
  const { frame, fetch, pass } = shader;
  const { height, maps, leastAlpha } = SKY_LIGHT;
  const at = directionToMap(inSky(frame, axis));
  const down = clamp(at[1], 0.5 / height, 1 - 0.5 / height);
  const inMap = (index: Float): Vec3 => xyz(fetch.image('skyLight', [at[0], mul(add(down, index), 1 / maps)], 0));
  const strength = mul(frame.environmentStrength, SKY_UNIT);
  if (alpha === 1) return mul(inMap(maps - 1), strength);

  const widths = mul(alpha, 1 / leastAlpha);
  const position = log2(max(widths, 1));
  const sharper = min(floor(position), maps - 2);
  const gathered = mul(mix(inMap(sharper), inMap(add(sharper, 1)), sub(position, sharper)), strength);
  // A narrower lobe is a blurred mirror and a tail, whose weight grows as alpha^2.
  return when(less(widths, 1), gathered, () => {
    const blur = mul(alpha, PEAK_BLUR);
    const peak = pass.sky === 'picture' ? pictureSky(shader, at, blur) : skyRadiance(shader, axis, blur);
    const shaded = pass.splitsSun
      ? withoutSun(peak, inSky(frame, axis), frame.skySun, mul(frame.skyCeiling, frame.environmentStrength))
      : peak;
    return mix(shaded, gathered, square(widths));
  });
}
