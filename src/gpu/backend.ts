import type { Backend, Canvas } from '../frame/backend.ts';
import type { Frame } from '../frame/frame.ts';
import { CatchlightError } from '../scene/index.ts';
import { CanvasOutput } from './canvas.ts';
import { Context } from './context.ts';
import { describe, requestDevice } from './device.ts';
import { encodeFrame } from './passes.ts';
import { BUFFER, MAP_READ, TEXTURE } from './usage.ts';

type Verdict = Promise<CatchlightError | undefined>;

/** WebGPU copies rows to a buffer at multiples of this many bytes. */
const ROW_ALIGNMENT = 256;

/** Draws with WebGPU: clustered forward shading, or deferred shading on request. */
export class GpuBackend implements Backend {
  readonly name = 'gpu';
  readonly description: string;
  readonly lost: Promise<void>;
  readonly #context: Context;
  readonly #canvases = new WeakMap<Canvas, CanvasOutput>();
  #failure: CatchlightError | undefined;
  #lastFrame: Verdict | undefined;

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

  async draw(frame: Frame, pixels: Uint8Array): Promise<void> {
    const { device, scratch } = this.#context;
    const size = [frame.width, frame.height];
    const rowBytes = pixels.length / frame.height;
    const bytesPerRow = Math.ceil(rowBytes / ROW_ALIGNMENT) * ROW_ALIGNMENT;
    const { verdict } = await this.#watched(async () => {
      const format = frame.look.view === 'data' ? 'rgba32float' : 'rgba8unorm';
      const { texture } = scratch.texture('the output', {
        size,
        format,
        usage: TEXTURE.attachment | TEXTURE.copyFrom,
      });
      const buffer = scratch.buffer("the picture's pixels", bytesPerRow * frame.height, BUFFER.mapRead);
      const encoder = await encodeFrame(this.#context, this.#context.load(frame), {
        format,
        premultiplied: false,
        texture: () => texture,
      });
      encoder.copyTextureToBuffer({ texture }, { buffer, bytesPerRow }, size);
      device.queue.submit([encoder.finish()]);

      await buffer.mapAsync(MAP_READ);
      const rows = new Uint8Array(buffer.getMappedRange());
      for (let row = 0; row < frame.height; row++)
        pixels.set(rows.subarray(row * bytesPerRow, row * bytesPerRow + rowBytes), row * rowBytes);
      buffer.unmap();
    });
    const fault = await verdict;
    if (fault) throw fault;
  }

  /** Settles when the frame before this one is done, so that frames overlap but never pile up. */
  async present(frame: Frame, canvas: Canvas): Promise<void> {
    const { device } = this.#context;
    const target = this.#targetOf(canvas);
    if (target.shows(frame) && !this.#failure) return;
    const { verdict } = await this.#watched(async () => {
      device.queue.submit([(await encodeFrame(this.#context, this.#context.load(frame), target)).finish()]);
      target.nowShows(frame);
    });
    const before = this.#lastFrame;
    this.#lastFrame = device.queue.onSubmittedWorkDone().then(
      () => verdict,
      () => verdict,
    );
    const fault = await before;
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
