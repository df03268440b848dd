import { type ColorSpace, colorToRgb, type Sky } from '../scene/index.ts';
import { unit } from '../scene/vector.ts';
import type { DAYLIGHT } from '../shading/layouts.ts';

/** The fields of a DAYLIGHT record. */
export function daylightOf(sky: Sky | undefined, space: ColorSpace): Parameters<typeof DAYLIGHT.pack>[0] {
  const [skyZenith, skyHorizon, skyGround] = [sky?.zenith, sky?.horizon, sky?.ground].map((color) =>
    colorToRgb(color ?? [0, 0, 0], space),
  );
  return { skyZenith, skyHorizon, skyGround, skySun: unit(sky?.sun ?? [0, 1, 0]), skyClouds: sky?.clouds ?? 0 };
}
