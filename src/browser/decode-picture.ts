import { corrupt } from '../formats/faults.ts';
import { admitPicture } from '../formats/pictures/admit.ts';
import { declaredSize } from '../formats/pictures/header.ts';
import type { LoadBudget } from '../scene/budget.ts';
import type { Picture } from '../scene/texture.ts';

const JPEG_MARKER = 0xff;
const EXIF_SEGMENT = 0xe1;
const PNG = { firstByte: 0x89, signatureBytes: 8 };
/** A PNG chunk's own bytes are its length, its type and its checksum. */
const CHUNK = { typeAt: 4, ownBytes: 12, exif: 0x65584966 };

type Stretch = [start: number, end: number];

/** Decodes to 8-bit RGBA, with colours as the file stores them. */
export async function decodeInBrowser(bytes: Uint8Array, name: string, budget: LoadBudget): Promise<Picture> {
  const size = declaredSize(bytes);
  if (!size) throw corrupt(name, undefined, "the picture's header has no size");
  admitPicture(size, name, budget);
  const options = { premultiplyAlpha: 'none', colorSpaceConversion: 'none' } as const;
  const bitmap = await createImageBitmap(withoutExif(bytes as Uint8Array<ArrayBuffer>), options).catch(() => {
    throw corrupt(name, undefined, 'the browser cannot decode the picture');
  });
  try {
    const { width, height } = bitmap;
    return { width, height, data: (await exactPixels(bitmap)) ?? canvasPixels(bitmap, name) };
  } finally {
    bitmap.close();
  }
}

/** A browser turns a picture as its EXIF data says. Modelling programs do not, and texture coordinates follow them. */
function withoutExif(bytes: Uint8Array<ArrayBuffer>): Blob {
  const [start, end] = exifInJpeg(bytes) ?? exifInPng(bytes) ?? [0, 0];
  if (start === end) return new Blob([bytes]);
  // Firefox tells the format from a Blob's first part alone, which here may be two bytes.
  const joined = new Uint8Array(bytes.length - (end - start));
  joined.set(bytes.subarray(0, start));
  joined.set(bytes.subarray(end), start);
  return new Blob([joined]);
}

function exifInJpeg(bytes: Uint8Array): Stretch | undefined {
  for (let at = 2; bytes[0] === JPEG_MARKER && bytes[at] === JPEG_MARKER; ) {
    const end = at + 2 + bytes[at + 2] * 256 + bytes[at + 3];
    if (bytes[at + 1] === EXIF_SEGMENT) return [at, Math.min(end, bytes.length)];
    at = end;
  }
  return undefined;
}

function exifInPng(bytes: Uint8Array): Stretch | undefined {
  const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  for (let at = PNG.signatureBytes; bytes[0] === PNG.firstByte && at + CHUNK.ownBytes <= bytes.length; ) {
    const end = at + CHUNK.ownBytes + view.getUint32(at);
    if (view.getUint32(at + CHUNK.typeAt) === CHUNK.exif) return [at, Math.min(end, bytes.length)];
    at = end;
  }
  return undefined;
}

/** A video frame gives the pixels untouched, in browsers that have them. */
async function exactPixels(bitmap: ImageBitmap): Promise<Uint8Array | undefined> {
  if (typeof VideoFrame === 'undefined') return undefined;
  const frame: VideoFrame & { rotation?: number; flip?: boolean } = new VideoFrame(bitmap, { timestamp: 0 });
  try {
    const layout = /^(RGB|BGR)([AX])$/.exec(frame.format ?? '');
    // An AVIF file may turn or mirror its picture, which only a canvas carries out.
    if (!layout || frame.rotation || frame.flip) return undefined;
    const pixels = new Int32Array(bitmap.width * bitmap.height);
    await frame.copyTo(pixels);
    if (layout[0] !== 'RGBA') toRgba(pixels, layout[1] === 'BGR', layout[2] === 'X');
    return new Uint8Array(pixels.buffer);
  } finally {
    frame.close();
  }
}

/** Each word is a pixel, with its first byte lowest. */
function toRgba(pixels: Int32Array, isBlueFirst: boolean, lacksAlpha: boolean): void {
  const leastAlpha = lacksAlpha ? 0xff << 24 : 0;
  for (let i = 0; i < pixels.length; i++) {
    const pixel = pixels[i] | leastAlpha;
    pixels[i] = isBlueFirst ? (pixel & 0xff00ff00) | ((pixel & 0xff) << 16) | ((pixel >> 16) & 0xff) : pixel;
  }
}

/** A canvas stores colours multiplied by alpha, so it is exact only where the picture is opaque. */
function canvasPixels(bitmap: ImageBitmap, name: string): Uint8ClampedArray {
  const { width, height } = bitmap;
  const canvas = new OffscreenCanvas(width, height).getContext('2d', { willReadFrequently: true });
  if (!canvas) throw corrupt(name, undefined, 'the picture is too large for this browser');
  canvas.drawImage(bitmap, 0, 0);
  return canvas.getImageData(0, 0, width, height).data;
}
