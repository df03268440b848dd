import { type Backend, type Canvas, isGpuFault, type Presentation } from '../frame/backend.ts';
import type { Frame } from '../frame/frame.ts';
import type { GpuBackend } from '../gpu/backend.ts';
import { ShownFrame } from '../gpu/shown-frame.ts';
import { CatchlightError } from '../scene/index.ts';
import { contextOf, Painter } from './painter.ts';

/**
 * Draws on the GPU, and on the CPU whatever the GPU refuses or once its device is lost. A canvas that has been given to
 * WebGPU can never be drawn on in another way, so the GPU draws on one of its own, which is copied to the page's.
 */
export class AutoBackend implements Backend {
  readonly #gpu: GpuBackend;
  readonly #openCpu: () => Promise<Backend>;
  readonly #ownCanvas = new OffscreenCanvas(1, 1);
  readonly #painter = new Painter();
  #shown = new WeakMap<Canvas, ShownFrame>();
  #cpu: Promise<Backend> | undefined;
  #last: Backend;
  #disposed = false;
  /** The scene and the size that the GPU last refused. It is not asked again until one of them changes. */
  #refused: Pick<Frame, 'draws' | 'width' | 'height'> | undefined;

  constructor(gpu: GpuBackend, openCpu: () => Promise<Backend>) {
    this.#gpu = this.#last = gpu;
    this.#openCpu = openCpu;
    gpu.lost.then(() => {
      this.#shown = new WeakMap();
    });
  }

  get name(): Backend['name'] {
    return this.#last.name;
  }

  get description(): string {
    return this.#last.description;
  }

  draw(frame: Frame, pixels: Uint8Array, signal?: AbortSignal): Promise<void> {
    return this.delegate(frame, (backend) => backend.draw(frame, pixels, signal));
  }

  delegate(frame: Frame, job: (backend: Backend) => Promise<void>): Promise<void> {
    return this.#onEither(frame, job, job);
  }

  async present(frame: Frame, canvas: Canvas, signal?: AbortSignal): Promise<Presentation> {
    const shown = this.#shown.get(canvas) ?? new ShownFrame(canvas);
    this.#shown.set(canvas, shown);
    if (shown.is(frame)) return { isWhole: Promise.resolve(true) };
    const { isWhole } = await this.#paint(frame, canvas, signal);
    shown.set(frame);
    isWhole.then((whole) => whole || shown.set(undefined));
    return { isWhole };
  }

  #paint(frame: Frame, canvas: Canvas, signal?: AbortSignal): Promise<Presentation> {
    const context = contextOf(canvas);
    const own = this.#ownCanvas;
    const { width, height } = frame.output;
    const onGpu = (gpu: GpuBackend): Promise<Presentation> => {
      if (own.width !== width || own.height !== height) Object.assign(own, { width, height });
      return gpu.present(frame, own, signal, () => {
        context.clearRect(0, 0, width, height);
        context.drawImage(own, 0, 0);
      });
    };
    return this.#onEither(frame, onGpu, (cpu) => this.#painter.paint(cpu, frame, canvas, signal));
  }

  dispose(): void {
    this.#disposed = true;
    this.#gpu.dispose();
    this.#cpu?.then(
      (cpu) => cpu.dispose(),
      () => {},
    );
  }

  async #onEither<T>(
    frame: Frame,
    onGpu: (gpu: GpuBackend) => Promise<T>,
    onCpu: (cpu: Backend) => Promise<T>,
  ): Promise<T> {
    const { draws, width, height } = frame;
    const refused = this.#refused;
    if (refused?.draws !== draws || refused.width !== width || refused.height !== height) {
      try {
        const result = await onGpu(this.#gpu);
        this.#last = this.#gpu;
        return result;
      } catch (error) {
        if (!isGpuFault(error)) throw error;
        this.#refused = { draws, width, height };
      }
    }
    this.#cpu ??= this.#openCpu();
    this.#last = await this.#cpu;
    if (!this.#disposed) return onCpu(this.#last);
    this.#last.dispose();
    throw new CatchlightError('disposed', 'the renderer was disposed while it drew');
  }
}
