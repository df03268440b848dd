import type { Backend, Canvas } from '../frame/backend.ts';
import type { Frame } from '../frame/frame.ts';
import { GpuBackend } from '../gpu/backend.ts';
import { isHardware } from '../gpu/device.ts';
import { BaseRenderer } from '../renderer/renderer.ts';
import { checkRendererOptions, frameFor } from '../renderer/request.ts';
import type { CanvasRenderer, RendererOptions, RenderOptions } from '../renderer/types.ts';
import { type Camera, CatchlightError, type Scene } from '../scene/index.ts';
import { clock } from '../scene/tracked.ts';
import { AutoBackend } from './auto.ts';
import { Painter } from './painter.ts';

class BrowserRenderer extends BaseRenderer implements CanvasRenderer {
  readonly #painter = new Painter();
  /** The options of the last call for each canvas. */
  readonly #lastCalls = new WeakMap<Canvas, RenderOptions>();
  #last: { frame: Frame; scene: Scene; camera?: Camera; key: string; madeAt: number } | undefined;

  get lost(): Promise<void> {
    return this.current.lost ?? new Promise(() => {});
  }

  draw(scene: Scene, canvas: Canvas, options: RenderOptions = {}): Promise<void> {
    const { current } = this;
    const { signal } = options;
    const call = { ...options, time: undefined };
    this.#lastCalls.set(canvas, call);
    const prepare = (): Frame => this.#frameFor(scene, { ...options, width: canvas.width, height: canvas.height });
    return this.takeTurn(signal, prepare, async (frame) => {
      const { isWhole } = await (current.present?.(frame, canvas, signal) ??
        this.#painter.paint(current, frame, canvas, signal));
      // No other call may be coming to mend the frame. If this one fails too, the next one reports why.
      const isStale = (whole: boolean): boolean => !whole && this.#lastCalls.get(canvas) === call;
      isWhole.then((whole) => (isStale(whole) ? this.draw(scene, canvas, call) : undefined)).catch(() => {});
    });
  }

  /** While nothing at all has changed, the last frame holds. */
  #frameFor(scene: Scene, options: RenderOptions): Frame {
    const { camera, signal, ...plain } = options;
    const key = JSON.stringify(plain);
    const last = this.#last;
    if (last?.madeAt === clock.now && last.scene === scene && last.camera === camera && last.key === key)
      return last.frame;
    const frame = frameFor(this.builder, scene, options, 'picture');
    this.#last = { frame, scene, camera, key, madeAt: clock.now };
    return frame;
  }
}

async function openGpu(hardwareOnly: boolean): Promise<GpuBackend> {
  const adapter = await navigator.gpu?.requestAdapter({ powerPreference: 'high-performance' });
  if (!adapter || (hardwareOnly && !isHardware(adapter)))
    throw new CatchlightError('no-gpu', 'this browser has no WebGPU adapter');
  return GpuBackend.create(adapter);
}

/**
 * Makes a renderer. `'auto'` takes WebGPU where there is a hardware adapter, and fetches the CPU backend otherwise, or
 * when the GPU fails.
 *
 * @example
 * const renderer = await createRenderer();
 * await renderer.draw(await loadScene('teapot.obj'), document.querySelector('canvas'));
 */
export async function createRenderer(options: RendererOptions = {}): Promise<CanvasRenderer> {
  const { backend = 'auto' } = checkRendererOptions(options);
  if (backend === 'gpu') return new BrowserRenderer(await openGpu(false));
  const openCpu = async (): Promise<Backend> => (await import('./cpu.ts')).createCpuBackend(options);
  const gpu = backend === 'auto' ? await openGpu(true).catch(() => undefined) : undefined;
  return new BrowserRenderer(gpu ? new AutoBackend(gpu, openCpu) : await openCpu());
}
