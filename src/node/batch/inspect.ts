// What can be told of an output that exists already, without decoding it.
import { closeSync, fstatSync, openSync, readSync } from 'node:fs';
import { systemPath } from '../system-paths.ts';

/** A batch names itself in the metadata of its pictures, which tells them from textures the next time. */
export const SOFTWARE = 'Catchlight batch';

/** WebP keeps that metadata at the end, and the others near the start. */
const END_BYTES = 512;
/** These two formats have no mark at their end. */
const HDR_SIGNATURES = ['v/1\x01', '#?RADIANCE'];
const RIFF = { lengthAt: 4, headerBytes: 8 };

export interface Inspection {
  readonly isEmpty: boolean;
  /** Whether it is a PNG, JPEG or WebP file that ends as its format says, or an OpenEXR or Radiance file. */
  readonly isWholePicture: boolean;
  /** Whether a batch drew it. */
  readonly isSigned: boolean;
  /** Its first bytes, one to a character. */
  readonly start: string;
}

/** The path must be that of a regular file. One that cannot be read is none of these things. */
export function inspect(path: string): Inspection {
  try {
    const { head, tail, size } = readEnds(path);
    const [start, end] = [head.toString('latin1'), tail.toString('latin1')];
    const isWholePicture =
      HDR_SIGNATURES.some((signature) => start.startsWith(signature)) ||
      (start.startsWith('\x89PNG') && /IEND.{4}$/s.test(end)) ||
      (start.startsWith('\xff\xd8') && end.endsWith('\xff\xd9')) ||
      (/^RIFF.{4}WEBP/s.test(start) && head.readUInt32LE(RIFF.lengthAt) + RIFF.headerBytes === size);
    return { isEmpty: size === 0, isWholePicture, isSigned: (start + end).includes(SOFTWARE), start };
  } catch {
    return { isEmpty: false, isWholePicture: false, isSigned: false, start: '' };
  }
}

function readEnds(path: string): { head: Buffer; tail: Buffer; size: number } {
  const descriptor = openSync(systemPath(path), 'r');
  try {
    const { size } = fstatSync(descriptor);
    const length = Math.min(size, END_BYTES);
    const [head, tail] = [Buffer.alloc(length), Buffer.alloc(length)];
    readSync(descriptor, head, 0, length, 0);
    readSync(descriptor, tail, 0, length, size - length);
    return { head, tail, size };
  } finally {
    closeSync(descriptor);
  }
}
