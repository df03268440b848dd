import { countersOf, DONE, Engine, type Job, type Task, type ThreadSetup, takeItems } from './engine.ts';
import type { Memory } from './heap.ts';
import { createMemory, growTo } from './memory.ts';
import { bytesOf } from './struct.ts';
import type { WorkerPool } from './worker-pool.ts';

/** The memory and the threads that the CPU backend draws with. */
export interface Machine extends Memory {
  /** The bytes hold until the machine is next written to or run. */
  read(address: number, length: number): Uint8Array | Promise<Uint8Array>;
  install(kernels: WebAssembly.Module): void;
  /** Calls the task for each item. After an abort, the items that have not begun are left out. */
  run(task: Task, items: number, signal?: AbortSignal): Promise<void>;
  stop(): void;
}

/** How long the calling thread waits in place for the others' last items, which beats a trip through the event loop. */
const SHORT_WAIT_MS = 2;

/** Threads over one shared memory. Where there is one setup more than there are workers, the calling thread takes it. */
export function sharedMachine(pool: WorkerPool, setups: readonly ThreadSetup[]): Machine {
  const memory = createMemory();
  const counters = countersOf(memory);
  let bytes = new Uint8Array(memory.buffer);
  for (const [i, thread] of pool.threads.entries()) thread.post({ setup: { ...setups[i], memory } });
  const ownSetup = setups.at(pool.threads.length);
  const own = ownSetup && new Engine({ ...ownSetup, memory });

  const finishesHere = (engine: Engine, job: Job): boolean => {
    if (engine.work(job)) return true;
    const deadline = performance.now() + SHORT_WAIT_MS;
    while (Atomics.load(counters, DONE) !== job.end) if (performance.now() > deadline) return false;
    return true;
  };
  return {
    grow(size) {
      const grew = growTo(memory, size);
      bytes = new Uint8Array(memory.buffer);
      return grew;
    },
    write: (address, data) => bytes.set(bytesOf(data), address),
    read: (address, length) => bytes.subarray(address, address + length),
    install(kernels) {
      pool.post({ install: kernels });
      own?.install(kernels);
    },
    async run(task, items, signal) {
      const job = pool.job(task, items);
      pool.post({ job });
      if (own && finishesHere(own, job)) return;
      const skipRest = (): void => {
        if (takeItems(counters, job, () => {})) pool.finished(job);
      };
      signal?.addEventListener('abort', skipRest);
      await pool.reply((reply) => reply === job.end).finally(() => signal?.removeEventListener('abort', skipRest));
    },
    stop: () => pool.stop(),
  };
}

/** One worker with a memory of its own, for a page that cannot share any. It reports later if that cannot grow. */
export function separateMachine(pool: WorkerPool, [setup]: readonly ThreadSetup[]): Machine {
  pool.post({ setup });
  return {
    grow(grow) {
      pool.post({ grow });
      return true;
    },
    write(at, data) {
      const write = bytesOf(data).slice();
      pool.post({ write, at }, [write.buffer]);
    },
    read(at, length) {
      pool.post({ read: length, at });
      return pool.reply((reply) => typeof reply !== 'number') as Promise<Uint8Array>;
    },
    install: (install) => pool.post({ install }),
    async run(task, items) {
      const job = pool.job(task, items);
      pool.post({ job });
      await pool.reply((reply) => reply === job.end);
    },
    stop: () => pool.stop(),
  };
}
