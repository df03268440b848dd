import { CatchlightError } from '../scene/index.ts';
import type { Frame } from './frame.ts';

export type Canvas = HTMLCanvasElement | OffscreenCanvas;

/** All that a backend provides. It is asked for one frame at a time. */
export interface Backend {
  readonly name: 'cpu' | 'gpu';
  readonly description: string;
  /** Settles when a device that the backend cannot replace is lost. */
  readonly lost?: Promise<void>;
  /** Fills `pixels` with the frame's output, top row first. Once `signal` has aborted, it writes nothing more. */
  draw(frame: Frame, pixels: Uint8Array, signal?: AbortSignal): Promise<void>;
  /** Draws straight to a canvas, where that is quicker than going through pixels. */
  present?(frame: Frame, canvas: Canvas, signal?: AbortSignal): Promise<Presentation>;
  /** Of a backend that stands for others: runs a job on the one that would draw the frame. */
  delegate?(frame: Frame, job: (backend: Backend) => Promise<void>): Promise<void>;
  dispose(): void;
}

export interface Presentation {
  /** Settles when the frame is done. False where it proved incomplete, which presenting it again puts right or reports. */
  readonly isWhole: Promise<boolean>;
}

/** Whether an error is a GPU's alone, so that the CPU may well draw the frame. */
export function isGpuFault(error: unknown): boolean {
  return error instanceof CatchlightError && ['limit', 'unsupported', 'device-lost'].includes(error.code);
}

export function fits({ output }: Frame, { width, height }: Canvas): boolean {
  return output.width === width && output.height === height;
}
