import type { Canvas } from '../frame/backend.ts';
import type { Frame } from '../frame/frame.ts';

/** Knows which frame a canvas shows, so that a still scene is not drawn again. */
export class ShownFrame {
  /** Setting a canvas's size clears it, even to the size that it had. An offscreen one cannot be watched. */
  readonly #resizes: MutationObserver | undefined;
  #frame: Frame | undefined;

  constructor(canvas: Canvas) {
    if (!('style' in canvas)) return;
    this.#resizes = new MutationObserver(() => this.set(undefined));
    this.#resizes.observe(canvas, { attributeFilter: ['width', 'height'] });
    // When the GPU is reset, a 2D canvas comes back blank.
    canvas.addEventListener('contextrestored', () => this.set(undefined));
  }

  is(frame: Frame): boolean {
    if (this.#resizes?.takeRecords().length !== 0) this.#frame = undefined;
    return this.#frame === frame;
  }

  set(frame: Frame | undefined): void {
    this.#frame = frame;
  }
}
