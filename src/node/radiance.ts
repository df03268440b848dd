// Radiance pictures: three 8-bit mantissas that share an exponent (Ward, "Real Pixels", Graphics Gems II).
import { checkPicture, type HdrPicture } from '../scene/texture.ts';

const EXPONENT_BIAS = 128;
const MANTISSA_STEPS = 256;
const LEAST_EXPONENT = 1 - EXPONENT_BIAS;
const GREATEST_VALUE = (255 / MANTISSA_STEPS) * 2 ** (255 - EXPONENT_BIAS);
/** The format does not allow runs in a narrower picture. */
const LEAST_WIDTH_FOR_RUNS = 8;
/** A count above this starts a run, and any other a stretch of bytes as they are. */
const RUN_FLAG = 128;
const LONGEST_RUN = 127;
const SHORTEST_RUN = 4;

/** The format has no alpha, so the picture is laid over black. `software` is metadata. */
export async function encodeHdr(picture: HdrPicture, { software }: { software?: string } = {}): Promise<Uint8Array> {
  const { width, height } = checkPicture(picture, 'the picture');
  const credit = software ? `SOFTWARE=${software.replace(/\s/g, ' ')}\n` : '';
  const parts: Uint8Array[] = [
    Buffer.from(`#?RADIANCE\n${credit}FORMAT=32-bit_rle_rgbe\n\n-Y ${height} +X ${width}\n`),
  ];
  for (let y = 0; y < height; y++) {
    const row = rgbeOf(picture.data.subarray(y * width * 4, (y + 1) * width * 4));
    parts.push(width < LEAST_WIDTH_FOR_RUNS ? row : runLengthRow(row, width));
  }
  return Buffer.concat(parts);
}

function rgbeOf(rgba: Float32Array): Uint8Array {
  const rgbe = new Uint8Array(rgba.length);
  for (let at = 0; at < rgba.length; at += 4) {
    const red = storable(rgba[at] * rgba[at + 3]);
    const green = storable(rgba[at + 1] * rgba[at + 3]);
    const blue = storable(rgba[at + 2] * rgba[at + 3]);
    // The least power of two that is above all three.
    const exponent = Math.floor(Math.log2(Math.max(red, green, blue))) + 1;
    if (exponent < LEAST_EXPONENT) continue;
    const scale = MANTISSA_STEPS / 2 ** exponent;
    rgbe[at] = red * scale;
    rgbe[at + 1] = green * scale;
    rgbe[at + 2] = blue * scale;
    rgbe[at + 3] = exponent + EXPONENT_BIAS;
  }
  return rgbe;
}

/** Negative light and NaN become 0. */
function storable(value: number): number {
  return value > 0 ? Math.min(value, GREATEST_VALUE) : 0;
}

/** A marker with the width, and then each of the four channels on its own. */
function runLengthRow(rgbe: Uint8Array, width: number): Uint8Array {
  const packed = [2, 2, width >> 8, width & 255];
  const channel = new Uint8Array(width);
  for (let place = 0; place < 4; place++) {
    for (let x = 0; x < width; x++) channel[x] = rgbe[4 * x + place];
    addRuns(channel, packed);
  }
  return Uint8Array.from(packed);
}

function addRuns(bytes: Uint8Array, packed: number[]): void {
  for (let start = 0; start < bytes.length; ) {
    const run = runAt(bytes, start);
    if (run >= SHORTEST_RUN) {
      packed.push(RUN_FLAG + run, bytes[start]);
      start += run;
      continue;
    }
    let end = start + 1;
    while (end < bytes.length && end - start < RUN_FLAG && runAt(bytes, end) < SHORTEST_RUN) end++;
    packed.push(end - start);
    while (start < end) packed.push(bytes[start++]);
  }
}

function runAt(bytes: Uint8Array, start: number): number {
  let length = 1;
  while (length < LONGEST_RUN && bytes[start + length] === bytes[start]) length++;
  return length;
}
