// OpenEXR, as its "File Layout" document describes it: one part, scan lines, half floats and ZIP compression.
import { promisify } from 'node:util';
import { deflate } from 'node:zlib';
import { checkPicture, type HdrPicture } from '../scene/texture.ts';

const MAGIC = 20_000_630;
const VERSION = 2;
const HALF_TYPE = 1;
const ZIP_COMPRESSION = 3;
const INCREASING_Y = 0;
const LINES_PER_BLOCK = 16;
const OFFSET_BYTES = 8;
/** Enough to fill the thread pool. Waiting for the oldest bounds the memory, and lets the event loop turn. */
const BLOCKS_AT_ONCE = 6;

const ALPHA = 3;
/** Each channel's place in a pixel. The format wants them in alphabetical order. */
const CHANNELS = { A: ALPHA, B: 2, G: 1, R: 0 } as const;
const PLACES: readonly number[] = Object.values(CHANNELS);

const HALF = { greatest: 65_504, leastNormal: 2 ** -14, leastStep: 2 ** -24, signBit: 0x8000 } as const;
/** A float has 13 more bits of mantissa than a half, and its exponent's bias is greater by 112. */
const EXTRA_BITS = 13;
const EXTRA_BIAS = 112 << 23;

const scratch = new Float32Array(1);
const scratchBits = new Int32Array(scratch.buffer);

/**
 * RGBA in half floats. Colours are multiplied by alpha, as the format requires. `software` is metadata.
 *
 * @example
 * await writeFile('light.exr', await encodeExr(await renderer.renderHdr(scene)));
 */
export async function encodeExr(picture: HdrPicture, { software }: { software?: string } = {}): Promise<Uint8Array> {
  const { height } = checkPicture(picture, 'the picture');
  const packing: Promise<Buffer>[] = [];
  for (let top = 0; top < height; top += LINES_PER_BLOCK) {
    packing.push(packBlock(top, halvesOfBlock(picture, top)));
    await packing.at(-BLOCKS_AT_ONCE);
  }
  const blocks = await Promise.all(packing);
  const header = headerOf(picture, software);
  const offsets = Buffer.alloc(blocks.length * OFFSET_BYTES);
  let offset = header.length + offsets.length;
  for (const [index, block] of blocks.entries()) {
    offsets.writeBigUInt64LE(BigInt(offset), index * OFFSET_BYTES);
    offset += block.length;
  }
  return Buffer.concat([header, offsets, ...blocks]);
}

function headerOf({ width, height }: HdrPicture, software: string | undefined): Buffer {
  // After its type, a channel has four bytes of flags, and its sampling across and down.
  const channels = Object.keys(CHANNELS).flatMap((name) => [cString(name), integers(HALF_TYPE, 0, 1, 1)]);
  const window = integers(0, 0, width - 1, height - 1);
  return Buffer.concat([
    integers(MAGIC, VERSION),
    attribute('channels', 'chlist', Buffer.concat([...channels, cString('')])),
    attribute('compression', 'compression', Buffer.of(ZIP_COMPRESSION)),
    attribute('dataWindow', 'box2i', window),
    attribute('displayWindow', 'box2i', window),
    attribute('lineOrder', 'lineOrder', Buffer.of(INCREASING_Y)),
    attribute('pixelAspectRatio', 'float', floats(1)),
    attribute('screenWindowCenter', 'v2f', floats(0, 0)),
    attribute('screenWindowWidth', 'float', floats(1)),
    ...(software ? [attribute('software', 'string', Buffer.from(software))] : []),
    cString(''),
  ]);
}

/** Line by line, and in each line channel by channel. */
function halvesOfBlock({ width, height, data }: HdrPicture, top: number): Uint16Array {
  const bottom = Math.min(top + LINES_PER_BLOCK, height);
  const halves = new Uint16Array((bottom - top) * width * PLACES.length);
  let filled = 0;
  for (let y = top; y < bottom; y++) {
    for (const place of PLACES) {
      for (let at = y * width * 4; at < (y + 1) * width * 4; at += 4) {
        halves[filled++] = toHalf(place === ALPHA ? data[at + ALPHA] : data[at + place] * data[at + ALPHA]);
      }
    }
  }
  return halves;
}

/** The bits of the nearest half float. What is too great becomes the greatest, and NaN becomes 0. */
function toHalf(value: number): number {
  const sign = value < 0 ? HALF.signBit : 0;
  const size = Math.min(Math.abs(value), HALF.greatest);
  if (!(size >= HALF.leastNormal)) return sign | Math.round(size / HALF.leastStep);
  scratch[0] = size;
  // A mantissa that rounds up past its end carries into the exponent, which is what is wanted.
  return sign | ((scratchBits[0] - EXTRA_BIAS + (1 << (EXTRA_BITS - 1))) >> EXTRA_BITS);
}

/** Deflates the differences between the low bytes and then the high ones, unless that would not be smaller. */
async function packBlock(top: number, halves: Uint16Array): Promise<Buffer> {
  const bytes = new Uint8Array(halves.byteLength);
  for (let i = 0; i < halves.length; i++) {
    bytes[i] = halves[i];
    bytes[halves.length + i] = halves[i] >> 8;
  }
  for (let i = bytes.length - 1; i > 0; i--) bytes[i] += 128 - bytes[i - 1];
  const deflated = await promisify(deflate)(bytes, { level: 4 });
  const stored = deflated.length < bytes.length ? deflated : Buffer.from(halves.buffer);
  return Buffer.concat([integers(top, stored.length), stored]);
}

function attribute(name: string, type: string, value: Buffer): Buffer {
  return Buffer.concat([cString(name), cString(type), integers(value.length), value]);
}

function cString(text: string): Buffer {
  return Buffer.from(`${text}\0`);
}

function integers(...values: number[]): Buffer {
  return Buffer.from(Int32Array.from(values).buffer);
}

function floats(...values: number[]): Buffer {
  return Buffer.from(Float32Array.from(values).buffer);
}
