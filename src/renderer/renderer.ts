import type { Backend } from '../frame/backend.ts';
import { FrameBuilder } from '../frame/builder.ts';
import type { Frame } from '../frame/frame.ts';
import type { Product } from '../frame/request.ts';
import { invalid } from '../scene/errors.ts';
import { CatchlightError, type HdrPicture, type Picture, type Scene } from '../scene/index.ts';
import type { Job } from './path-tracing.ts';
import { frameFor, withCodeFor } from './request.ts';
import type { DataUnpacker } from './scene-data.ts';
import type { BackendName, Renderer, RenderOptions, SceneData } from './types.ts';

const CHANNELS = 4;

/** What both entry points' renderers share: taking turns, and the way from a scene to a backend. */
export class BaseRenderer implements Renderer {
  protected readonly current: Backend;
  protected readonly builder = new FrameBuilder();
  #lastTurn: Promise<unknown> = Promise.resolve();
  #unpacker: DataUnpacker | undefined;
  #disposed = false;

  constructor(backend: Backend) {
    this.current = backend;
  }

  get backend(): BackendName {
    return this.current.name;
  }

  get description(): string {
    return this.current.description;
  }

  render(scene: Scene, options: RenderOptions = {}): Promise<Picture<Uint8Array>> {
    return this.#drawInto(scene, options, 'picture', (length) => {
      const data = options.into ?? new Uint8Array(length);
      return data.length === length ? data : invalid('the length of into', `${length}`, data.length);
    });
  }

  renderHdr(scene: Scene, options: RenderOptions = {}): Promise<HdrPicture> {
    return this.#drawInto(scene, options, 'light', (length) => new Float32Array(length));
  }

  renderData(scene: Scene, options: RenderOptions = {}): Promise<SceneData> {
    const prepare = (): Frame => frameFor(this.builder, scene, options, 'data');
    return this.takeTurn(scene, options, prepare, async (frame) => {
      const data = new Float32Array(frame.output.width * frame.output.height * CHANNELS);
      await this.current.draw(frame, new Uint8Array(data.buffer), options.signal);
      this.#unpacker ??= new (await import('./scene-data.ts')).DataUnpacker();
      return this.#unpacker.unpack(frame, data);
    });
  }

  dispose(): void {
    if (!this.#disposed) this.current.dispose();
    this.#disposed = true;
  }

  #drawInto<Data extends Uint8Array | Float32Array>(
    scene: Scene,
    options: RenderOptions,
    product: Product,
    allocate: (length: number) => Data,
  ): Promise<Picture<Data>> {
    const { signal, pathTrace } = options;
    let traced: Job | undefined;
    // The path tracer is fetched in a turn of its own, so that the calls keep their order.
    let tracing: typeof import('./path-tracing.ts') | { failure: unknown } | undefined;
    const fetchTracing = async (): Promise<void> => {
      tracing = await import('./path-tracing.ts').catch((failure) => ({ failure }));
    };
    if (pathTrace) this.enqueue(undefined, fetchTracing).catch(() => {});
    const prepare = (): Frame => {
      if (tracing && 'failure' in tracing) throw tracing.failure;
      traced = tracing?.tracingJob(this.builder, scene, options, product);
      return traced?.frame ?? frameFor(this.builder, scene, options, product);
    };
    // Its ground comes with the code for shadows.
    return this.takeTurn(scene, pathTrace ? { ...options, shadows: true } : options, prepare, async (frame) => {
      const { width, height } = frame.output;
      const data = allocate(width * height * CHANNELS);
      const pixels = new Uint8Array(data.buffer, data.byteOffset, data.byteLength);
      await (traced ? traced.draw(this.current, pixels) : this.current.draw(frame, pixels, signal));
      return { width, height, data };
    });
  }

  /** Makes a frame and draws it, after the calls before it. */
  protected takeTurn<T>(
    scene: Scene,
    options: RenderOptions,
    prepare: () => Frame,
    job: (frame: Frame) => Promise<T>,
  ): Promise<T> {
    return this.enqueue(options.signal, () => this.withCode(scene, options, () => job(prepare())));
  }

  protected withCode<T>(scene: Scene, options: RenderOptions, job: () => Promise<T>): Promise<T> {
    return withCodeFor(this.builder, scene, options, () => this.#ifWanted(options.signal, job));
  }

  async #ifWanted<T>(signal: AbortSignal | undefined, job: () => Promise<T>): Promise<T> {
    signal?.throwIfAborted();
    if (this.#disposed) throw new CatchlightError('disposed', 'the renderer has been disposed');
    return job();
  }

  /** Runs `job` after the calls before it. An aborted call rejects at once, wherever it is in the queue. */
  protected enqueue<T>(signal: AbortSignal | undefined, job: () => Promise<T>): Promise<T> {
    const turn = this.#lastTurn.then(() => this.#ifWanted(signal, job));
    const forget = (): void => {};
    this.#lastTurn = turn.then(forget, forget);
    if (!signal) return turn;
    return new Promise((resolve, reject) => {
      const abort = (): void => reject(signal.reason);
      if (signal.aborted) abort();
      signal.addEventListener('abort', abort);
      turn.then(resolve, reject).finally(() => signal.removeEventListener('abort', abort));
    });
  }
}
