import type { Frame } from '../frame/frame.ts';
import type { Style } from '../frame/styles.ts';
import { encodeModule, type FunctionBody } from '../trace/wasm-encoding.ts';
import type { Heap } from './heap.ts';
import {
  type TracedProgram,
  traceCover,
  tracePixelProgram,
  tracePresent,
  traceSky,
  traceToneMap,
  traceVertexProgram,
} from './kernels.ts';
import type { Machine } from './machine.ts';
import { Program } from './structs.ts';

/** The fields of a `Draw` that name its kernels. */
export interface StyleKernels {
  readonly pixelProgram: number;
  readonly vertexProgram?: number;
  readonly coverProgram?: number;
}

export interface LookKernels {
  readonly toneMap?: number;
  readonly present?: number;
  readonly skyProgram?: number;
}

/** Traces and installs kernels when they are first needed. */
export class Programs {
  readonly #machine: Machine;
  readonly #heap: Heap;
  readonly #known = new Map<string, StyleKernels | LookKernels>();
  #installed = 1;
  #waiting: FunctionBody[] = [];

  constructor(machine: Machine, heap: Heap) {
    this.#machine = machine;
    this.#heap = heap;
  }

  /** How many looks and styles have been traced. None is ever freed. */
  get count(): number {
    return this.#known.size;
  }

  forStyle({ look, lookKey }: Frame, { features, key }: Style): StyleKernels {
    return this.#cached(lookKey + key, () => ({
      pixelProgram: this.#program(tracePixelProgram(look, features)),
      vertexProgram: features.shading === 'vertex' ? this.#program(traceVertexProgram(look, features)) : 0,
      coverProgram: features.alpha === 'opaque' ? 0 : this.#program(traceCover(look, features)),
    }));
  }

  forLook({ look, lookKey }: Frame): LookKernels {
    if (look.view === 'data') return {};
    return this.#cached(lookKey, () => ({
      toneMap: this.#kernel(traceToneMap(look)),
      present: this.#kernel(tracePresent(look)),
      skyProgram: look.sky === 'none' ? 0 : this.#program(traceSky(look)),
    }));
  }

  /** Compiles what has been traced since the last call, as one module. */
  install(): void {
    if (this.#waiting.length === 0) return;
    this.#machine.install(new WebAssembly.Module(encodeModule(this.#waiting)));
    this.#installed += this.#waiting.length;
    this.#waiting = [];
  }

  #cached<T extends StyleKernels | LookKernels>(key: string, trace: () => T): T {
    const kernels = this.#known.get(key) ?? trace();
    this.#known.set(key, kernels);
    return kernels as T;
  }

  /** The index that the kernel will have in the table. */
  #kernel(body: FunctionBody): number {
    return this.#installed + this.#waiting.push(body) - 1;
  }

  #program({ setUp, start, lights, finish }: TracedProgram): number {
    const { address } = this.#heap.allocate(Program.bytes);
    const program = {
      setupBytes: setUp?.recordBytes,
      recordBytes: Math.max(...[start, ...lights, finish ?? start].map(({ recordBytes }) => recordBytes)),
      setUp: setUp && this.#kernel(setUp.body),
      start: this.#kernel(start.body),
      lights: Uint32Array.from(lights, ({ body }) => this.#kernel(body)),
      finish: finish && this.#kernel(finish.body),
    };
    this.#machine.write(address, Program.pack([program]));
    return address;
  }
}
