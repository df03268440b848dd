// What the decoders of simple picture formats share.
import type { CatchlightError } from '../../scene/errors.ts';
import { corrupt } from '../faults.ts';
import type { PictureSize } from './admit.ts';

/** Reads through a file, and refuses to pass its end. */
export class ByteReader {
  readonly bytes: Uint8Array;
  readonly name: string;
  at: number;

  constructor(bytes: Uint8Array, name: string, at = 0) {
    this.bytes = bytes;
    this.name = name;
    this.at = at;
  }

  byte(): number {
    if (this.at >= this.bytes.length) throw this.cutShort();
    return this.bytes[this.at++];
  }

  /** An unsigned little-endian integer of up to four bytes. */
  integer(length: number): number {
    let value = 0;
    for (let i = 0; i < length; i++) value |= this.byte() << (i * 8);
    return value >>> 0;
  }

  /** Moves past some bytes, and returns where they start. */
  pass(length: number): number {
    if (this.at + length > this.bytes.length) throw this.cutShort();
    this.at += length;
    return this.at - length;
  }

  take(length: number): Uint8Array {
    return this.bytes.subarray(this.pass(length), this.at);
  }

  fault(cause: string): CatchlightError {
    return corrupt(this.name, `byte ${Math.min(this.at, this.bytes.length)}`, cause);
  }

  cutShort(): CatchlightError {
    return corrupt(this.name, `byte ${this.bytes.length}`, 'the picture is cut short');
  }
}

/** Checks a declared size against what the rest of the file could hold. */
export function checkSize({ width, height }: PictureSize, reader: ByteReader, pixelsPerByte: number): void {
  if (!(width > 0 && height > 0)) throw reader.fault(`a picture cannot be ${width} by ${height} pixels`);
  if (width * height > (reader.bytes.length - reader.at) * pixelsPerByte) throw reader.cutShort();
}

/** Which bits of a stored pixel hold red, green, blue and alpha. */
export type Masks = readonly [red: number, green: number, blue: number, alpha: number];

export const MASKS_555: Masks = [0x7c00, 0x3e0, 0x1f, 0];
export const MASKS_888: Masks = [0xff0000, 0xff00, 0xff, 0];
export const MASKS_8888: Masks = [0xff0000, 0xff00, 0xff, 0xff000000];

/** Turns stored pixels into RGBA bytes, in place. Programs leave an unused alpha at 0, so all zeros mean opaque. */
export function unpack(pixels: Uint32Array, masks: Masks): Uint8Array {
  const rgba = new Uint8Array(pixels.buffer);
  const [red, green, blue, alpha] = masks;
  const [redScale, greenScale, blueScale, alphaScale] = masks.map((mask) => 255 / mask);
  const hasAlpha = alpha !== 0 && pixels.some((pixel) => pixel & alpha);
  for (let i = 0; i < pixels.length; i++) {
    const pixel = pixels[i];
    rgba[i * 4] = ((pixel & red) >>> 0) * redScale + 0.5;
    rgba[i * 4 + 1] = ((pixel & green) >>> 0) * greenScale + 0.5;
    rgba[i * 4 + 2] = ((pixel & blue) >>> 0) * blueScale + 0.5;
    rgba[i * 4 + 3] = hasAlpha ? ((pixel & alpha) >>> 0) * alphaScale + 0.5 : 255;
  }
  return rgba;
}

export function flipRows(pixels: Uint32Array, width: number): void {
  for (let top = 0, bottom = pixels.length - width; top < bottom; top += width, bottom -= width) {
    const row = pixels.slice(top, top + width);
    pixels.copyWithin(top, bottom, bottom + width);
    pixels.set(row, bottom);
  }
}
