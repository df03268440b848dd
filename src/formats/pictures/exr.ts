// OpenEXR pictures. The decoder trusts its input, so it is given a plain file made of the parts that have been checked.
import { decodeTrustedExr } from '#codecs/exr';
import type { LoadBudget } from '../../scene/budget.ts';
import { CatchlightError } from '../../scene/errors.ts';
import type { HdrPicture } from '../../scene/index.ts';
import { corrupt } from '../faults.ts';
import { admitPicture, RGBA_BYTES } from './admit.ts';
import { ByteReader, flipRows } from './bytes.ts';
import { countChunks, OFFSET_BYTES, readChunks } from './exr-chunks.ts';
import { type ExrHeader, readExrHeader } from './exr-header.ts';

const PIXEL_BYTES = RGBA_BYTES * Float32Array.BYTES_PER_ELEMENT;
/** What a chunk costs however small it is. PIZ and DWA build Huffman tables for each. */
const CHUNK_BYTES = { plain: 256, huffman: 2 ** 19 };
/** Infinity stands for light that was too bright for a half float. */
const GREATEST_HALF = 65_504;

export function decodeExr(bytes: Uint8Array, name: string, budget: LoadBudget): HdrPicture {
  const reader = new ByteReader(bytes, name);
  const header = readExrHeader(reader);
  const { width, height, pixelBytes, compression } = header;
  admitPicture(header, name, budget, PIXEL_BYTES + pixelBytes);
  const chunkBytes = /piz|dwa/.test(compression) ? CHUNK_BYTES.huffman : CHUNK_BYTES.plain;
  budget.spend(countChunks(header) * chunkBytes, `the chunks of ${name}`);
  try {
    const data = decodeTrustedExr(plainFile(header, readChunks(reader, header)));
    flipRows(new Uint32Array(data.buffer), width * 4);
    straighten(data);
    return { width, height, data };
  } catch (error) {
    throw error instanceof CatchlightError ? error : corrupt(name, undefined, 'its packed pixels are damaged');
  }
}

function integers(...values: number[]): Uint8Array {
  return new Uint8Array(Int32Array.from(values).buffer);
}

function attribute(name: string, type: string, value: Uint8Array): Uint8Array[] {
  return [new TextEncoder().encode(`${name}\0${type}\0`), integers(value.length), value];
}

/** One part and one level. The decoder reads the chunks in order, so the table of offsets is left empty. */
function plainFile({ attributes, isTiled, chunk }: ExrHeader, chunks: readonly Uint8Array[]): ArrayBuffer {
  const stored = (name: string): Uint8Array => attributes.get(name) as Uint8Array;
  const parts = [
    Uint8Array.of(0x76, 0x2f, 0x31, 1, 2, isTiled ? 2 : 0, 0, 0),
    ...attribute('channels', 'chlist', stored('channels')),
    ...attribute('compression', 'compression', stored('compression').subarray(0, 1)),
    ...attribute('dataWindow', 'box2i', stored('dataWindow').subarray(0, 16)),
    ...(isTiled ? attribute('tiles', 'tiledesc', integers(chunk.width, chunk.height, 0).subarray(0, 9)) : []),
    new Uint8Array(1 + chunks.length * OFFSET_BYTES),
    ...chunks,
  ];
  const file = new Uint8Array(parts.reduce((sum, part) => sum + part.length, 0));
  let at = 0;
  for (const part of parts) {
    file.set(part, at);
    at += part.length;
  }
  return file.buffer;
}

/** Makes alpha straight, and every value a possible radiance. Lossy packing leaves some below 0. */
function straighten(rgba: Float32Array): void {
  for (let at = 0; at < rgba.length; at += 4) {
    const alpha = rgba[at + 3] > 0 ? Math.min(rgba[at + 3], 1) : 0;
    rgba[at + 3] = alpha;
    for (let i = at; i < at + 3; i++) {
      const value = Math.fround(rgba[i] / (alpha || 1));
      rgba[i] = value === Infinity ? GREATEST_HALF : Math.max(value || 0, 0);
    }
  }
}
