import { type Backend, type Canvas, fits, isGpuFault, type Presentation } from '../frame/backend.ts';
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
  /** The frame that was presented last, for as long as it may have to be presented again. */
  #unconfirmed: (Presentation & { frame: Frame; canvas: Canvas }) | undefined;
  #last: { frame: Frame; scene: Scene; camera?: Camera; key: string; madeAt: number } | undefined;

  /** A browser may report a frame as done before it tells that the device was lost during it, at `gpuLost`. */
  constructor(backend: Backend, gpuLost?: Promise<void>) {
    super(backend);
    gpuLost?.then(() => this.#mend({ isDamaged: true }));
  }

  get lost(): Promise<void> {
    return this.current.lost ?? new Promise(() => {});
  }

  draw(scene: Scene, canvas: Canvas, options: RenderOptions = {}): Promise<void> {
    this.#mend({ redrawn: canvas });
    return this.enqueue(options.signal, () => this.#drawWithCode(scene, canvas, options));
  }

  protected override takeTurn<T>(
    scene: Scene,
    options: RenderOptions,
    prepare: () => Frame,
    job: (frame: Frame) => Promise<T>,
  ): Promise<T> {
    this.#mend();
    const replace = (): Frame => {
      this.#unconfirmed = undefined;
      return prepare();
    };
    return super.takeTurn(scene, options, replace, job);
  }

  #drawWithCode(scene: Scene, canvas: Canvas, options: RenderOptions): Promise<void> {
    return this.withCode(scene, options, () => this.#draw(scene, canvas, options));
  }

  async #draw(scene: Scene, canvas: Canvas, options: RenderOptions): Promise<void> {
    if (options.pathTrace) throw new CatchlightError('invalid-argument', 'draw does not take pathTrace: use render');
    const { width, height } = canvas;
    this.#unconfirmed = undefined;
    const frame = this.#frameFor(scene, { ...options, width, height });
    try {
      const { isWhole } = await this.#present(frame, canvas, options.signal);
      this.#unconfirmed = { frame, canvas, isWhole };
      isWhole.then((whole) => whole || this.#mend());
    } catch (error) {
      if (fits(frame, canvas) || !isGpuFault(error)) throw error;
      // The page resized its canvas while the frame's pipelines were compiled.
      await this.#drawWithCode(scene, canvas, options);
    }
  }

  #present(frame: Frame, canvas: Canvas, signal?: AbortSignal): Promise<Presentation> {
    const { current } = this;
    return current.present?.(frame, canvas, signal) ?? this.#painter.paint(current, frame, canvas, signal);
  }

  /**
   * Presents the last frame again if it proves incomplete, unless it is on a canvas that is about to be `redrawn`. A
   * frame holds only until the next one is made, so this comes first. If it fails, the next call reports why.
   */
  #mend({ redrawn, isDamaged }: { redrawn?: Canvas; isDamaged?: boolean } = {}): void {
    const mending = this.enqueue(undefined, async () => {
      const last = this.#unconfirmed;
      if (!last || last.canvas === redrawn) return;
      // It stays, in case the device proves to have been lost during this attempt too.
      this.#unconfirmed = { ...last, isWhole: Promise.resolve(true) };
      const isWhole = !isDamaged && (await last.isWhole);
      if (!isWhole && fits(last.frame, last.canvas)) await this.#present(last.frame, last.canvas);
    });
    mending.catch(() => {});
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
  return gpu ? new BrowserRenderer(new AutoBackend(gpu, openCpu), gpu.lost) : new BrowserRenderer(await openCpu());
}
