import type { ColorSpace, Sky, SkyPicture } from '../scene/index.ts';
import { pictureVersion } from '../scene/texture.ts';
import { SKY_IRRADIANCE_WIDTH } from '../shading/sky.ts';
import { RGB, SkyGrid, type SkySource, skySource } from './sky-source.ts';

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

const FAINTEST_WEIGHT = 1e-7;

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
  const grid = new SkyGrid(width);
  const row = new Float32Array(width * RGB);
  // The finest level is never held as floats, which would take three times the room.
  let { packed, half } = packAndHalve(width, (index) => {
    source.readRow(row.fill(0), grid, index);
    return row;
  });
  const levels = [packed];
  for (let levelWidth = width / 2; levelWidth >= SKY_IRRADIANCE_WIDTH; levelWidth /= 2) {
    const pixels = half;
    ({ packed, half } = packAndHalve(levelWidth, (index) => pixels.subarray(index * levelWidth * RGB)));
    const exponent = LOBE_EXPONENTS[levelWidth];
    if (exponent) pack(convolve(pixels, new SkyGrid(levelWidth), exponent), packed);
    levels.push(packed);
  }
  return { width, levels };
}

/** Halving is by a tent filter, 1 3 3 1 each way, which blurs without the blocks that a box leaves. */
function packAndHalve(
  width: number,
  rowAt: (index: number) => Float32Array,
): { packed: Uint32Array; half: Float32Array } {
  const height = width / 2;
  const packed = new Uint32Array(width * height);
  const half = new Float32Array((packed.length / 4) * RGB);
  const halfRow = (index: number): Float32Array =>
    half.subarray((Math.min(Math.max(index, 0), height - 1) >> 1) * height * RGB);
  for (let index = 0; index < height; index++) {
    const row = rowAt(index);
    pack(row, packed.subarray(index * width, (index + 1) * width));
    addHalved(row, width, halfRow(index), halfRow(index & 1 ? index + 1 : index - 1));
  }
  return { packed, half };
}

/** Adds a row to the halved row that holds it, and to the next nearest. */
function addHalved(row: Float32Array, width: number, own: Float32Array, other: Float32Array): void {
  for (let column = 0, to = 0; column < width; column += 2) {
    const before = ((column - 1) & (width - 1)) * RGB;
    const first = column * RGB;
    const after = ((column + 2) & (width - 1)) * RGB;
    for (let channel = 0; channel < RGB; channel++, to++) {
      const mean =
        (row[before + channel] + 3 * (row[first + channel] + row[first + RGB + channel]) + row[after + channel]) / 8;
      own[to] += mean * (3 / 8);
      other[to] += mean * (1 / 8);
    }
  }
}

/** A lobe's weights are the same all around a ring, so they are worked out once for each pair of rows. */
function convolve(pixels: Float32Array, { width, height, y, ring }: SkyGrid, exponent: number): Float32Array {
  const blurred = new Float32Array(pixels.length);
  const rowFloats = width * RGB;
  for (let row = 0; row < height; row++) {
    const weights = Float32Array.from({ length: width * height }, (_, i) => {
      const from = Math.floor(i / width);
      const cosine = y[row] * y[from] + ring[row] * ring[from] * Math.cos(((i % width) / width) * 2 * Math.PI);
      return Math.max(cosine, 0) ** exponent * ring[from];
    });
    const total = weights.reduce((sum, weight) => sum + weight);
    for (const [i, weight] of weights.entries()) {
      if (weight < total * FAINTEST_WEIGHT) continue;
      const [source, turn] = [Math.floor(i / width) * rowFloats, (i % width) * RGB];
      for (let at = 0; at < rowFloats; at++)
        blurred[row * rowFloats + at] += (pixels[source + ((at + turn) % rowFloats)] * weight) / total;
    }
  }
  return blurred;
}

const MANTISSA_BITS = 9;
const EXPONENT_BIAS = 15;
const LARGEST = 65_000;

const SCALES = /* @__PURE__ */ Float64Array.from(
  { length: 32 },
  (_, exponent) => 2 ** (EXPONENT_BIAS + MANTISSA_BITS - exponent),
);

const bounded = (value: number): number => (value > 0 ? Math.min(value, LARGEST) : 0);

function pack(pixels: Float32Array, packed: Uint32Array): void {
  for (let i = 0; i < packed.length; i++) {
    const red = bounded(pixels[i * RGB]);
    const green = bounded(pixels[i * RGB + 1]);
    const blue = bounded(pixels[i * RGB + 2]);
    // The number of bits in the largest part, counted from 2^-15, with room for rounding up.
    const exponent = 32 - Math.clz32(Math.max(red, green, blue) * (1 << EXPONENT_BIAS) * 1.002);
    const scale = SCALES[exponent];
    packed[i] = (red * scale + 0.5) | ((green * scale + 0.5) << 9) | ((blue * scale + 0.5) << 18) | (exponent << 27);
  }
}
