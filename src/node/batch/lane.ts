import { once } from 'node:events';
import type { RendererOptions } from '../../renderer/types.ts';
import { CatchlightError, type ErrorCode } from '../../scene/errors.ts';
import { failureOf } from './job.ts';
import type { FileResult, JobOptions, Task } from './options.ts';
import { type Runner, startWorkerProcess, startWorkerThread } from './runner.ts';

/** A worker's first message. */
export interface WorkerSetup {
  job: JobOptions;
  renderer: RendererOptions;
}

/** Its answer, with the reason where it has no renderer. */
export interface Readiness {
  error?: { code: ErrorCode; message: string };
}

export interface LaneRequest {
  kind: 'draw' | 'files' | 'variants';
  task: Task;
}

interface Limits {
  /** In seconds, for each file. */
  timeout?: number;
  signal?: AbortSignal;
}

/** A worker that takes whole files. It is stopped when a file takes too long, and started again for the next. */
export class Lane {
  readonly #setup: WorkerSetup;
  readonly #limits: Limits;
  #runner: Runner | undefined;

  constructor(setup: WorkerSetup, { timeout, signal }: Limits) {
    this.#setup = setup;
    // A signal of its own, because Node takes more than ten listeners on one for a leak.
    this.#limits = { timeout, signal: signal && AbortSignal.any([signal]) };
  }

  async draw(task: Task): Promise<FileResult> {
    const runner = await this.#ready();
    const start = performance.now();
    const result = await this.#ask<FileResult>(runner, { kind: 'draw', task }, this.#limits.timeout).catch((error) => {
      this.#limits.signal?.throwIfAborted();
      return failureOf(task, error, performance.now() - start);
    });
    // After these, the worker's renderer cannot be trusted with the next file.
    if (result.error?.code === 'internal' || result.error?.code === 'device-lost') await this.stop();
    return result;
  }

  /** The files that the task's input names, or its material variants. */
  async survey(kind: 'files' | 'variants', task: Task): Promise<string[]> {
    return this.#ask<string[]>(await this.#ready(), { kind, task }, this.#limits.timeout).catch(() => []);
  }

  async stop(): Promise<void> {
    const runner = this.#runner;
    this.#runner = undefined;
    await runner?.stop();
  }

  /** Starting is not part of any file's time, and a failure to start ends the batch. */
  async #ready(): Promise<Runner> {
    this.#limits.signal?.throwIfAborted();
    if (this.#runner) return this.#runner;
    const runner = this.#setup.renderer.backend === 'gpu' ? await startWorkerProcess() : startWorkerThread();
    const forget = (): void => {
      if (this.#runner === runner) this.#runner = undefined;
    };
    runner.events.on('error', forget).on('exit', forget);
    this.#runner = runner;
    const { error } = await this.#ask<Readiness>(runner, this.#setup);
    if (error) throw new CatchlightError(error.code, error.message);
    return runner;
  }

  /** Stops the worker unless it answers. */
  async #ask<Reply>({ events, send }: Runner, request: WorkerSetup | LaneRequest, timeout?: number): Promise<Reply> {
    const { signal } = this.#limits;
    const stop = new AbortController();
    const onAbort = (): void => stop.abort(signal?.reason);
    const onExit = (): void => stop.abort(new Error('its worker stopped'));
    const onTimeout = (): void => stop.abort(new CatchlightError('timeout', `it took more than ${timeout} s`));
    const timer = timeout === undefined ? undefined : setTimeout(onTimeout, timeout * 1000);
    signal?.addEventListener('abort', onAbort);
    events.on('exit', onExit);
    try {
      signal?.throwIfAborted();
      send(request);
      const [reply] = await once(events, 'message', { signal: stop.signal });
      return reply;
    } catch (error) {
      const cause = stop.signal.aborted ? stop.signal.reason : error;
      await this.stop();
      throw cause;
    } finally {
      clearTimeout(timer);
      signal?.removeEventListener('abort', onAbort);
      events.off('exit', onExit);
    }
  }
}
