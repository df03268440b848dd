import type { Backend, Canvas, Presentation } from '../frame/backend.ts';
import type { Frame } from '../frame/frame.ts';
import { CatchlightError } from '../scene/index.ts';

export function contextOf(canvas: Canvas): CanvasRenderingContext2D {
  const context = (canvas as HTMLCanvasElement).getContext('2d');
  if (!context) throw new CatchlightError('invalid-argument', 'the canvas is already in use by another backend');
  return context;
}

/** Puts a backend's pixels on a canvas. */
export class Painter {
  #image: ImageData | undefined;

  async paint(backend: Backend, frame: Frame, canvas: Canvas, signal?: AbortSignal): Promise<Presentation> {
    const context = contextOf(canvas);
    const { width, height } = frame.output;
    if (this.#image?.width !== width || this.#image.height !== height) this.#image = new ImageData(width, height);
    await backend.draw(frame, new Uint8Array(this.#image.data.buffer), signal);
    context.putImageData(this.#image, 0, 0);
    return { isWhole: Promise.resolve(true) };
  }
}
