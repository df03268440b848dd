import type { ColorSpace, Sky, SkyPicture } from '../scene/index.ts';
import { pictureVersion } from '../scene/texture.ts';
import { SKY_IRRADIANCE_WIDTH } from '../shading/sky.ts';
import { RGB, type Rows, SkyGrid, type SkySource, skySource } from './sky-source.ts';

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

/** Rows flow down a chain of ever narrower levels, so that no large level is ever held as floats. */
function createSkyMap(source: SkySource): SkyMap {
  const width = Math.min(Math.max(2 ** Math.round(Math.log2(source.width)), NARROWEST), WIDEST);
  const levels: Uint32Array[] = [];
  let rows = source.rows(new SkyGrid(width));
  for (let levelWidth = width; levelWidth >= SKY_IRRADIANCE_WIDTH; levelWidth /= 2) {
    const level = new Uint32Array((levelWidth * levelWidth) / 2);
    const exponent = LOBE_EXPONENTS[levelWidth];
    if (exponent) {
      // Taking these rows draws all the finer levels through the chain.
      const kept = Array.from(rows, (row) => row.slice());
      const pixels = Float32Array.from(kept.flatMap((row) => [...row]));
      pack(convolve(pixels, new SkyGrid(levelWidth), exponent), level);
      rows = kept;
    } else {
      rows = packedInto(level, rows);
    }
    rows = halved(rows, levelWidth);
    levels.push(level);
  }
  return { width, levels };
}

/** Passes the rows on, and packs each on its way. */
function* packedInto(level: Uint32Array, rows: Rows): Rows {
  let at = 0;
  for (const row of rows) {
    const end = at + row.length / RGB;
    pack(row, level.subarray(at, end));
    at = end;
    yield row;
  }
}

/** Halving is by a tent filter, 1 3 3 1 each way, which blurs without the blocks that a box leaves. */
function* halved(rows: Rows, width: number): Rows {
  const [result, ...recent] = Array.from({ length: 5 }, () => new Float32Array((width / 2) * RGB));
  const narrowed = (index: number): Float32Array => recent[Math.max(index, 0) % recent.length];
  let count = 0;
  const blendDownTo = (last: number, below: number): Float32Array =>
    tent(narrowed(last - 2), narrowed(last - 1), narrowed(last), narrowed(below), result);
  for (const row of rows) {
    narrow(row, narrowed(count));
    if (count > 0 && count % 2 === 0) yield blendDownTo(count - 1, count);
    count++;
  }
  yield blendDownTo(count - 1, count - 1);
}

/** Halves a row, whose ends meet. */
function narrow(row: Float32Array, half: Float32Array): void {
  for (let channel = 0; channel < RGB; channel++) {
    let before = row[row.length - RGB + channel];
    let first = row[channel];
    for (let to = channel, from = channel + RGB; to < half.length; to += RGB, from += 2 * RGB) {
      const second = row[from];
      const after = row[from + RGB < row.length ? from + RGB : channel];
      half[to] = (before + 3 * (first + second) + after) / 8;
      before = second;
      first = after;
    }
  }
}

function tent(a: Float32Array, b: Float32Array, c: Float32Array, d: Float32Array, out: Float32Array): Float32Array {
  for (let at = 0; at < out.length; at++) out[at] = (a[at] + 3 * (b[at] + c[at]) + d[at]) / 8;
  return out;
}

/** A lobe's weights are the same all around a ring, so they are worked out once for each pair of rows. */
function convolve(pixels: Float32Array, { width, height, y, ring }: SkyGrid, exponent: number): Float32Array {
  const blurred = new Float32Array(pixels.length);
  const rowFloats = width * RGB;
  const weights = new Float32Array(width * height);
  for (let row = 0; row < height; row++) {
    let total = 0;
    for (let i = 0; i < weights.length; i++) {
      const from = Math.floor(i / width);
      const cosine = y[row] * y[from] + ring[row] * ring[from] * Math.cos(((i % width) / width) * 2 * Math.PI);
      weights[i] = cosine > 0 ? cosine ** exponent * ring[from] : 0;
      total += weights[i];
    }
    const sum = blurred.subarray(row * rowFloats, (row + 1) * rowFloats);
    for (let i = 0; i < weights.length; i++) {
      const weight = weights[i] / total;
      if (weight >= FAINTEST_WEIGHT)
        addTurned(sum, pixels, Math.floor(i / width) * rowFloats, (i % width) * RGB, weight);
    }
  }
  return blurred;
}

/** Adds the ring that begins at `start`, turned by `turn` floats. */
function addTurned(sum: Float32Array, pixels: Float32Array, start: number, turn: number, weight: number): void {
  for (let at = 0; at < sum.length; at++) sum[at] += pixels[start + ((at + turn) % sum.length)] * weight;
}

const MANTISSA_BITS = 9;
const EXPONENT_BIAS = 15;
const LARGEST = 65_000;

const SCALES = /* @__PURE__ */ Float64Array.from(
  { length: 32 },
  (_, exponent) => 2 ** (EXPONENT_BIAS + MANTISSA_BITS - exponent),
);

const bounded = (value: number): number => (value > 0 ? Math.min(value, LARGEST) : 0);
/** The bits of a value, counted from 2^-15, with room for rounding up. */
const magnitude = (value: number): number => (value * (2 ** EXPONENT_BIAS * 1.002)) | 0;

function pack(pixels: Float32Array, packed: Uint32Array): void {
  for (let i = 0; i < packed.length; i++) {
    const red = bounded(pixels[i * RGB]);
    const green = bounded(pixels[i * RGB + 1]);
    const blue = bounded(pixels[i * RGB + 2]);
    const exponent = 32 - Math.clz32(magnitude(red) | magnitude(green) | magnitude(blue));
    const scale = SCALES[exponent];
    packed[i] = (red * scale + 0.5) | ((green * scale + 0.5) << 9) | ((blue * scale + 0.5) << 18) | (exponent << 27);
  }
}
