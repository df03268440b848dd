import { linearToSrgb, type Picture, srgbToLinear } from '../scene/index.ts';
import type { MapImage } from './images.ts';
import type { SkyMap } from './sky-map.ts';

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
