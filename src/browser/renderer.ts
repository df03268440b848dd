import type { Canvas } from '../frame/backend.ts';
import { buildFrame, type Frame } from '../frame/frame.ts';
import { GpuBackend } from '../gpu/backend.ts';
import { isHardware } from '../gpu/device.ts';
import { BaseRenderer } from '../renderer/renderer.ts';
import { checkRendererOptions, requestFor } from '../renderer/request.ts';
import type { CanvasRenderer, RendererOptions, RenderOptions } from '../renderer/types.ts';
import { type Camera, CatchlightError, type Scene } from '../scene/index.ts';
import { clock } from '../scene/tracked.ts';

class BrowserRenderer extends BaseRenderer implements CanvasRenderer {
  #image: ImageData | undefined;
  #last: { frame: Frame; scene: Scene; camera?: Camera; key: string; madeAt: number } | undefined;

  get lost(): Promise<void> {
    return this.current.lost ?? new Promise(() => {});
  }

  draw(scene: Scene, canvas: Canvas, options: RenderOptions = {}): Promise<void> {
    const prepare = (): Frame => this.#frameFor(scene, { ...options, width: canvas.width, height: canvas.height });
    return this.takeTurn(options.signal, prepare, (frame) =>
      this.current.present ? this.current.present(frame, canvas) : this.#paint(frame, canvas, options.signal),
    );
  }

  /** While nothing at all has changed, the last frame holds. */
  #frameFor(scene: Scene, options: RenderOptions): Frame {
    const { camera, signal, ...plain } = options;
    const key = JSON.stringify(plain);
    const last = this.#last;
    if (last?.madeAt === clock.now && last.scene === scene && last.camera === camera && last.key === key)
      return last.frame;
    const frame = buildFrame(requestFor(scene, options));
    this.#last = { frame, scene, camera, key, madeAt: clock.now };
    return frame;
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
    return new BrowserRenderer(await GpuBackend.create(adapter));
  if (backend === 'gpu') throw new CatchlightError('no-gpu', 'this browser has no WebGPU adapter');
  const { createCpuBackend } = await import('./cpu.ts');
  return new BrowserRenderer(createCpuBackend(options));
}
