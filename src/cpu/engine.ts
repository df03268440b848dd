import { MAX_PAGES } from '../trace/wasm-encoding.ts';

export type Task = 'buildMipmap' | 'measureClusters' | 'binSlice' | 'drawShadowTile' | 'lightVertices' | 'drawTile';

/** A task's items, as tickets from `start` below `end`. Ticket numbers go on from task to task, and may wrap around. */
export interface Order {
  readonly task: Task;
  readonly start: number;
  readonly end: number;
}

/** What a thread needs to join in. */
export interface Seat {
  /** Left out for a thread that cannot share memory, and makes its own. */
  readonly memory?: WebAssembly.Memory;
  readonly stages: WebAssembly.Module;
  readonly job: number;
  readonly workspace: number;
  readonly index: number;
}

const WASM_PAGE_BYTES = 65_536;
/** Counters at the start of memory, a cache line apart: the next ticket, how many are done, and the workers that are up. */
const NEXT = 16;
export const DONE = 32;
export const SEATED = 48;
export const RESERVED_BYTES = 256;

export function createMemory(): WebAssembly.Memory {
  return new WebAssembly.Memory({ initial: 1, maximum: MAX_PAGES, shared: true });
}

export function growTo(memory: WebAssembly.Memory, bytes: number): void {
  const missing = bytes - memory.buffer.byteLength;
  if (missing > 0) memory.grow(Math.ceil(missing / WASM_PAGE_BYTES));
}

export function countersOf(memory: WebAssembly.Memory): Int32Array {
  return new Int32Array(memory.buffer, 0, RESERVED_BYTES / 4);
}

/** Takes tickets and calls `each` with their items while it `mayGoOn`. True for the caller that finishes the last. */
export function takeTickets(
  counters: Int32Array,
  { start, end }: Order,
  each: (item: number) => void,
  mayGoOn = (): boolean => true,
): boolean {
  let finished = false;
  while (mayGoOn()) {
    const ticket = Atomics.load(counters, NEXT);
    if (((end - ticket) | 0) <= 0) break;
    if (Atomics.compareExchange(counters, NEXT, ticket, ticket + 1) !== ticket) continue;
    each((ticket - start) | 0);
    finished = ((Atomics.add(counters, DONE, 1) + 1) | 0) === end;
  }
  return finished;
}

type Stages = Record<Task, (item: number) => void> & { beginTask(job: number, workspace: number, index: number): void };

/** One thread's instances of the fixed stages and of the traced kernels. */
export class Engine {
  readonly memory: WebAssembly.Memory;
  readonly #counters: Int32Array;
  /** Index 0 stands for no kernel. */
  readonly #table = new WebAssembly.Table({ element: 'anyfunc', initial: 1 });
  readonly #stages: Stages;
  readonly #seat: Seat;

  constructor(seat: Seat) {
    this.#seat = seat;
    this.memory = seat.memory ?? createMemory();
    this.#counters = countersOf(this.memory);
    const env = { memory: this.memory, table: this.#table };
    this.#stages = new WebAssembly.Instance(seat.stages, { env }).exports as Stages;
  }

  /** Appends a module's kernels to the table. */
  install(kernels: WebAssembly.Module): void {
    const { exports } = new WebAssembly.Instance(kernels, { env: { memory: this.memory } });
    for (const kernel of Object.values(exports)) this.#table.set(this.#table.grow(1), kernel);
  }

  /** True where this thread finished the order. */
  work(order: Order, mayGoOn?: () => boolean): boolean {
    const { job, workspace, index } = this.#seat;
    this.#stages.beginTask(job, workspace, index);
    return takeTickets(this.#counters, order, this.#stages[order.task], mayGoOn);
  }
}
