import { type Backend, isGpuFault } from '../frame/backend.ts';
import type { Frame } from '../frame/frame.ts';

/** A frame that the CPU draws faster than this gains nothing from a GPU, with the uploads and the reading back. */
const QUICK_FRAME_MS = 25;
/** Once slower frames have taken this long in all, the job is large enough to repay a GPU's start. */
const REPAYING_MS = 1500;

type Job = (backend: Backend) => Promise<void>;

/** Draws on the CPU, and moves to a hardware GPU, if there is one, when the work so far would have repaid it. */
export class AutoBackend implements Backend {
  readonly #cpu: Backend;
  #openGpu: (() => Promise<Backend>) | undefined;
  #gpu: Backend | undefined;
  #last: Backend;
  #slowMs = 0;
  #disposed = false;

  constructor(cpu: Backend, openGpu: () => Promise<Backend>) {
    this.#cpu = this.#last = cpu;
    this.#openGpu = openGpu;
  }

  get name(): Backend['name'] {
    return this.#last.name;
  }

  get description(): string {
    return this.#last.description;
  }

  draw(frame: Frame, pixels: Uint8Array, signal?: AbortSignal): Promise<void> {
    return this.delegate(frame, (backend) => backend.draw(frame, pixels, signal));
  }

  async delegate(_frame: Frame, job: Job): Promise<void> {
    if (this.#slowMs > REPAYING_MS) this.#startGpu();
    if (this.#gpu && (await this.#drewOnGpu(this.#gpu, job))) return;
    this.#last = this.#cpu;
    const start = performance.now();
    await job(this.#cpu);
    const took = performance.now() - start;
    if (took > QUICK_FRAME_MS) this.#slowMs += took;
  }

  dispose(): void {
    this.#disposed = true;
    this.#cpu.dispose();
    this.#gpu?.dispose();
  }

  /** In the background, and only once. Having no GPU is no fault here. */
  #startGpu(): void {
    const opened = (gpu: Backend): void => {
      this.#gpu = gpu;
      if (this.#disposed) gpu.dispose();
    };
    this.#openGpu?.().then(opened, () => {});
    this.#openGpu = undefined;
  }

  /** What the GPU refuses, or what comes after its device was lost, is left to the CPU. */
  async #drewOnGpu(gpu: Backend, job: Job): Promise<boolean> {
    try {
      await job(gpu);
      this.#last = gpu;
      return true;
    } catch (error) {
      if (isGpuFault(error)) return false;
      throw error;
    }
  }
}
