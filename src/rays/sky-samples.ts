// Draws a table of places in a sky's map, each with a chance in proportion to how far it stands out. They are the
// image of an even grid, so evenly spread numbers pick evenly spread places from it.
import { SKY_SAMPLE, SKY_SAMPLES_ACROSS } from '../shading/paths/records.ts';
import { unpackSharedExponent } from '../shading/texel-formats.ts';

/** This share of the mean brightness is left to the bounces. */
const FLOOR = 0.6;

const GOLDEN = (Math.sqrt(5) - 1) / 2;
/** Odd, so that it comes to each column once. */
const STRIDE = Math.round(SKY_SAMPLES_ACROSS * GOLDEN) | 1;

const EXPONENT_SHIFT = 27;
const MANTISSA = 511;
const UNITS = Float64Array.from({ length: 32 }, (_, e) => unpackSharedExponent((e << EXPONENT_SHIFT) | 1)[0] as number);

export interface SkySamples {
  readonly records: Float32Array;
  readonly skyFloor: number;
  readonly skyDensity: number;
}

/** The sum of an RGB9E5 texel's channels. */
function brightnessOf(texel: number): number {
  return (
    ((texel & MANTISSA) + ((texel >> 9) & MANTISSA) + ((texel >> 18) & MANTISSA)) * UNITS[texel >>> EXPONENT_SHIFT]
  );
}

/** Fills `sums` with the running sum of a row's brightness above a floor, and gives the whole. */
function sumRow(row: Int32Array, floor: number, sums: Float64Array): number {
  let sum = 0;
  for (let column = 0; column < row.length; column++) {
    const excess = brightnessOf(row[column]) - floor;
    if (excess > 0) sum += excess;
    sums[column] = sum;
  }
  return sum;
}

/** The entry of a running sum in which a share of the whole falls, and how far into it. */
function invert(sums: Float64Array, share: number): [index: number, within: number] {
  const wanted = share * sums[sums.length - 1];
  let [low, high] = [0, sums.length - 1];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (sums[middle] > wanted) high = middle;
    else low = middle + 1;
  }
  const before = low > 0 ? sums[low - 1] : 0;
  return [low, (wanted - before) / (sums[low] - before)];
}

/** Bilinear filtering spreads a texel's light as a tent. */
function inTent(share: number): number {
  return share < 0.5 ? Math.sqrt(2 * share) - 1 : 1 - Math.sqrt(2 - 2 * share);
}

/** `texels` are a map of RGB9E5 that is half as high as wide. */
export function sampleSkyMap(texels: Int32Array, width: number): SkySamples {
  const height = width / 2;
  const rowAt = (row: number): Int32Array => texels.subarray(row * width, (row + 1) * width);
  const inRow = new Float64Array(width);
  const sumRows = (floor: number): Float64Array => {
    let sum = 0;
    return new Float64Array(height).map((_, row) => {
      const solidAngle = Math.sin(((row + 0.5) / height) * Math.PI) * (Math.PI / height) ** 2;
      sum += sumRow(rowAt(row), floor, inRow) * solidAngle;
      return sum;
    });
  };
  const whole = sumRows(0)[height - 1];
  const skyFloor = Math.fround((FLOOR * whole) / (4 * Math.PI));
  const rows = sumRows(skyFloor);
  const count = SKY_SAMPLES_ACROSS ** 2;
  if (whole === 0) return { records: SKY_SAMPLE.pack(count, () => ({})), skyFloor, skyDensity: 0 };

  const entries = Array<{ place: number[]; texel: number }>(count);
  let summed = -1;
  // A Fibonacci lattice within each row of the grid, so that no two entries share a height.
  for (let i = 0; i < count; i++) {
    const band = Math.floor(i / SKY_SAMPLES_ACROSS);
    const column = (i * STRIDE) % SKY_SAMPLES_ACROSS;
    const [row, down] = invert(rows, (i + 0.5) / count);
    if (row !== summed) sumRow(rowAt(row), skyFloor, inRow);
    summed = row;
    const [texel, across] = invert(inRow, (column + (((band + 0.5) * GOLDEN) % 1)) / SKY_SAMPLES_ACROSS);
    const place = [texel + inTent(across), row + inTent(down)];
    entries[band * SKY_SAMPLES_ACROSS + column] = { place, texel: texels[row * width + texel] };
  }
  return { records: SKY_SAMPLE.pack(count, (i) => entries[i]), skyFloor, skyDensity: 1 / rows[height - 1] };
}
