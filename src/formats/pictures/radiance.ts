// Radiance RGBE pictures (Ward, "Real Pixels", Graphics Gems II).
import type { LoadBudget } from '../../scene/budget.ts';
import type { HdrPicture } from '../../scene/index.ts';
import { corrupt } from '../faults.ts';
import { admitPicture, RGBA_BYTES } from './admit.ts';
import { ByteReader, checkSize } from './bytes.ts';

const LONGEST_HEADER = 1 << 16;
const RESOLUTION = /\n\r?\n([-+])Y +(\d+) +([-+])X +(\d+)[ \r]*\n/;
/** A row that starts with this byte twice has each channel run-length coded on its own. */
const CODED_ROW = 2;
const RUN_FLAG = 128;
/** The exponent's bias, and the eight bits of each mantissa. */
const EXPONENT_OFFSET = 128 + 8;
/** What a mantissa of 1 stands for, by exponent. */
const SCALES = /* @__PURE__ */ Float32Array.from({ length: 256 }, (_, exponent) =>
  exponent ? 2 ** (exponent - EXPONENT_OFFSET) : 0,
);
/** In the old run-length form, a pixel with this in all three mantissas repeats the pixel before it. */
const REPEAT_MARK = 1;
/** A row needs at least one whole pixel. */
const LEAST_ROW_BYTES = 4;

export function decodeRadiance(bytes: Uint8Array, name: string, budget: LoadBudget): HdrPicture {
  const header = String.fromCharCode(...bytes.subarray(0, LONGEST_HEADER));
  const match = RESOLUTION.exec(header);
  if (!match) throw corrupt(name, 'header', 'there is no size of the form "-Y height +X width"');
  if (header.slice(0, match.index).includes('32-bit_rle_xyze')) throw corrupt(name, 'header', 'XYZE is not supported');
  const [, ySign, height, xSign, width] = match;
  const size = { width: Number(width), height: Number(height) };
  const reader = new ByteReader(bytes, name, match.index + match[0].length);
  checkSize(size, reader, size.width / LEAST_ROW_BYTES);
  admitPicture(size, name, budget, RGBA_BYTES * Float32Array.BYTES_PER_ELEMENT);
  const exposure = exposureIn(header.slice(0, match.index), name);
  const scales = SCALES.map((scale) => scale / exposure);

  const data = new Float32Array(size.width * size.height * 4);
  const rowLength = size.width * 4;
  const unpacked = new Uint8Array(rowLength);
  for (let y = 0; y < size.height; y++) {
    const start = (ySign === '-' ? y : size.height - 1 - y) * rowLength;
    toFloats(readRow(reader, unpacked), data.subarray(start, start + rowLength), scales, xSign === '-');
  }
  return { ...size, data };
}

/** The factor that has been applied to the radiance. Each program that changes it adds a line. */
function exposureIn(header: string, name: string): number {
  const factors = [...header.matchAll(/^EXPOSURE=(.*)/gm)].map(([, text]) => Number.parseFloat(text));
  const exposure = factors.reduce((product, factor) => product * factor, 1);
  if (exposure > 0 && exposure < Infinity) return exposure;
  throw corrupt(name, 'header', 'EXPOSURE is not a number above 0');
}

function toFloats(rgbe: Uint8Array, rgba: Float32Array, scales: Float32Array, isMirrored: boolean): void {
  const step = isMirrored ? -4 : 4;
  for (let from = 0, to = isMirrored ? rgba.length - 4 : 0; from < rgbe.length; from += 4, to += step) {
    const scale = scales[rgbe[from + 3]];
    rgba[to] = rgbe[from] * scale;
    rgba[to + 1] = rgbe[from + 1] * scale;
    rgba[to + 2] = rgbe[from + 2] * scale;
    rgba[to + 3] = 1;
  }
}

/** Unpacks the next row into `row`. */
function readRow(reader: ByteReader, row: Uint8Array): Uint8Array {
  const [first, second, high, low] = reader.take(4);
  if (first === CODED_ROW && second === CODED_ROW && high * 256 + low === row.length / 4) {
    for (let channel = 0; channel < 4; channel++) readChannel(reader, row, channel);
    return row;
  }
  reader.at -= 4;
  readPixels(reader, row);
  return row;
}

/** Plain pixels, among which may be runs of the old form. Marks that follow each other are ever higher bytes of a count. */
function readPixels(reader: ByteReader, row: Uint8Array): void {
  const { bytes } = reader;
  for (let at = 0, weight = 1; at < row.length; ) {
    const from = reader.pass(4);
    if (bytes[from] === REPEAT_MARK && bytes[from + 1] === REPEAT_MARK && bytes[from + 2] === REPEAT_MARK) {
      const end = at + bytes[from + 3] * weight * 4;
      if (at === 0 || !(end <= row.length)) throw reader.fault('a run does not fit its row');
      for (; at < end; at++) row[at] = row[at - 4];
      weight *= 256;
    } else {
      for (let channel = 0; channel < 4; channel++) row[at++] = bytes[from + channel];
      weight = 1;
    }
  }
}

function readChannel(reader: ByteReader, row: Uint8Array, channel: number): void {
  const { bytes } = reader;
  for (let at = channel; at < row.length; ) {
    const code = reader.byte();
    const isRun = code > RUN_FLAG;
    const end = at + (isRun ? code - RUN_FLAG : code) * 4;
    if (code === 0 || end > row.length + channel) throw reader.fault('a run does not fit its row');
    const step = isRun ? 0 : 1;
    for (let from = reader.pass(isRun ? 1 : code); at < end; at += 4, from += step) row[at] = bytes[from];
  }
}
