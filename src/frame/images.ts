import { linearToSrgb, srgbToLinear } from '../scene/color.ts';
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

/** The bytes to store. Premultiplying is done in linear light. */
export function texelsOf({ picture: { data }, decoded, premultiplied }: MapImage): Picture['data'] {
  if (!premultiplied) return data;
  const productsFor = (alpha: number): Uint8ClampedArray =>
    new Uint8ClampedArray(256).map((_, byte) =>
      decoded ? linearToSrgb((srgbToLinear(byte / 255) * alpha) / 255) * 255 : (byte * alpha) / 255,
    );
  const products: Uint8ClampedArray[] = [];
  const texels = new Uint8Array(data);
  for (let at = 0; at < texels.length; at += 4) {
    const alpha = texels[at + 3];
    if (alpha === 255) continue;
    products[alpha] ??= productsFor(alpha);
    for (let channel = at; channel < at + 3; channel++) texels[channel] = products[alpha][texels[channel]];
  }
  return texels;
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

/** A sky's map is twice as wide as it is high, and stops short of one texel. */
export function skySizes({ width, levels }: SkyMap): Size[] {
  return mipSizes({ width, height: width / 2 }).slice(0, levels.length);
}

/** Every image that a frame reads. */
export function imagesOf({ draws, look, skyMap }: Frame): (MapImage | SkyMap)[] {
  const styles = new Set(draws.map(({ style }) => style));
  const maps = [...styles].flatMap((style) => [...style.textures.keys()].map((slot) => mapImage(look, style, slot)));
  return skyMap ? [...maps, skyMap] : maps;
}
