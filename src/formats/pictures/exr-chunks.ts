// Finds the packed pixels of an OpenEXR file, and checks every size in them that the decoder takes on trust.
import { inflateAtMost } from '#codecs/exr';
import { ByteReader } from './bytes.ts';
import { type ExrHeader, readName, signedIntegers } from './exr-header.ts';

export const OFFSET_BYTES = 8;
/** DWA transforms squares of this many pixels a side. */
const DCT_SIDE = 8;

export function countChunks({ width, height, chunk }: ExrHeader): number {
  return Math.ceil(width / chunk.width) * Math.ceil(height / chunk.height);
}

/** The chunks of the full-size level from the top down, each with its coordinates and its length in front. */
export function readChunks(table: ByteReader, header: ExrHeader): Uint8Array[] {
  const chunks: Uint8Array[] = [];
  let total = 0;
  for (let index = 0, count = countChunks(header); index < count; index++) {
    const chunk = readChunk(new ByteReader(table.bytes, table.name, longInteger(table)), header, index);
    chunks.push(chunk);
    total += chunk.length;
    if (total > table.bytes.length) throw table.fault('chunks overlap');
  }
  return chunks;
}

function longInteger(reader: ByteReader): number {
  return reader.integer(4) + reader.integer(4) * 2 ** 32;
}

function readChunk(reader: ByteReader, header: ExrHeader, index: number): Uint8Array {
  const { width, height, top, chunk, pixelBytes, compression } = header;
  const columns = Math.ceil(width / chunk.width);
  const [column, row] = [index % columns, Math.floor(index / columns)];
  if (header.isMultiPart) reader.pass(4);
  const start = reader.at;
  const place = header.isTiled ? [column, row, 0, 0] : [top + row * chunk.height];
  if (signedIntegers(reader, place.length).some((value, i) => value !== place[i])) {
    throw reader.fault('a chunk is not where the table of offsets says');
  }
  const packedAt = reader.pass(reader.integer(4));
  const packed = new ByteReader(reader.bytes.subarray(0, reader.at), reader.name, packedAt);
  const across = Math.min(chunk.width, width - column * chunk.width);
  const down = Math.min(chunk.height, height - row * chunk.height);
  // A chunk that packing would not shrink is stored as it is.
  if (reader.at - packedAt < across * down * pixelBytes) {
    if (compression === 'none') throw packed.cutShort();
    if (compression === 'rle') checkRuns(packed, across * down * pixelBytes);
    if (compression === 'piz') checkPiz(packed);
    if (compression.startsWith('dwa')) checkDwa(packed, (across + DCT_SIDE) * (down + DCT_SIDE) * pixelBytes);
  }
  return reader.bytes.subarray(start, reader.at);
}

function checkRuns(runs: ByteReader, mostBytes: number): void {
  for (let total = 0; runs.at < runs.bytes.length; ) {
    const code = (runs.byte() << 24) >> 24;
    runs.pass(code < 0 ? -code : 1);
    total += code < 0 ? -code : code + 1;
    if (total > mostBytes) throw runs.fault('a run does not fit its chunk');
  }
}

/** A bitmap of the values in use, and then Huffman codes. */
function checkPiz(packed: ByteReader): void {
  const [first, last] = [packed.integer(2), packed.integer(2)];
  packed.pass(Math.max(last - first + 1, 0));
  packed.pass(packed.integer(4));
}

/** Eleven counts, rules that say how each channel is packed, and then four streams. */
function checkDwa(packed: ByteReader, mostBytes: number): void {
  const [, , otherBytes, acBytes, dcBytes, runBytes, , , acCount] = Array.from({ length: 11 }, () =>
    longInteger(packed),
  );
  if (acCount > mostBytes) throw packed.fault('a chunk has more coefficients than pixels');
  const rulesEnd = packed.at + packed.integer(2);
  while (packed.at < rulesEnd) {
    readName(packed);
    packed.pass(2);
  }
  if (otherBytes > 0) throw packed.fault('DWA with channels other than colour and alpha is not supported');
  packed.pass(acBytes + dcBytes);
  if (runBytes === 0) return;
  checkRuns(new ByteReader(inflateAtMost(packed.take(runBytes), 2 * mostBytes), packed.name), mostBytes);
}
