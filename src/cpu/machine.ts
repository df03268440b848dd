import {
  countersOf,
  createMemory,
  DONE,
  Engine,
  growTo,
  type Order,
  SEATED,
  type Seat,
  type Task,
  takeTickets,
} from './engine.ts';
import { WORKER_SOURCE } from './generated/worker.ts';
import { bytesOf } from './struct.ts';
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

/** The memory and the threads that the CPU backend draws with. */
export interface Machine {
  grow(bytes: number): void;
  write(address: number, data: ArrayBufferView): void;
  read(address: number, into: Uint8Array): void | Promise<void>;
  install(kernels: WebAssembly.Module): void;
  /** Calls the task for each item. After an abort, the items that have not begun are left out. */
  run(task: Task, items: number, signal?: AbortSignal): Promise<void>;
  stop(): void;
}

/** A thread ended while it was needed. Whatever the machine held is lost. */
export class ThreadDied extends Error {}

/** How long the calling thread waits in place for the others' last items, which beats a trip through the event loop. */
const SHORT_WAIT_MS = 2;

/** Workers, and the one reply that is awaited from them. */
export class Crew {
  readonly threads: Thread[];
  #waiting: { accepts(reply: Reply): boolean; resolve(reply: Reply): void; reject(error: Error): void } | undefined;
  #failure: Error | undefined;
  #ticket = 0;

  constructor(count: number, start: StartThread) {
    const onReply = (reply: Reply): void => {
      if (this.#waiting?.accepts(reply)) this.#waiting.resolve(reply);
    };
    const onDeath = (cause: unknown): void => this.#fail(new ThreadDied('a worker thread ended', { cause }));
    this.threads = Array.from({ length: count }, () => start(WORKER_SOURCE, onReply, onDeath));
  }

  post(command: Command, transfer?: ArrayBuffer[]): void {
    for (const thread of this.threads) thread.post(command, transfer);
  }

  /** Numbers a task's tickets. */
  order(task: Task, items: number): Order {
    if (this.#failure) throw this.#failure;
    const order = { task, start: this.#ticket, end: (this.#ticket + items) | 0 };
    this.#ticket = order.end;
    return order;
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

  /** Ends a wait for an order that was finished on this thread. */
  finished({ end }: Order): void {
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

/** The calling thread in a worker's seat, until the first worker is up or its time is spent. */
class StandIn {
  readonly engine: Engine;
  #msLeft: number;

  constructor(seat: Seat, ms: number) {
    this.engine = new Engine(seat);
    this.#msLeft = ms;
  }

  /** False where it leaves some of the order to the workers. */
  finishes(order: Order): boolean {
    const counters = countersOf(this.engine.memory);
    const deadline = performance.now() + this.#msLeft;
    const finished = this.engine.work(
      order,
      () => Atomics.load(counters, SEATED) === 0 && performance.now() < deadline,
    );
    this.#msLeft = deadline - performance.now();
    return finished;
  }
}

/** Threads over one shared memory. Where there is a seat more than there are workers, the calling thread takes it. */
export function sharedMachine(crew: Crew, seats: readonly Seat[], standInMs = 0): Machine {
  const memory = createMemory();
  const counters = countersOf(memory);
  let bytes = new Uint8Array(memory.buffer);
  for (const [i, thread] of crew.threads.entries()) thread.post({ seat: { ...seats[i], memory } });
  const own = seats.length > crew.threads.length ? new Engine({ ...seats[crew.threads.length], memory }) : undefined;
  let standIn = !own && standInMs > 0 ? new StandIn({ ...seats[0], memory }, standInMs) : undefined;

  const finishesHere = (engine: Engine, order: Order): boolean => {
    if (engine.work(order)) return true;
    const deadline = performance.now() + SHORT_WAIT_MS;
    while (Atomics.load(counters, DONE) !== order.end) if (performance.now() > deadline) return false;
    return true;
  };
  return {
    grow(size) {
      growTo(memory, size);
      bytes = new Uint8Array(memory.buffer);
    },
    write: (address, data) => bytes.set(bytesOf(data), address),
    read: (address, into) => into.set(new Uint8Array(memory.buffer, address, into.length)),
    install(kernels) {
      crew.post({ install: kernels });
      (own ?? standIn?.engine)?.install(kernels);
    },
    async run(task, items, signal) {
      const order = crew.order(task, items);
      if (standIn?.finishes(order)) return;
      standIn = undefined;
      crew.post({ order });
      if (own && finishesHere(own, order)) return;
      const skipRest = (): void => {
        if (takeTickets(counters, order, () => {})) crew.finished(order);
      };
      signal?.addEventListener('abort', skipRest);
      await crew.reply((reply) => reply === order.end).finally(() => signal?.removeEventListener('abort', skipRest));
    },
    stop: () => crew.stop(),
  };
}

/** One worker with a memory of its own, for a page that is not cross-origin isolated and so cannot share any. */
export function separateMachine(crew: Crew, [seat]: readonly Seat[]): Machine {
  crew.post({ seat });
  return {
    grow: (grow) => crew.post({ grow }),
    write(at, data) {
      const write = bytesOf(data).slice();
      crew.post({ write, at }, [write.buffer]);
    },
    async read(at, into) {
      crew.post({ read: into.length, at });
      into.set((await crew.reply((reply) => typeof reply !== 'number')) as Uint8Array);
    },
    install: (install) => crew.post({ install }),
    async run(task, items) {
      const order = crew.order(task, items);
      crew.post({ order });
      await crew.reply((reply) => reply === order.end);
    },
    stop: () => crew.stop(),
  };
}
