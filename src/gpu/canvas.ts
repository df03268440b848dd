import type { Canvas } from '../frame/backend.ts';
import type { Frame } from '../frame/frame.ts';
import { CatchlightError } from '../scene/index.ts';
import type { Output } from './passes.ts';

/** A canvas that a device draws on. It knows what it shows, so that a still scene is not drawn again. */
export class CanvasOutput implements Output {
  readonly format = navigator.gpu.getPreferredCanvasFormat();
  readonly premultiplied = true;
  readonly #context: GPUCanvasContext;
  /** Setting a canvas's size clears it, even to the size that it had. An offscreen one cannot be watched. */
  readonly #resizes: MutationObserver | undefined;
  #shown: Frame | undefined;

  constructor(canvas: Canvas, device: GPUDevice) {
    const context = (canvas as OffscreenCanvas).getContext('webgpu') as GPUCanvasContext | null;
    if (!context) throw new CatchlightError('invalid-argument', 'the canvas is already in use by another backend');
    context.configure({ device, format: this.format, alphaMode: 'premultiplied' });
    this.#context = context;
    if (!('style' in canvas)) return;
    this.#resizes = new MutationObserver(() => this.nowShows(undefined));
    this.#resizes.observe(canvas, { attributeFilter: ['width', 'height'] });
  }

  texture(): GPUTexture {
    return this.#context.getCurrentTexture();
  }

  shows(frame: Frame): boolean {
    if (this.#resizes?.takeRecords().length !== 0) this.#shown = undefined;
    return this.#shown === frame;
  }

  nowShows(frame: Frame | undefined): void {
    this.#shown = frame;
  }
}
