import type { MapSlot, Picture, Texture } from '../scene/index.ts';
import { pictureVersion } from '../scene/texture.ts';
import { holdsColor, type Look } from '../shading/shader.ts';
import type { Frame } from './frame.ts';
import type { SkyMap } from './sky-map.ts';

/** A picture as a backend stores it. There is one object for each version and use, so it can be a key. */
export interface MapImage {
  readonly picture: Picture;
  /** Whether its colours are sRGB, to be filtered and read in linear light. */
  readonly decoded: boolean;
}

const images = new WeakMap<Picture, { version: number; plain: MapImage; decoded: MapImage }>();

export function mapImage(look: Look, slot: MapSlot, { picture }: Texture): MapImage {
  const version = pictureVersion(picture);
  let known = images.get(picture);
  if (known?.version !== version) {
    known = { version, plain: { picture, decoded: false }, decoded: { picture, decoded: true } };
    images.set(picture, known);
  }
  return look.decodes && holdsColor(slot) ? known.decoded : known.plain;
}

export interface Size {
  readonly width: number;
  readonly height: number;
}

/** Each level is half the last, rounded down, until one texel is left. */
export function mipSizes({ width, height }: Size): Size[] {
  const count = 32 - Math.clz32(Math.max(width, height));
  return Array.from({ length: count }, (_, level) => ({ width: width >> level || 1, height: height >> level || 1 }));
}

/** Every image that a frame reads. */
export function imagesOf({ draws, look, skyMap }: Frame): (MapImage | SkyMap)[] {
  const styles = new Set(draws.map(({ style }) => style));
  const maps = [...styles].flatMap(({ textures }) => [...textures].map(([slot, map]) => mapImage(look, slot, map)));
  return skyMap ? [...maps, skyMap] : maps;
}
