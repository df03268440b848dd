import { once } from 'node:events';
import { constants, crc32, createDeflate } from 'node:zlib';
import { checkPicture, type Picture } from '../scene/texture.ts';

const SIGNATURE = Uint8Array.of(0x89, 0x50, 0x4e, 0x47, 0x0d, 0x0a, 0x1a, 0x0a);
/** Bytes to a pixel. */
const RGB = 3;
const RGBA = 4;
const COLOR_TYPE = { rgb: 2, rgba: 6 } as const;

/** On rendered pictures, the difference from the row above packs as well as Paeth's filter, in a fraction of the time. */
const FILTER_UP = 2;
/** That filter leaves mostly runs. Seeking only those is a third quicker than level 2, and up to a fifth larger under a sky. */
const STRATEGY = constants.Z_RLE;
/** Bands are deflated on the thread pool while the next is filtered. Each costs a trip there. */
const BAND_BYTES = 768 * 1024;
/** Enough to fill the thread pool. Waiting for the oldest bounds the memory, and lets the event loop turn. */
const BANDS_AT_ONCE = 6;

const ZLIB_HEADER = Uint8Array.of(0x78, 0x5e);
const EMPTY_LAST_BLOCK = Uint8Array.of(0x03, 0x00);
const ADLER_BYTES = 4;
const ADLER_MODULUS = 65_521;

/** Deflate blocks that end on a byte, so that they can be joined, with the checksum and length of what they hold. */
interface Band {
  blocks: Uint8Array;
  adler: number;
  length: number;
}

/**
 * An 8-bit PNG: RGB where every pixel is opaque, and otherwise RGBA with straight alpha. `software` is metadata.
 *
 * @example
 * await writeFile('teapot.png', await encodePng(await renderer.render(scene)));
 */
export async function encodePng(
  picture: Picture,
  { software }: { software?: string } = {},
): Promise<Uint8Array<ArrayBuffer>> {
  const { width, height, data } = checkPicture(picture, 'the picture');
  const pixels = { width, height, data: new DataView(data.buffer, data.byteOffset, data.byteLength) };
  // Trying RGB first saves a pass over the alphas, and most pictures that have any show it in their first row.
  const opaque = await compress(pixels, RGB);
  const bands = opaque ?? ((await compress(pixels, RGBA)) as Band[]);
  const colorType = opaque ? COLOR_TYPE.rgb : COLOR_TYPE.rgba;
  return Buffer.concat([
    SIGNATURE,
    ...chunk('IHDR', [uint32(width), uint32(height), Uint8Array.of(8, colorType, 0, 0, 0)]),
    ...(software ? chunk('tEXt', [Buffer.from(`Software\0${software}`, 'latin1')]) : []),
    ...chunk('IDAT', [ZLIB_HEADER, ...bands.map((band) => band.blocks), EMPTY_LAST_BLOCK, uint32(joinAdlers(bands))]),
    ...chunk('IEND', []),
  ]);
}

/** Filters and deflates the rows. For RGB, gives up at a pixel that is not opaque. */
async function compress({ width, height, data }: Picture<DataView>, channels: number): Promise<Band[] | undefined> {
  const lineLength = 1 + width * channels;
  const rowsPerBand = Math.ceil(BAND_BYTES / lineLength);
  const bands: Promise<Band>[] = [];
  for (let top = 0; top < height; top += rowsPerBand) {
    const length = lineLength * Math.min(rowsPerBand, height - top);
    // A pixel is always written as four bytes. Without alpha, what comes next overwrites the fourth.
    const lines = new DataView(new ArrayBuffer(length + 1));
    for (let row = top, at = 0; at < length; row++, at += lineLength) {
      lines.setUint8(at, FILTER_UP);
      const isOpaque = subtractRowAbove(data, row * width * RGBA, width * RGBA, lines, at + 1, channels);
      if (channels === RGB && !isOpaque) return undefined;
    }
    bands.push(deflateBand(new Uint8Array(lines.buffer, 0, length)));
    await bands.at(-BANDS_AT_ONCE);
  }
  return Promise.all(bands);
}

/**
 * Subtracts four bytes at a time: setting their high bits first keeps a borrow from reaching the next byte.
 * Returns whether the row is opaque.
 */
function subtractRowAbove(
  pixels: DataView,
  start: number,
  stride: number,
  out: DataView,
  at: number,
  step: number,
): boolean {
  const highBits = 0x80808080 | 0;
  let sharedBits = -1;
  for (let from = start, to = at; from < start + stride; from += RGBA, to += step) {
    const pixel = pixels.getInt32(from, true);
    const above = start > 0 ? pixels.getInt32(from - stride, true) : 0;
    out.setInt32(to, ((pixel | highBits) - (above & ~highBits)) ^ ((pixel ^ ~above) & highBits), true);
    sharedBits &= pixel;
  }
  return sharedBits >>> 24 === 255;
}

async function deflateBand(lines: Uint8Array): Promise<Band> {
  // Room for a usual result, so that one trip to the thread pool is enough.
  const chunkSize = Math.max(lines.length >> 2, constants.Z_DEFAULT_CHUNK);
  const deflate = createDeflate({ strategy: STRATEGY, flush: constants.Z_SYNC_FLUSH, chunkSize });
  const pieces: Buffer[] = [];
  // Ending only after the flush leaves the last block empty, and so easy to cut off.
  deflate.write(lines, () => deflate.end());
  await once(
    deflate.on('data', (piece) => pieces.push(piece)),
    'end',
  );
  const stream = Buffer.concat(pieces);
  return {
    blocks: stream.subarray(ZLIB_HEADER.length, -(EMPTY_LAST_BLOCK.length + ADLER_BYTES)),
    adler: stream.readUInt32BE(stream.length - ADLER_BYTES),
    length: lines.length,
  };
}

/** Adler-32 (RFC 1950) is one plus the sum of the bytes, under the sum of those running sums. */
function joinAdlers(bands: readonly Band[]): number {
  let byteSum = 0;
  let sumOfSums = 0;
  for (const { adler, length } of bands) {
    sumOfSums = (sumOfSums + (adler >>> 16) + byteSum * length) % ADLER_MODULUS;
    byteSum = (byteSum + (adler & 0xffff) + ADLER_MODULUS - 1) % ADLER_MODULUS;
  }
  return sumOfSums * 0x10000 + ((byteSum + 1) % ADLER_MODULUS);
}

function chunk(type: string, parts: readonly Uint8Array[]): Uint8Array[] {
  const length = parts.reduce((sum, part) => sum + part.length, 0);
  const checked = [Buffer.from(type), ...parts];
  return [uint32(length), ...checked, uint32(checked.reduce((crc, part) => crc32(part, crc), 0))];
}

function uint32(value: number): Uint8Array {
  const bytes = Buffer.alloc(4);
  bytes.writeUInt32BE(value);
  return bytes;
}
