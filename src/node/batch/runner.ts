import type { EventEmitter } from 'node:events';
import { createRequire } from 'node:module';
import { Worker } from 'node:worker_threads';

/** A thread or a process that runs worker.ts. */
export interface Runner {
  /** Emits `message`, `error` and `exit`. */
  readonly events: EventEmitter;
  send(message: object): void;
  stop(): Promise<unknown>;
}

/** The package's `imports` name the built file, so that every bundle finds the same one. */
function entryPoint(): string {
  return createRequire(import.meta.url).resolve('#batch-worker');
}

/** The caller's own flags, such as --input-type, are not meant for the worker. */
const NO_FLAGS = { execArgv: [] };

export function startWorkerThread(): Runner {
  const worker = new Worker(entryPoint(), NO_FLAGS);
  return { events: worker, send: (message) => worker.postMessage(message), stop: () => worker.terminate() };
}

/** For the GPU: stopping a thread in the middle of a call to Dawn would abort the whole process. */
export async function startWorkerProcess(): Promise<Runner> {
  const { fork } = await import('node:child_process');
  const child = fork(entryPoint(), { ...NO_FLAGS, serialization: 'advanced' });
  const closed = new Promise((resolve) => child.once('close', resolve));
  return {
    events: child,
    send: (message) => child.send(message),
    stop(): Promise<unknown> {
      child.kill('SIGKILL');
      return closed;
    },
  };
}

/** What a worker can be asked in place of being set up for a batch. */
export type Question = 'has-hardware-gpu';

/** Asks a process whose output is discarded, and which does not keep this one alive. If it dies, there is no answer. */
export async function askQuietly(question: Question): Promise<unknown> {
  const { fork } = await import('node:child_process');
  const child = fork(entryPoint(), { ...NO_FLAGS, stdio: ['ignore', 'ignore', 'ignore', 'ipc'] });
  const answer = new Promise((resolve) =>
    child
      .once('message', resolve)
      .once('close', () => resolve(undefined))
      .on('error', () => resolve(undefined)),
  );
  child.send(question);
  child.unref();
  child.channel?.unref();
  return answer.finally(() => child.kill('SIGKILL'));
}
