import type { Image } from '../frame/images.ts';
import type { Context } from './context.ts';
import { promptly } from './device.ts';
import { alignedRowBytes, BUFFER, MAP_READ } from './usage.ts';

/** Fills `pixels` with an image's texels, top row first. Once `signal` has aborted, it writes nothing. */
export async function readImage(
  context: Context,
  image: Image,
  pixels: Uint8Array,
  signal?: AbortSignal,
): Promise<void> {
  const { device, scratch, images } = context;
  const { width, height } = image;
  const rowBytes = pixels.length / height;
  const bytesPerRow = alignedRowBytes(rowBytes);
  const buffer = scratch.buffer(`the pixels of ${image.name}`, bytesPerRow * height, BUFFER.mapRead);
  const encoder = device.createCommandEncoder();
  encoder.copyTextureToBuffer({ texture: images.get(image).texture }, { buffer, bytesPerRow }, [width, height]);
  device.queue.submit([encoder.finish()]);
  await promptly(device, buffer.mapAsync(MAP_READ));
  const rows = new Uint8Array(buffer.getMappedRange());
  for (let row = 0; row < height && !signal?.aborted; row++) {
    pixels.set(rows.subarray(row * bytesPerRow, row * bytesPerRow + rowBytes), row * rowBytes);
  }
  buffer.unmap();
}
