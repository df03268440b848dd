// Windows bitmaps: 1 to 32 bits, with masks or a palette, plain or run-length coded.
import type { LoadBudget } from '../../scene/budget.ts';
import type { Picture } from '../../scene/index.ts';
import { admitPicture } from './admit.ts';
import { ByteReader, checkSize, flipRows, MASKS_555, MASKS_888, MASKS_8888, type Masks, unpack } from './bytes.ts';

const PIXELS_OFFSET_AT = 10;
const INFO_AT = 14;
/** The header of OS/2, with 16-bit sizes and 3-byte palette entries. */
const CORE_INFO_BYTES = 12;
const MASKS_AT = INFO_AT + 40;
/** From this length on, a header has a mask for alpha. */
const ALPHA_INFO_BYTES = 56;
const [PLAIN, RUNS_8, RUNS_4, BIT_FIELDS] = [0, 1, 2, 3];
/** What follows a zero in coded data, if not the length of a literal run. */
const [END_OF_ROW, END_OF_PICTURE, SKIP] = [0, 1, 2];
/** Two bytes give 255 pixels. */
const MOST_PIXELS_PER_BYTE = 128;

export function decodeBmp(bytes: Uint8Array, name: string, budget: LoadBudget): Picture {
  const reader = new ByteReader(bytes, name, PIXELS_OFFSET_AT);
  const [pixelsAt, infoBytes] = [reader.integer(4), reader.integer(4)];
  const isCore = infoBytes === CORE_INFO_BYTES;
  const fields = (isCore ? [2, 2, 2, 2] : [4, 4, 2, 2, 4]).map((length) => reader.integer(length) | 0);
  const [width, signedHeight, _planes, bits, coding = PLAIN] = fields;
  if (![1, 2, 4, 8, 16, 24, 32].includes(bits) || coding < PLAIN || coding > BIT_FIELDS) {
    throw reader.fault('this kind of BMP file is not supported');
  }
  const masks = coding === BIT_FIELDS ? readMasks(reader, infoBytes) : { 16: MASKS_555, 32: MASKS_8888 }[bits];
  const palette = bits <= 8 ? readPalette(reader, INFO_AT + infoBytes, pixelsAt, isCore ? 3 : 4) : undefined;

  const height = Math.abs(signedHeight);
  const isCoded = coding === RUNS_8 || coding === RUNS_4;
  reader.at = pixelsAt;
  checkSize({ width, height }, reader, isCoded ? MOST_PIXELS_PER_BYTE : 8 / bits);
  admitPicture({ width, height }, name, budget);
  const pixels = new Uint32Array(width * height);
  if (isCoded) readRuns(reader, pixels, width, coding === RUNS_8 ? 8 : 4);
  else
    for (let at = 0; at < pixels.length; at += width) readRow(reader, pixels.subarray(at, at + width), width, bits, 4);
  if (palette) for (let i = 0; i < pixels.length; i++) pixels[i] = palette[pixels[i]] ?? 0;
  if (signedHeight > 0) flipRows(pixels, width);
  return { width, height, data: unpack(pixels, masks ?? MASKS_888) };
}

function readMasks(reader: ByteReader, infoBytes: number): Masks {
  reader.at = MASKS_AT;
  return [
    reader.integer(4),
    reader.integer(4),
    reader.integer(4),
    infoBytes >= ALPHA_INFO_BYTES ? reader.integer(4) : 0,
  ];
}

function readPalette(reader: ByteReader, from: number, to: number, entryBytes: number): number[] {
  reader.at = from;
  return Array.from({ length: Math.min((to - from) / entryBytes, 256) }, () => reader.integer(entryBytes));
}

/** Reads `count` pixels, of which `row` keeps what fits, and the padding up to a multiple of `alignment` bytes. */
function readRow(reader: ByteReader, row: Uint32Array, count: number, bits: number, alignment: number): void {
  const end = reader.at + Math.ceil((count * bits) / 8 / alignment) * alignment;
  let packed = 0;
  for (let x = 0; x < count; x++) {
    const usedBits = (x * bits) % 8;
    if (usedBits === 0) packed = reader.integer(Math.ceil(bits / 8));
    row[x] = bits >= 8 ? packed : unpackIndex(packed, usedBits, bits);
  }
  reader.at = end;
}

/** Small pixels are packed from the top of a byte. */
function unpackIndex(byte: number, usedBits: number, bits: number): number {
  return (byte >> (8 - bits - usedBits)) & ((1 << bits) - 1);
}

function readRuns(reader: ByteReader, pixels: Uint32Array, width: number, bits: number): void {
  for (let x = 0, rowStart = 0; rowStart < pixels.length; ) {
    const [count, value] = [reader.byte(), reader.byte()];
    const rest = pixels.subarray(rowStart + x, rowStart + width);
    if (count > 0) {
      for (let i = 0; i < count; i++) rest[i] = unpackIndex(value, (i * bits) % 8, bits);
      x += count;
    } else if (value === END_OF_PICTURE) return;
    else if (value === END_OF_ROW) [x, rowStart] = [0, rowStart + width];
    else if (value === SKIP) [x, rowStart] = [x + reader.byte(), rowStart + reader.byte() * width];
    else {
      readRow(reader, rest, value, bits, 2);
      x += value;
    }
  }
}
