import { createMemory, RESERVED_BYTES } from './memory.ts';

export type Task = 'runImageSpan' | 'measureClusters' | 'binSlice' | 'drawShadowTile' | 'lightVertices' | 'drawTile';

/** A task's items, numbered from `start` below `end`. The numbers go on from job to job, and may wrap around. */
export interface Job {
  readonly task: Task;
  readonly start: number;
  readonly end: number;
}

/** What a thread needs to join in. */
export interface ThreadSetup {
  /** Left out for a thread that cannot share memory, and makes its own. */
  readonly memory?: WebAssembly.Memory;
  readonly stages: WebAssembly.Module;
  readonly frameState: number;
  readonly workspace: number;
  readonly index: number;
}

/** Counters at the start of memory, a cache line apart: the next item to take, and how many are done. */
const NEXT = 16;
export const DONE = 32;

export function countersOf(memory: WebAssembly.Memory): Int32Array {
  return new Int32Array(memory.buffer, 0, RESERVED_BYTES / 4);
}

/** Takes a job's items and calls `each` with them, until none is left. True for the caller that finishes the last. */
export function takeItems(counters: Int32Array, { start, end }: Job, each: (item: number) => void): boolean {
  let finished = false;
  for (;;) {
    const next = Atomics.load(counters, NEXT);
    if (((end - next) | 0) <= 0) break;
    if (Atomics.compareExchange(counters, NEXT, next, next + 1) !== next) continue;
    each((next - start) | 0);
    finished = ((Atomics.add(counters, DONE, 1) + 1) | 0) === end;
  }
  return finished;
}

type Stages = Record<Task, (item: number) => void> & {
  beginTask(frameState: number, workspace: number, index: number): void;
};

/** One thread's instances of the fixed stages and of the generated kernels. */
export class Engine {
  readonly memory: WebAssembly.Memory;
  readonly #counters: Int32Array;
  /** Index 0 stands for no kernel. */
  readonly #table = new WebAssembly.Table({ element: 'anyfunc', initial: 1 });
  readonly #stages: Stages;
  readonly #setup: ThreadSetup;

  constructor(setup: ThreadSetup) {
    this.#setup = setup;
    this.memory = setup.memory ?? createMemory();
    this.#counters = countersOf(this.memory);
    const env = { memory: this.memory, table: this.#table };
    this.#stages = new WebAssembly.Instance(setup.stages, { env }).exports as Stages;
  }

  /** Appends a module's kernels to the table. */
  install(kernels: WebAssembly.Module): void {
    const { exports } = new WebAssembly.Instance(kernels, { env: { memory: this.memory, table: this.#table } });
    for (const kernel of Object.values(exports)) this.#table.set(this.#table.grow(1), kernel);
  }

  /** True where this thread finished the job. */
  work(job: Job): boolean {
    const { frameState, workspace, index } = this.#setup;
    this.#stages.beginTask(frameState, workspace, index);
    return takeItems(this.#counters, job, this.#stages[job.task]);
  }
}
