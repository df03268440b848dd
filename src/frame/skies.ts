import { type ColorSpace, colorToRgb, type Sky } from '../scene/index.ts';
import { pictureVersion } from '../scene/texture.ts';
import { unit } from '../scene/vector.ts';
import { DAYLIGHT } from '../shading/layouts.ts';
import type { Image } from './images.ts';
import { Memo } from './memo.ts';
import { skyLightOf } from './sky-light.ts';
import { picturesOf, skyMapOf } from './sky-map.ts';

/** Makes the images of skies, again only when they change. */
export class Skies {
  readonly #maps = new Memo<object, Image>();
  readonly #lights = new Memo<Image, Image>();
  #daylight: { key: string; image: Image } | undefined;
  #count = 0;

  /** `undefined` for a procedural sky. */
  mapOf(sky: Sky, space: ColorSpace): Image | undefined {
    const source = sky.faces ?? sky.picture;
    if (!source) return undefined;
    const version = Math.max(...picturesOf(sky).map(pictureVersion));
    return this.#maps.get(source, version, () => skyMapOf(`sky ${++this.#count}`, sky, space), space);
  }

  lightOf(sky: Sky, space: ColorSpace): Image {
    const map = this.mapOf(sky, space);
    if (map) return this.#lights.get(map, 0, () => skyLightOf(`the light of ${map.name}`, map));
    const record = DAYLIGHT.pack(daylightOf(sky, space));
    const key = `${record}`;
    if (this.#daylight?.key !== key) this.#daylight = { key, image: skyLightOf(`daylight ${++this.#count}`, record) };
    return this.#daylight.image;
  }
}

/** The fields of a DAYLIGHT record. */
export function daylightOf(sky: Sky | undefined, space: ColorSpace): Parameters<typeof DAYLIGHT.pack>[0] {
  const [skyZenith, skyHorizon, skyGround] = [sky?.zenith, sky?.horizon, sky?.ground].map((color) =>
    colorToRgb(color ?? [0, 0, 0], space),
  );
  return { skyZenith, skyHorizon, skyGround, skySun: unit(sky?.sun ?? [0, 1, 0]), skyClouds: sky?.clouds ?? 0 };
}
