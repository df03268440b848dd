import type { ColorSpace, Sky, SkyPicture } from '../scene/index.ts';
import { pictureVersion } from '../scene/texture.ts';
import { SKY_IRRADIANCE_WIDTH } from '../shading/sky.ts';
import { type SkySource, skySource } from './sky-source.ts';

/**
 * A sky's pictures as one equirectangular map in `rgb9e5ufloat`, twice as wide as high. Each level is half as wide as
 * the last and more blurred, down to the light that a matt surface gathers.
 */
export interface SkyMap {
  readonly width: number;
  readonly levels: readonly Uint32Array[];
}

const NARROWEST = 256;
const WIDEST = 8192;
/** The last levels are convolved with cos^exponent, which a pyramid of tent filters cannot do near the poles. */
const LOBE_EXPONENTS: Readonly<Record<number, number>> = { [SKY_IRRADIANCE_WIDTH]: 1, [SKY_IRRADIANCE_WIDTH * 2]: 20 };
const RGB = 3;

const maps = new WeakMap<object, { version: number } & Partial<Record<ColorSpace, SkyMap>>>();

export function skyMapOf(sky: Sky, space: ColorSpace): SkyMap {
  const owner = sky.faces ?? sky.picture ?? sky;
  const version = Math.max(...(sky.faces ?? [sky.picture as SkyPicture]).map(pictureVersion));
  const last = maps.get(owner);
  const known = last?.version === version ? last : { version };
  maps.set(owner, known);
  known[space] ??= createSkyMap(skySource(sky, space));
  return known[space];
}

function createSkyMap(source: SkySource): SkyMap {
  const width = Math.min(Math.max(2 ** Math.round(Math.log2(source.width)), NARROWEST), WIDEST);
  let pixels = resample(source, width);
  const levels = [pack(pixels)];
  for (let levelWidth = width / 2; levelWidth >= SKY_IRRADIANCE_WIDTH; levelWidth /= 2) {
    pixels = halve(pixels, levelWidth);
    const exponent = LOBE_EXPONENTS[levelWidth];
    levels.push(pack(exponent ? convolve(pixels, levelWidth, exponent) : pixels));
  }
  return { width, levels };
}

type Visitor = (at: number, x: number, y: number, z: number, u: number, v: number) => void;

/** Visits the texels of a map with their directions. Its middle lies along -Z. */
function forEachTexel(width: number, visit: Visitor): void {
  const longitudes = Float64Array.from({ length: width }, (_, column) => ((column + 0.5) / width - 0.5) * 2 * Math.PI);
  const [sines, cosines] = [longitudes.map(Math.sin), longitudes.map(Math.cos)];
  for (let row = 0; row < width / 2; row++) {
    const v = (row + 0.5) / (width / 2);
    const [ring, y] = [Math.sin(v * Math.PI), Math.cos(v * Math.PI)];
    for (let column = 0; column < width; column++) {
      visit((row * width + column) * RGB, ring * sines[column], y, -ring * cosines[column], (column + 0.5) / width, v);
    }
  }
}

function resample(source: SkySource, width: number): Float32Array {
  const pixels = new Float32Array(((width * width) / 2) * RGB);
  forEachTexel(width, (at, x, y, z, u, v) => source.read(pixels, at, x, y, z, u, v));
  return pixels;
}

/** A tent filter, 1 3 3 1 each way, which blurs without the blocks that a box leaves. */
function halve(pixels: Float32Array, width: number): Float32Array {
  const weights = [1 / 8, 3 / 8, 3 / 8, 1 / 8];
  const half = new Float32Array(pixels.length / 4);
  for (let row = 0; row < width / 2; row++) {
    for (let tap = 0; tap < 16; tap++) {
      const fromRow = Math.min(Math.max(row * 2 - 1 + (tap >> 2), 0), width - 1);
      const weight = weights[tap >> 2] * weights[tap & 3];
      for (let column = 0, to = row * width * RGB; column < width; column++, to += RGB) {
        const fromColumn = (column * 2 - 1 + (tap & 3)) & (width * 2 - 1);
        const from = (fromRow * width * 2 + fromColumn) * RGB;
        half[to] += pixels[from] * weight;
        half[to + 1] += pixels[from + 1] * weight;
        half[to + 2] += pixels[from + 2] * weight;
      }
    }
  }
  return half;
}

function convolve(pixels: Float32Array, width: number, exponent: number): Float32Array {
  const blurred = new Float32Array(pixels.length);
  forEachTexel(width, (to, towardX, towardY, towardZ) => {
    let total = 0;
    forEachTexel(width, (from, x, y, z) => {
      const cosine = x * towardX + y * towardY + z * towardZ;
      if (cosine <= 0) return;
      const weight = cosine ** exponent * Math.sqrt(1 - y * y);
      for (let channel = 0; channel < RGB; channel++) blurred[to + channel] += pixels[from + channel] * weight;
      total += weight;
    });
    for (let channel = 0; channel < RGB; channel++) blurred[to + channel] /= total;
  });
  return blurred;
}

const MANTISSA_BITS = 9;
const EXPONENT_BIAS = 15;
const LARGEST = 65_000;

function pack(pixels: Float32Array): Uint32Array {
  const scales = Float64Array.from({ length: 32 }, (_, exponent) => 2 ** (EXPONENT_BIAS + MANTISSA_BITS - exponent));
  const bounded = (value: number): number => (value > 0 ? Math.min(value, LARGEST) : 0);
  const packed = new Uint32Array(pixels.length / RGB);
  for (let i = 0; i < packed.length; i++) {
    const red = bounded(pixels[i * RGB]);
    const green = bounded(pixels[i * RGB + 1]);
    const blue = bounded(pixels[i * RGB + 2]);
    // The number of bits in the largest part, counted from 2^-15, with room for rounding up.
    const exponent = 32 - Math.clz32(Math.max(red, green, blue) * 1.002 * 2 ** EXPONENT_BIAS);
    const scale = scales[exponent];
    packed[i] = (red * scale + 0.5) | ((green * scale + 0.5) << 9) | ((blue * scale + 0.5) << 18) | (exponent << 27);
  }
  return packed;
}
