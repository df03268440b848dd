import { type Backend, type Canvas, fits, type Presentation } from '../frame/backend.ts';
import { blends } from '../frame/draws.ts';
import type { Frame } from '../frame/frame.ts';
import { CatchlightError } from '../scene/index.ts';
import { CanvasOutput } from './canvas.ts';
import { Context, type Loaded } from './context.ts';
import { describe, promptly, requestDevice } from './device.ts';
import { submitFrame } from './frame-runner.ts';
import { readImage } from './read-image.ts';

type Verdict = Promise<CatchlightError | undefined>;

/** Draws with WebGPU: clustered forward shading, or deferred shading on request. */
export class GpuBackend implements Backend {
  readonly name = 'gpu';
  readonly description: string;
  readonly lost: Promise<void>;
  readonly #context: Context;
  readonly #canvases = new WeakMap<Canvas, CanvasOutput>();
  #failure: CatchlightError | undefined;
  /** Settles when the GPU has finished the frame that was presented last. */
  #lastPresented: Promise<unknown> | undefined;
  /** At first, and after a faulty frame, `present` waits for WebGPU's verdict, so that it can report a refusal. */
  #isInDoubt = true;

  static async create(adapter: GPUAdapter): Promise<GpuBackend> {
    return new GpuBackend(await requestDevice(adapter), describe(adapter));
  }

  private constructor(device: GPUDevice, description: string) {
    this.#context = new Context(device);
    this.description = description;
    this.lost = new Promise((resolve) =>
      device.lost.then(({ message }) => {
        this.#failure ??= new CatchlightError('device-lost', `the GPU's device was lost: ${message}`);
        if (this.#failure.code !== 'disposed') resolve();
      }),
    );
  }

  async draw(frame: Frame, pixels: Uint8Array, signal?: AbortSignal): Promise<void> {
    await this.#checked(async () => {
      await this.#drawWhole(this.#context.load(frame));
      await readImage(this.#context, frame.output, pixels, signal);
    });
    signal?.throwIfAborted();
  }

  /** Lets other work use the device, and reports its faults as a frame's. */
  lend(work: (device: GPUDevice) => Promise<void>): Promise<void> {
    return this.#checked(() => work(this.#context.device));
  }

  /**
   * It waits for the frame before and not for its own, so that frames overlap but never pile up.
   * `onSubmitted` is called in the task that drew, while the canvas can still be copied.
   */
  async present(frame: Frame, canvas: Canvas, _signal?: AbortSignal, onSubmitted?: () => void): Promise<Presentation> {
    const target = this.#targetOf(canvas);
    if (target.shown.is(frame) && !this.#failure) return { isWhole: Promise.resolve(true) };
    const isUncounted = !this.#context.fragments.suits(frame) && frame.draws.some(blends);
    if (isUncounted) await this.#checked(() => this.#drawWhole(this.#context.load(frame)));
    const { verdict } = await this.#watched(() => submitFrame(this.#context, this.#context.load(frame), target));
    if (!fits(frame, canvas)) throw new CatchlightError('unsupported', 'the canvas was resized during the frame');
    target.shown.set(frame);
    onSubmitted?.();
    const isWhole = this.#provesWhole(frame, target, verdict);
    const frameBefore = this.#lastPresented;
    this.#lastPresented = isWhole;
    if (this.#isInDoubt) {
      const fault = await verdict;
      if (fault) throw fault;
      this.#isInDoubt = false;
    }
    await frameBefore;
    return { isWhole };
  }

  /** Settles when the frame that was just submitted is done. */
  async #provesWhole(frame: Frame, { shown }: CanvasOutput, verdict: Verdict): Promise<boolean> {
    const { device, fragments } = this.#context;
    const reports = Promise.all([fragments.fitted(frame), verdict, device.queue.onSubmittedWorkDone()]);
    const [fitted, fault] = await promptly(device, reports).catch(() => []);
    if (fitted && !fault && !this.#failure) return true;
    this.#isInDoubt = true;
    if (shown.is(frame)) shown.set(undefined);
    return false;
  }

  /** Draws into the frame's own image, and again for as long as its see-through fragments outgrow their pool. */
  async #drawWhole(loaded: Loaded): Promise<void> {
    const { device, fragments } = this.#context;
    do await submitFrame(this.#context, loaded);
    while (!(await promptly(device, fragments.fitted(loaded.frame))));
  }

  async #checked(work: () => Promise<void>): Promise<void> {
    const fault = await (await this.#watched(work)).verdict;
    if (fault) throw fault;
  }

  dispose(): void {
    this.#failure ??= new CatchlightError('disposed', 'the renderer was disposed while it drew');
    this.#context.device.destroy();
  }

  #targetOf(canvas: Canvas): CanvasOutput {
    const target = this.#canvases.get(canvas) ?? new CanvasOutput(canvas, this.#context.device);
    this.#canvases.set(canvas, target);
    return target;
  }

  /** WebGPU reports faults later and on the side, and would otherwise leave a blank picture without a word. */
  async #watched(work: () => Promise<void>): Promise<{ verdict: Verdict }> {
    const { device } = this.#context;
    if (this.#failure) throw this.#failure;
    device.pushErrorScope('validation');
    device.pushErrorScope('out-of-memory');
    try {
      await work();
    } catch (error) {
      throw (await this.#verdict()) ?? error;
    }
    return { verdict: this.#verdict() };
  }

  async #verdict(): Verdict {
    const { device } = this.#context;
    const [memory, validation] = await Promise.all([device.popErrorScope(), device.popErrorScope()]).catch(() => []);
    if (this.#failure) return this.#failure;
    if (memory) return new CatchlightError('limit', `the GPU ran out of memory: ${memory.message}`);
    return validation
      ? new CatchlightError('unsupported', `WebGPU refused the frame: ${validation.message}`)
      : undefined;
  }
}
