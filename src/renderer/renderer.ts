import type { Backend } from '../frame/backend.ts';
import { buildFrame, type Frame } from '../frame/frame.ts';
import { invalid } from '../scene/errors.ts';
import { CatchlightError, type Picture, type Scene } from '../scene/index.ts';
import { NotFetched } from '../shading/optional.ts';
import { requestFor } from './request.ts';
import type { BackendName, Renderer, RenderOptions, SceneData } from './types.ts';

const BYTES_PER_PIXEL = 4;

/** What both entry points' renderers share: taking turns, and the way from a scene to a backend. */
export class BaseRenderer implements Renderer {
  protected current: Backend;
  #lastTurn: Promise<unknown> = Promise.resolve();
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
    const prepare = (): Frame => buildFrame(requestFor(scene, options));
    return this.takeTurn(options.signal, prepare, async (frame) => {
      const { width, height } = frame;
      const length = width * height * BYTES_PER_PIXEL;
      const data = options.into ?? new Uint8Array(length);
      if (data.length !== length) invalid('the length of into', `${length}`, data.length);
      await this.drawPixels(frame, data, options.signal);
      return { width, height, data };
    });
  }

  renderData(scene: Scene, options: RenderOptions = {}): Promise<SceneData> {
    const prepare = (): Frame => buildFrame(requestFor(scene, options, true));
    return this.takeTurn(options.signal, prepare, async (frame) => {
      const pixels = new Float32Array(frame.width * frame.height * 4);
      await this.drawPixels(frame, new Uint8Array(pixels.buffer), options.signal);
      const { unpackSceneData } = await import('./scene-data.ts');
      return unpackSceneData(frame, pixels);
    });
  }

  dispose(): void {
    if (!this.#disposed) this.current.dispose();
    this.#disposed = true;
  }

  protected drawPixels(frame: Frame, pixels: Uint8Array, signal?: AbortSignal): Promise<void> {
    return this.current.draw(frame, pixels, signal);
  }

  /** Runs `job` after the calls before it. An aborted call rejects at once, wherever it is in the queue. */
  protected takeTurn<T>(
    signal: AbortSignal | undefined,
    prepare: () => Frame,
    job: (frame: Frame) => Promise<T>,
  ): Promise<T> {
    const attempt = async (): Promise<T> => {
      signal?.throwIfAborted();
      if (this.#disposed) throw new CatchlightError('disposed', 'the renderer has been disposed');
      return job(prepare());
    };
    const fetchAndRetry = async (error: unknown): Promise<T> => {
      if (!(error instanceof NotFetched)) throw error;
      (await import('./all-features.ts')).provideAllFeatures();
      return attempt();
    };
    const turn = this.#lastTurn.then(attempt).catch(fetchAndRetry);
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
