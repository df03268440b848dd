import type { Backend } from '../frame/backend.ts';
import type { Frame } from '../frame/frame.ts';
import { CatchlightError } from '../scene/index.ts';
import type { Computer } from './computer.ts';
import { FrameRunner } from './frame-runner.ts';
import { STAGES_WASM } from './generated/stages.ts';
import { ALIGNMENT, Heap } from './heap.ts';
import { type Machine, separateMachine, sharedMachine } from './machine.ts';
import { RESERVED_BYTES } from './memory.ts';
import { roundUp } from './struct.ts';
import { FrameState, Workspace } from './structs.ts';
import { type StartThread, ThreadDied, WorkerPool } from './worker-pool.ts';

export interface CpuOptions {
  readonly threads: number;
  /** Whether the calling thread is one of them. */
  readonly blocking: boolean;
  /** Without shared memory there is one thread. */
  readonly sharesMemory: boolean;
  readonly startThread: StartThread;
}

/** With this many programs that no draw can be using, the machine starts afresh, which is how they are freed. */
const MOST_IDLE_PROGRAMS = 500;

let stages: WebAssembly.Module | undefined;

export interface Running {
  readonly machine: Machine;
  readonly runner: FrameRunner;
}

export function start(options: CpuOptions): Running {
  const { threads, blocking, sharesMemory, startThread } = options;
  const pool = new WorkerPool(blocking ? threads - 1 : threads, startThread);
  stages ??= new WebAssembly.Module(STAGES_WASM);
  const frameState = RESERVED_BYTES;
  const workspaceAt = (index: number): number =>
    frameState + roundUp(FrameState.bytes, ALIGNMENT) + index * roundUp(Workspace.bytes, ALIGNMENT);
  const setups = Array.from({ length: threads }, (_, index) => ({
    stages: stages as WebAssembly.Module,
    frameState,
    workspace: workspaceAt(index),
    index,
  }));
  const machine = sharesMemory ? sharedMachine(pool, setups) : separateMachine(pool, setups);
  return { machine, runner: new FrameRunner(machine, new Heap(machine, workspaceAt(threads)), threads, frameState) };
}

/** Draws with WebAssembly SIMD on worker threads. They start at once, so that they are ready when the scene is. */
export class CpuBackend implements Backend {
  readonly name = 'cpu';
  readonly description: string;
  readonly #options: CpuOptions;
  #running: Running | undefined;
  #disposed = false;

  constructor(options: CpuOptions) {
    this.#options = options;
    this.description = `CPU, ${options.threads} ${options.threads === 1 ? 'thread' : 'threads'}`;
    this.#start();
  }

  draw(frame: Frame, pixels: Uint8Array, signal?: AbortSignal): Promise<void> {
    if ((this.#running?.runner.programCount ?? 0) > frame.draws.length + MOST_IDLE_PROGRAMS) this.#stop();
    return this.#withRunner((runner) => runner.draw(frame, pixels, signal));
  }

  /** Lets other work use the memory and the threads. It gets the same computer for as long as those last. */
  lend(work: (computer: Computer) => Promise<void>): Promise<void> {
    return this.#withRunner((runner) => work(runner.computer));
  }

  /** When a worker dies, the work is done again by new ones, once. */
  async #withRunner(work: (runner: FrameRunner) => Promise<void>, retries = 1): Promise<void> {
    try {
      await work((this.#running ?? this.#start()).runner);
    } catch (error) {
      if (this.#disposed) throw new CatchlightError('disposed', 'the renderer was disposed while it drew');
      // Memory never shrinks, so what a scene past the limit has filled goes back only with the machine.
      const full = error instanceof CatchlightError && error.code === 'limit';
      if (full || error instanceof WebAssembly.RuntimeError || error instanceof ThreadDied) this.#stop();
      if (!(error instanceof ThreadDied)) throw error;
      if (retries > 0) return this.#withRunner(work, retries - 1);
      throw new CatchlightError('device-lost', "the CPU backend's worker threads could not run", {
        cause: error.cause,
      });
    }
  }

  dispose(): void {
    this.#disposed = true;
    this.#stop();
  }

  #start(): Running {
    this.#running = start(this.#options);
    return this.#running;
  }

  #stop(): void {
    this.#running?.machine.stop();
    this.#running = undefined;
  }
}
