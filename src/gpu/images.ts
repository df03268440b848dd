import { ImageStore } from '../frame/image-store.ts';
import type { Image } from '../frame/images.ts';
import { createTexture, type Target, withView } from './device.ts';
import { TEXTURE } from './usage.ts';

/** The images on the device. */
export class GpuImages extends ImageStore<Target> {
  readonly #device: GPUDevice;

  constructor(device: GPUDevice) {
    super(({ texture }) => texture.destroy());
    this.#device = device;
  }

  protected create({ name, width, height, format, levels, picture, bake }: Image): { copy: Target; passes: [] } {
    const size = [width, height];
    // A frame's own images are drawn into. The others are baked, and need not be in a format that can be.
    const drawnInto = bake || format === 'rgb9e5ufloat' ? 0 : TEXTURE.attachment | TEXTURE.copyFrom;
    const usage = TEXTURE.sampled | TEXTURE.copyTo | drawnInto;
    const texture = createTexture(this.#device, name, { size, format, mipLevelCount: levels, usage });
    if (picture) this.#device.queue.writeTexture({ texture }, picture.data, { bytesPerRow: width * 4 }, size);
    return { copy: withView(texture), passes: [] };
  }
}
