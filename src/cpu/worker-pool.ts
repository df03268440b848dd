import type { Job, Task } from './engine.ts';
import { WORKER_SOURCE } from './generated/worker.ts';
import { outOfMemory } from './heap.ts';
import type { Command, Reply } from './worker.ts';

/** A thread that runs `serve`, as an entry point starts it. */
export interface Thread {
  post(command: Command, transfer?: ArrayBuffer[]): void;
  /** Whether it keeps the process alive. */
  setBusy(busy: boolean): void;
  stop(): void;
}

/** `source` is a script that defines `catchlightWorker.serve(port)`. */
export type StartThread = (
  source: string,
  onReply: (reply: Reply) => void,
  onDeath: (cause: unknown) => void,
) => Thread;

/** A thread ended while it was needed. Whatever the machine held is lost. */
export class ThreadDied extends Error {}

/** Workers, and the one reply that is awaited from them. */
export class WorkerPool {
  readonly threads: Thread[];
  #waiting: { accepts(reply: Reply): boolean; resolve(reply: Reply): void; reject(error: Error): void } | undefined;
  #failure: Error | undefined;
  #nextItem = 0;

  constructor(count: number, start: StartThread) {
    const onReply = (reply: Reply): void => {
      if (reply === 'out-of-memory') this.#fail(outOfMemory());
      else if (this.#waiting?.accepts(reply)) this.#waiting.resolve(reply);
    };
    const onDeath = (cause: unknown): void => this.#fail(new ThreadDied('a worker thread ended', { cause }));
    this.threads = Array.from({ length: count }, () => start(WORKER_SOURCE, onReply, onDeath));
  }

  post(command: Command, transfer?: ArrayBuffer[]): void {
    for (const thread of this.threads) thread.post(command, transfer);
  }

  /** Numbers a task's items. */
  job(task: Task, items: number): Job {
    if (this.#failure) throw this.#failure;
    const job = { task, start: this.#nextItem, end: (this.#nextItem + items) | 0 };
    this.#nextItem = job.end;
    return job;
  }

  async reply(accepts: (reply: Reply) => boolean): Promise<Reply> {
    if (this.#failure) throw this.#failure;
    for (const thread of this.threads) thread.setBusy(true);
    try {
      return await new Promise((resolve, reject) => {
        this.#waiting = { accepts, resolve, reject };
      });
    } finally {
      for (const thread of this.threads) thread.setBusy(false);
    }
  }

  /** Ends a wait for a job that was finished on this thread. */
  finished({ end }: Job): void {
    this.#waiting?.resolve(end);
  }

  stop(): void {
    this.#fail(new ThreadDied('the worker threads were stopped'));
    for (const thread of this.threads) thread.stop();
  }

  #fail(error: Error): void {
    this.#failure ??= error;
    this.#waiting?.reject(error);
  }
}
