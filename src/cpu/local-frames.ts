import type { Frame } from '../frame/frame.ts';
import { type Image, levelOf } from '../frame/images.ts';
import type { Mipmap } from '../shading/sampler.ts';
import { start } from './backend.ts';
import { readerOver } from './texels.ts';

const NO_PIXELS = new Uint8Array();

function needsNoThread(): never {
  throw new Error('one blocking thread starts no other');
}

/** Draws passes on the calling thread, and lets their images be read on plain numbers until it draws again. */
export class LocalFrames {
  readonly #running = start({ threads: 1, blocking: true, sharesMemory: true, startThread: needsNoThread });

  /** None of the passes may write the frame's output. */
  draw(frame: Frame): Promise<void> {
    return this.#running.runner.draw(frame, NO_PIXELS);
  }

  mipmapOf(image: Image): Mipmap {
    const levelAt = (index: number): ReturnType<Mipmap['level']> => {
      const level = levelOf(image, index);
      return readerOver(this.#bytesFrom(this.#running.runner.texelsOf(level)), level);
    };
    return { lastLevel: image.levels - 1, level: (index) => levelAt(index as number) };
  }

  /** The depths of all shadow maps, row by row. */
  get shadowMaps(): Float32Array {
    const { buffer, byteOffset } = this.#bytesFrom(this.#running.runner.shadowMapsAt);
    return new Float32Array(buffer, byteOffset);
  }

  #bytesFrom(address: number): Uint8Array {
    return this.#running.machine.read(address, 0) as Uint8Array;
  }
}
