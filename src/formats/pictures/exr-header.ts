// The header of an OpenEXR file, as its "File Layout" document describes it.
import { CatchlightError } from '../../scene/errors.ts';
import type { PictureSize } from './admit.ts';
import { ByteReader } from './bytes.ts';

/** In the order of their numbers, with the scan lines that each packs together. */
const LINES_PER_CHUNK = {
  none: 1,
  rle: 1,
  zips: 1,
  zip: 16,
  piz: 32,
  pxr24: 16,
  b44: 32,
  b44a: 32,
  dwaa: 32,
  dwab: 256,
};
const FLAGS = { tiled: 0x200, deep: 0x800, multiPart: 0x1000 };
/** By pixel type: an unsigned integer, which is not read, a half and a float. */
const SAMPLE_BYTES = [0, 2, 4];
const LONGEST_NAME = 255;
const MOST_CHANNELS = 1024;
const COLOR_CHANNELS = ['R', 'G', 'B', 'A', 'Y'];

export type Compression = keyof typeof LINES_PER_CHUNK;

/** Of the file's first part. */
export interface ExrHeader extends PictureSize {
  /** The number of the top scan line. */
  readonly top: number;
  readonly compression: Compression;
  readonly pixelBytes: number;
  readonly isMultiPart: boolean;
  readonly isTiled: boolean;
  /** The pixels that are packed together: a tile, or a band of scan lines. */
  readonly chunk: PictureSize;
  /** The stored value of each attribute. */
  readonly attributes: ReadonlyMap<string, Uint8Array>;
}

interface Channel {
  readonly name: string;
  readonly bytes: number;
  readonly isSubsampled: boolean;
}

function unsupported({ name }: ByteReader, what: string): CatchlightError {
  return new CatchlightError('unsupported', `${name}: an OpenEXR picture with ${what} is not supported`);
}

/** Leaves the reader at the table of offsets. */
export function readExrHeader(reader: ByteReader): ExrHeader {
  reader.pass(4);
  const flags = reader.integer(4);
  if (flags & FLAGS.deep) throw unsupported(reader, 'deep pixels');
  const isMultiPart = (flags & FLAGS.multiPart) !== 0;
  const attributes = readAttributes(reader);
  if (isMultiPart) while (readAttributes(reader).size > 0);
  const open = (name: string): ByteReader => {
    const value = attributes.get(name);
    if (!value) throw reader.fault(`the header has no ${name}`);
    const start = value.byteOffset - reader.bytes.byteOffset;
    return new ByteReader(reader.bytes.subarray(0, start + value.length), reader.name, start);
  };

  const compression = Object.keys(LINES_PER_CHUNK)[open('compression').byte()] as Compression | undefined;
  if (!compression) throw unsupported(reader, 'this compression');
  const [left, top, right, bottom] = signedIntegers(open('dataWindow'), 4);
  const [width, height] = [right - left + 1, bottom - top + 1];
  const isTiled = isMultiPart ? attributes.has('tiles') : (flags & FLAGS.tiled) !== 0;
  const [across, down] = isTiled ? signedIntegers(open('tiles'), 2) : [width, LINES_PER_CHUNK[compression]];
  if (Math.min(width, height, across, down) < 1) throw reader.fault('the picture or its tiles have no pixels');
  const channels = readChannels(open('channels'));
  checkChannels(channels, compression, reader);
  const pixelBytes = channels.reduce((sum, { bytes }) => sum + bytes, 0);
  const chunk = { width: across, height: down };
  return { width, height, top, compression, pixelBytes, isMultiPart, isTiled, chunk, attributes };
}

export function signedIntegers(reader: ByteReader, count: number): number[] {
  return Array.from({ length: count }, () => reader.integer(4) | 0);
}

/** Text that ends at a zero. */
export function readName(reader: ByteReader): string {
  let name = '';
  for (let code = reader.byte(); code !== 0; code = reader.byte()) {
    name += String.fromCharCode(code);
    if (name.length > LONGEST_NAME) throw reader.fault('a name has no end');
  }
  return name;
}

function readAttributes(reader: ByteReader): Map<string, Uint8Array> {
  const attributes = new Map<string, Uint8Array>();
  for (let name = readName(reader); name; name = readName(reader)) {
    // Its type follows from its name.
    readName(reader);
    attributes.set(name, reader.take(reader.integer(4)));
  }
  return attributes;
}

function readChannels(reader: ByteReader): Channel[] {
  const channels: Channel[] = [];
  for (let name = readName(reader); name; name = readName(reader)) {
    const [type, , across, down] = signedIntegers(reader, 4);
    channels.push({ name, bytes: SAMPLE_BYTES[type] ?? 0, isSubsampled: across !== 1 || down !== 1 });
    if (channels.length > MOST_CHANNELS) throw unsupported(reader, `over ${MOST_CHANNELS} channels`);
  }
  if (reader.at < reader.bytes.length) throw reader.fault('the list of channels ends early');
  return channels;
}

/** Refuses what the decoder would misread. */
function checkChannels(channels: readonly Channel[], compression: Compression, reader: ByteReader): void {
  const has = (name: string): boolean => channels.some((channel) => channel.name === name);
  if (!has('Y') && !['R', 'G', 'B'].every(has)) throw unsupported(reader, 'neither R, G and B nor Y channels');
  if (channels.some(({ isSubsampled }) => isSubsampled)) throw unsupported(reader, 'subsampled channels');
  if (channels.some(({ bytes }) => bytes === 0)) throw unsupported(reader, 'integer channels');
  const needsOneType = compression === 'piz' || compression.startsWith('dwa');
  const alike = channels.filter(({ name }) => needsOneType || COLOR_CHANNELS.includes(name));
  if (alike.some(({ bytes }) => bytes !== alike[0].bytes)) throw unsupported(reader, 'both half and float channels');
}
