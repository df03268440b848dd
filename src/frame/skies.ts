import type { ColorSpace, Sky } from '../scene/index.ts';
import { pictureVersion } from '../scene/texture.ts';
import { DAYLIGHT } from '../shading/layouts.ts';
import { daylightOf } from './daylight.ts';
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
