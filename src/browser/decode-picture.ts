import { corrupt } from '../formats/faults.ts';
import { checkLimit } from '../scene/limits.ts';
import type { Picture } from '../scene/texture.ts';

/** Decodes to 8-bit RGBA, with colours as the file stores them. */
export async function decodeInBrowser(bytes: Uint8Array, name: string): Promise<Picture> {
  const blob = new Blob([bytes as Uint8Array<ArrayBuffer>]);
  const bitmap = await createImageBitmap(blob, { premultiplyAlpha: 'none', colorSpaceConversion: 'none' }).catch(() => {
    throw corrupt(name, undefined, 'the browser cannot decode the picture');
  });
  try {
    const { width, height } = bitmap;
    checkLimit('pixels', Math.max(width, height), `the longer side of ${name}`);
    const canvas = new OffscreenCanvas(width, height).getContext('2d', { willReadFrequently: true });
    if (!canvas) throw corrupt(name, undefined, 'the picture is too large for this browser');
    canvas.drawImage(bitmap, 0, 0);
    return { width, height, data: canvas.getImageData(0, 0, width, height).data };
  } finally {
    bitmap.close();
  }
}
