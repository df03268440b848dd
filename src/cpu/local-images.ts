import { type Image, type ImageLevel, type ImagePass, levelOf, sizeOf } from '../frame/images.ts';
import type { ImageReader } from '../shading/filters/kernel.ts';
import type { Mipmap } from '../shading/sampler.ts';
import { texelBytes } from '../shading/texel-formats.ts';
import { Heap } from './heap.ts';
import { CpuImages } from './images.ts';
import { KernelTable } from './kernel-table.ts';
import { createMemory, growTo, RESERVED_BYTES } from './memory.ts';
import { bytesOf } from './struct.ts';
import { ImageSpan } from './structs.ts';
import { readerOver } from './texels.ts';

type Kernel = (unused: number, span: number) => void;

/** Image passes on the calling thread, for what needs their results at once and has no backend. */
export class LocalImages {
  readonly #functions: (Kernel | undefined)[] = [undefined];
  /** Made when the first image is asked for. */
  #started: { memory: WebAssembly.Memory; images: CpuImages } | undefined;

  #start(): { memory: WebAssembly.Memory; images: CpuImages } {
    if (this.#started) return this.#started;
    const memory = createMemory();
    const heap = new Heap(
      {
        grow: (bytes) => growTo(memory, bytes),
        write: (address, data) => new Uint8Array(memory.buffer).set(bytesOf(data), address),
      },
      RESERVED_BYTES,
    );
    const install = (kernels: WebAssembly.Module): void => {
      const { exports } = new WebAssembly.Instance(kernels, { env: { memory } });
      this.#functions.push(...(Object.values(exports) as Kernel[]));
    };
    this.#started = { memory, images: new CpuImages(heap, new KernelTable(install)) };
    return this.#started;
  }

  run(passes: readonly ImagePass[]): void {
    for (const { address, kernels } of this.#start().images.batchesOf(passes)) {
      for (const [i, kernel] of kernels.entries()) this.#functions[kernel]?.(0, address + i * ImageSpan.bytes);
    }
  }

  keepOnly(images: readonly Image[]): void {
    this.#started?.images.keepOnly(images);
  }

  /** A view of a level's texels, which holds until the next call. The image is baked first, if it is new. */
  bytesOf(level: ImageLevel): Uint8Array {
    const { memory, images } = this.#start();
    const address = images.texelsOf(level);
    this.run(images.unbaked);
    images.markBaked();
    const { width, height } = sizeOf(level);
    return new Uint8Array(memory.buffer, address, width * height * texelBytes(level.image.format));
  }

  /** An image's levels, to be read on plain numbers. */
  mipmapOf(image: Image): Mipmap {
    const levelAt = (level: ImageLevel): ImageReader => readerOver(this.bytesOf(level), level);
    return { lastLevel: image.levels - 1, level: (index) => levelAt(levelOf(image, index as number)) };
  }
}
