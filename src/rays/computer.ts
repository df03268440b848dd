// The memory and the threads that hierarchies are built with, and the fixed stages that run there.
import type { Computer } from '../cpu/computer.ts';
import { type Block, Heap } from '../cpu/heap.ts';
import { KernelTable } from '../cpu/kernel-table.ts';
import { createMemory, growTo, RESERVED_BYTES } from '../cpu/memory.ts';
import { bytesOf } from '../cpu/struct.ts';
import { ImageSpan, Workspace } from '../cpu/structs.ts';
import { RAYS_WASM } from './generated/stages.ts';

export type FixedStage = 'buildHierarchy' | 'packHierarchy' | 'traceTile' | 'castRay';

let stages: WebAssembly.Module | undefined;

/** Calls a fixed stage once for each span, in any order. */
export function runStage(
  computer: Computer,
  stage: FixedStage,
  spans: readonly { arguments: number; target?: number }[],
  signal?: AbortSignal,
): void | Promise<void> {
  stages ??= new WebAssembly.Module(RAYS_WASM);
  const kernel = computer.kernels.exportOf(stages, stage);
  const address = computer.heap.put('ray spans', ImageSpan.pack(spans.map((span) => ({ ...span, kernel }))));
  return computer.runSpans(address, spans.length, signal);
}

/**
 * Work that yields whatever a computer gives it, and goes on with the result. It waits only where the computer does.
 */
export type Steps<Result> = Generator<unknown, Result, unknown>;

export function finishAtOnce<Result>(steps: Steps<Result>): Result {
  let step = steps.next();
  while (!step.done) step = steps.next(step.value);
  return step.value;
}

export async function finishInTime<Result>(steps: Steps<Result>): Promise<Result> {
  let step = steps.next();
  while (!step.done) {
    step = await Promise.resolve(step.value).then(
      (value) => steps.next(value),
      (error) => steps.throw(error),
    );
  }
  return step.value;
}

class MeasuredHeap extends Heap {
  /** No block has ever reached past this. */
  end = 0;

  override allocate(wanted: number): Block {
    const block = super.allocate(wanted);
    this.end = Math.max(this.end, block.address + block.bytes);
    return block;
  }
}

/** A computer on the calling thread, for what needs an answer at once or has no CPU backend. */
export class LocalComputer implements Computer {
  readonly #memory = createMemory();
  readonly #table = new WebAssembly.Table({ element: 'anyfunc', initial: 1 });
  readonly heap = new MeasuredHeap(
    {
      grow: (bytes) => growTo(this.#memory, bytes),
      write: (address, data) => this.read(address, data.byteLength).set(bytesOf(data)),
    },
    RESERVED_BYTES,
  );
  readonly kernels = new KernelTable((module) => {
    const { exports } = new WebAssembly.Instance(module, { env: { memory: this.#memory, table: this.#table } });
    for (const kernel of Object.values(exports)) this.#table.set(this.#table.grow(1), kernel);
  });
  readonly #workspace = this.heap.allocate(Workspace.bytes).address;

  read(address: number, length: number): Uint8Array {
    return new Uint8Array(this.#memory.buffer, address, length);
  }

  runSpans(address: number, count: number): void {
    const words = new Uint32Array(this.#memory.buffer);
    for (let span = address; span < address + count * ImageSpan.bytes; span += ImageSpan.bytes) {
      this.#table.get(words[(span + ImageSpan.at.kernel) / 4])(this.#workspace, span);
    }
  }
}
