import type { Frame } from '../frame/frame.ts';
import { GpuBackend } from '../gpu/backend.ts';
import { isHardware } from '../gpu/device.ts';
import { BaseRenderer } from '../renderer/renderer.ts';
import { checkRendererOptions } from '../renderer/request.ts';
import type { CanvasRenderer, RendererOptions, RenderOptions } from '../renderer/types.ts';
import { CatchlightError, type Scene } from '../scene/index.ts';

type Canvas = HTMLCanvasElement | OffscreenCanvas;

class BrowserRenderer extends BaseRenderer implements CanvasRenderer {
  #image: ImageData | undefined;

  get lost(): Promise<void> {
    return this.current.lost ?? new Promise(() => {});
  }

  draw(scene: Scene, canvas: Canvas, options: RenderOptions = {}): Promise<void> {
    const { width, height } = canvas;
    return this.takeTurn(scene, { ...options, width, height }, false, (frame) =>
      this.current.present ? this.current.present(frame, canvas) : this.#paint(frame, canvas, options.signal),
    );
  }

  async #paint(frame: Frame, canvas: Canvas, signal?: AbortSignal): Promise<void> {
    const context = (canvas as HTMLCanvasElement).getContext('2d');
    if (!context) throw new CatchlightError('invalid-argument', 'the canvas is already in use by another backend');
    const { width, height } = frame;
    if (this.#image?.width !== width || this.#image.height !== height) this.#image = new ImageData(width, height);
    await this.drawPixels(frame, new Uint8Array(this.#image.data.buffer), signal);
    context.putImageData(this.#image, 0, 0);
  }
}

/** Makes a renderer. `'auto'` takes WebGPU where there is a hardware adapter, and otherwise fetches the CPU backend. */
export async function createRenderer(options: RendererOptions = {}): Promise<CanvasRenderer> {
  const { backend = 'auto' } = checkRendererOptions(options);
  const { gpu } = navigator;
  const adapter = backend === 'cpu' ? null : await gpu?.requestAdapter();
  if (adapter && (backend === 'gpu' || isHardware(adapter)))
    return new BrowserRenderer(await GpuBackend.create(gpu, adapter));
  if (backend === 'gpu') throw new CatchlightError('no-gpu', 'this browser has no WebGPU adapter');
  const { createCpuBackend } = await import('./cpu.ts');
  return new BrowserRenderer(createCpuBackend(options));
}
