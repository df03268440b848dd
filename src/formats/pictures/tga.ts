// Truevision TGA: true colour, grey or with a palette, plain or run-length coded.
import type { LoadBudget } from '../../scene/budget.ts';
import type { Picture } from '../../scene/index.ts';
import { admitPicture } from './admit.ts';
import { ByteReader, checkSize, flipRows, MASKS_555, MASKS_888, MASKS_8888, type Masks, unpack } from './bytes.ts';

const HEADER_BYTES = 18;
const [PALETTE, TRUE_COLOR, GREY] = [1, 2, 3];
/** Added to the kind of a picture that is run-length coded. */
const CODED = 8;
const RUN_FLAG = 0x80;
const RIGHT_TO_LEFT = 0x10;
const TOP_TO_BOTTOM = 0x20;
/** Two bytes give 128 grey pixels. */
const MOST_PIXELS_PER_BYTE = 64;

/** By the bytes in a pixel. */
const COLOR_MASKS: Partial<Record<number, Masks>> = { 2: MASKS_555, 3: MASKS_888, 4: MASKS_8888 };
const GREY_MASKS: Partial<Record<number, Masks>> = { 1: [0xff, 0xff, 0xff, 0], 2: [0xff, 0xff, 0xff, 0xff00] };

/** The format has no signature, so this goes by whether the header makes sense. */
export function isTga(bytes: Uint8Array): boolean {
  const [, hasPalette, kind] = bytes;
  const bits = bytes[HEADER_BYTES - 2];
  return hasPalette <= 1 && [PALETTE, TRUE_COLOR, GREY].includes(kind & ~CODED) && [8, 15, 16, 24, 32].includes(bits);
}

export function decodeTga(bytes: Uint8Array, name: string, budget: LoadBudget): Picture {
  const reader = new ByteReader(bytes, name);
  const fields = [1, 1, 1, 2, 2, 1, 4, 2, 2, 1, 1].map((length) => reader.integer(length));
  const [idBytes, hasPalette, coding, firstEntry, entryCount, entryBits, _origin, width, height, bits, flags] = fields;
  const kind = coding & ~CODED;
  const [entryBytes, pixelBytes] = [Math.ceil(entryBits / 8), Math.ceil(bits / 8)];
  const masks = kind === GREY ? GREY_MASKS[pixelBytes] : COLOR_MASKS[kind === PALETTE ? entryBytes : pixelBytes];
  if (!masks) throw reader.fault('the number of bits in a pixel is not valid');
  reader.take(idBytes);
  const palette = Array.from({ length: hasPalette ? entryCount : 0 }, () => reader.integer(entryBytes));
  checkSize({ width, height }, reader, coding & CODED ? MOST_PIXELS_PER_BYTE : 1 / pixelBytes);
  admitPicture({ width, height }, name, budget);

  const pixels = new Uint32Array(width * height);
  if (coding & CODED) readPackets(reader, pixels, pixelBytes);
  else readPixels(reader, pixels, 0, pixels.length, pixelBytes);
  if (kind === PALETTE) for (let i = 0; i < pixels.length; i++) pixels[i] = palette[pixels[i] - firstEntry] ?? 0;
  // Reversing everything turns the picture both ways.
  if (flags & RIGHT_TO_LEFT) pixels.reverse();
  if (!(flags & TOP_TO_BOTTOM) !== Boolean(flags & RIGHT_TO_LEFT)) flipRows(pixels, width);
  return { width, height, data: unpack(pixels, masks) };
}

function readPixels(reader: ByteReader, pixels: Uint32Array, from: number, to: number, pixelBytes: number): void {
  for (let i = from; i < to; i++) pixels[i] = reader.integer(pixelBytes);
}

function readPackets(reader: ByteReader, pixels: Uint32Array, pixelBytes: number): void {
  for (let from = 0; from < pixels.length; ) {
    const code = reader.byte();
    const to = Math.min(from + (code & ~RUN_FLAG) + 1, pixels.length);
    if (code & RUN_FLAG) pixels.fill(reader.integer(pixelBytes), from, to);
    else readPixels(reader, pixels, from, to, pixelBytes);
    from = to;
  }
}
