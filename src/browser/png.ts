import { checkPicture, type Picture } from '../scene/texture.ts';

/**
 * An 8-bit PNG with straight alpha, by the browser's own encoder.
 *
 * @example
 * const png = await encodePng(await renderer.render(scene));
 * image.src = URL.createObjectURL(new Blob([png], { type: 'image/png' }));
 */
export async function encodePng(picture: Picture): Promise<Uint8Array<ArrayBuffer>> {
  const { width, height, data } = checkPicture(picture, 'the picture');
  const canvas = new OffscreenCanvas(width, height);
  // ImageData takes no shared memory, so the pixels are copied.
  canvas.getContext('2d')?.putImageData(new ImageData(new Uint8ClampedArray(data), width), 0, 0);
  const blob = await canvas.convertToBlob({ type: 'image/png' });
  return new Uint8Array(await blob.arrayBuffer());
}
