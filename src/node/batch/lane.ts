import { once } from 'node:events';
import { createRequire } from 'node:module';
import { Worker } from 'node:worker_threads';
import type { RendererOptions } from '../../renderer/types.ts';
import { CatchlightError } from '../../scene/errors.ts';
import { failureOf } from './job.ts';
import type { FileResult, JobOptions, Task } from './options.ts';

export interface WorkerSetup {
  job: JobOptions;
  renderer: RendererOptions;
}

export interface Request {
  kind: 'draw' | 'survey';
  task: Task;
}

interface Limits {
  /** In seconds, for each file. */
  timeout?: number;
  signal?: AbortSignal;
}

/** A thread that takes whole files. It is stopped when a file takes too long, and started again for the next. */
export class Lane {
  readonly #setup: WorkerSetup;
  readonly #limits: Limits;
  #worker: Worker | undefined;

  constructor(setup: WorkerSetup, limits: Limits) {
    this.#setup = setup;
    this.#limits = limits;
  }

  async draw(task: Task): Promise<FileResult> {
    const worker = await this.#ready();
    const start = performance.now();
    const result = await this.#ask<FileResult>(worker, { kind: 'draw', task }).catch((error) => {
      this.#limits.signal?.throwIfAborted();
      return failureOf(task, error, performance.now() - start);
    });
    // After these, the thread's renderer cannot be trusted with the next file.
    if (result.error?.code === 'internal' || result.error?.code === 'device-lost') await this.stop();
    return result;
  }

  /** The files that loading the task's input opens. */
  async survey(task: Task): Promise<string[]> {
    return this.#ask<string[]>(await this.#ready(), { kind: 'survey', task }).catch(() => []);
  }

  async stop(): Promise<void> {
    const worker = this.#worker;
    this.#worker = undefined;
    await worker?.terminate();
  }

  /** Starting is not part of any file's time, and a failure to start ends the batch. */
  async #ready(): Promise<Worker> {
    this.#limits.signal?.throwIfAborted();
    if (this.#worker) return this.#worker;
    // The package's `imports` name the built file, so that every bundle finds the same one.
    const entry = createRequire(import.meta.url).resolve('#batch-worker');
    // The caller's own flags, such as --input-type, are not meant for this file.
    const worker = new Worker(entry, { workerData: this.#setup, execArgv: [] });
    this.#worker = worker;
    worker.on('error', () => {
      if (this.#worker === worker) this.#worker = undefined;
    });
    const [failure] = await once(worker, 'message');
    if (failure) throw new CatchlightError(failure.code, failure.message);
    return worker;
  }

  async #ask<Reply>(worker: Worker, request: Request): Promise<Reply> {
    const { timeout, signal } = this.#limits;
    const stop = new AbortController();
    const onAbort = (): void => stop.abort(signal?.reason);
    const onExit = (): void => stop.abort(new Error('its thread stopped'));
    const onTimeout = (): void => stop.abort(new CatchlightError('timeout', `it took more than ${timeout} s`));
    const timer = timeout === undefined ? undefined : setTimeout(onTimeout, timeout * 1000);
    signal?.addEventListener('abort', onAbort);
    try {
      signal?.throwIfAborted();
      worker.once('exit', onExit).postMessage(request);
      const [reply] = await once(worker, 'message', { signal: stop.signal });
      return reply;
    } catch (error) {
      const cause = stop.signal.aborted ? stop.signal.reason : error;
      await this.stop();
      throw cause;
    } finally {
      clearTimeout(timer);
      signal?.removeEventListener('abort', onAbort);
      worker.off('exit', onExit);
    }
  }
}
