import type { Heap } from './heap.ts';
import type { KernelTable } from './kernel-table.ts';

/** A memory and its threads, as work that is no frame borrows them. */
export interface Computer {
  readonly heap: Heap;
  readonly kernels: KernelTable;
  /** Calls the kernel of each of the ImageSpans at an address, in any order. */
  runSpans(address: number, count: number, signal?: AbortSignal): void | Promise<void>;
  /** The bytes hold until the computer is next written to or run. */
  read(address: number, length: number): Uint8Array | Promise<Uint8Array>;
}
