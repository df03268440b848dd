import type { Canvas } from '../frame/backend.ts';
import { CatchlightError } from '../scene/index.ts';
import type { Output } from './resolve.ts';
import { ShownFrame } from './shown-frame.ts';

/** A canvas that a device draws on. */
export class CanvasOutput implements Output {
  readonly format = navigator.gpu.getPreferredCanvasFormat();
  readonly premultiplied = true;
  readonly #context: GPUCanvasContext;
  readonly shown: ShownFrame;

  constructor(canvas: Canvas, device: GPUDevice) {
    const context = (canvas as OffscreenCanvas).getContext('webgpu') as GPUCanvasContext | null;
    if (!context) throw new CatchlightError('invalid-argument', 'the canvas is already in use by another backend');
    context.configure({ device, format: this.format, alphaMode: 'premultiplied' });
    this.#context = context;
    this.shown = new ShownFrame(canvas);
  }

  view(): GPUTextureView {
    return this.#context.getCurrentTexture().createView();
  }
}
