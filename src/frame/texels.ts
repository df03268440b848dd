import { linearToSrgb, type Picture, srgbToLinear } from '../scene/index.ts';
import type { MapImage } from './images.ts';
import type { SkyMap } from './sky-map.ts';

/** For one call of the inner loop. V8 optimises a function better between calls than during one. */
const BYTES_AT_ONCE = 2 ** 14;

/** The bytes to store. Premultiplying is done in linear light. */
export function texelsOf({ picture: { data }, decoded, premultiplied }: MapImage): Picture['data'] {
  if (!premultiplied) return data;
  const texels = new Uint8Array(data);
  const products = productTable(decoded);
  for (let start = 0; start < texels.length; start += BYTES_AT_ONCE)
    premultiply(texels.subarray(start, start + BYTES_AT_ONCE), products);
  return texels;
}

const productTables: Uint8ClampedArray[] = [];

/** Every byte times every alpha, in rows of one alpha. */
function productTable(decoded: boolean): Uint8ClampedArray {
  const linear = Float64Array.from({ length: 256 }, (_, byte) => (decoded ? srgbToLinear(byte / 255) : byte / 255));
  productTables[Number(decoded)] ??= new Uint8ClampedArray(256 * 256).map((_, i) => {
    const product = (linear[i & 255] * (i >> 8)) / 255;
    return (decoded ? linearToSrgb(product) : product) * 255;
  });
  return productTables[Number(decoded)];
}

function premultiply(texels: Uint8Array, products: Uint8ClampedArray): void {
  for (let at = 0; at < texels.length; at += 4) {
    const alpha = texels[at + 3];
    if (alpha === 255) continue;
    for (let channel = at; channel < at + 3; channel++) texels[channel] = products[alpha * 256 + texels[channel]];
  }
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
