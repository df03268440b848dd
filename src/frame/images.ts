import type { MapSlot, Picture, Texture } from '../scene/index.ts';
import { pictureVersion } from '../scene/texture.ts';
import { holdsColor, type Look } from '../shading/shader.ts';
import type { Frame } from './frame.ts';
import type { SkyMap } from './sky-map.ts';
import type { Style } from './styles.ts';

/** A picture as a backend stores it. There is one object for each version and use, so it can be a key. */
export interface MapImage {
  readonly picture: Picture;
  /** Whether its colours are sRGB, to be filtered and read in linear light. */
  readonly decoded: boolean;
  readonly premultiplied: boolean;
}

const images = new WeakMap<Picture, { version: number; byUse: MapImage[] }>();

export function mapImage(look: Look, { textures, features }: Style, slot: MapSlot): MapImage {
  const { picture } = textures.get(slot) as Texture;
  const version = pictureVersion(picture);
  const known = images.get(picture);
  const byUse = known?.version === version ? known.byUse : [];
  images.set(picture, { version, byUse });
  const decoded = look.decodes && holdsColor(slot);
  const premultiplied = !!features.maps[slot]?.premultiplied;
  const use = Number(decoded) * 2 + Number(premultiplied);
  byUse[use] ??= { picture, decoded, premultiplied };
  return byUse[use];
}

/** Every image that a frame reads. */
export function imagesOf({ draws, look, skyMap }: Frame): (MapImage | SkyMap)[] {
  const styles = new Set(draws.map(({ style }) => style));
  const maps = [...styles].flatMap((style) => [...style.textures.keys()].map((slot) => mapImage(look, style, slot)));
  return skyMap ? [...maps, skyMap] : maps;
}
