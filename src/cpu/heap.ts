import { CatchlightError } from '../scene/index.ts';
import { roundUp } from './struct.ts';
import { CHUNK_BYTES } from './structs.ts';

/** What a heap manages. */
export interface Memory {
  /** False where it cannot be that large. */
  grow(bytes: number): boolean;
  write(address: number, data: ArrayBufferView): void;
}

export function outOfMemory(): CatchlightError {
  return new CatchlightError('limit', 'the scene needs more memory than the CPU backend has, which is 4 GB at most');
}

/** A stretch of the machine's memory. */
export interface Block {
  readonly address: number;
  readonly bytes: number;
}

/** A bin finds the end of a chunk by its address. It is also whole cache lines, so threads share none by accident. */
export const ALIGNMENT = CHUNK_BYTES;
/** Kernels read whole vectors, and so a little past the end of an array. */
const OVERREAD = 16;
const CAPACITY = 2 ** 32 - 2 ** 16;
/** Memory grows by at least this much at a time. Pages that are never touched cost nothing. */
const GROWTH = 32 * 2 ** 20;

/** The one allocator of a machine's memory: first fit, over a list of gaps in order of address. */
export class Heap {
  readonly #memory: Memory;
  readonly #gaps: Block[];
  readonly #named = new Map<string, Block>();
  #grownTo = 0;

  constructor(memory: Memory, firstFree: number) {
    this.#memory = memory;
    this.#gaps = [{ address: firstFree, bytes: CAPACITY - firstFree }];
  }

  allocate(wanted: number): Block {
    const bytes = roundUp(wanted + OVERREAD, ALIGNMENT);
    const index = this.#gaps.findIndex((gap) => gap.bytes >= bytes);
    if (index < 0) throw outOfMemory();
    const { address, bytes: room } = this.#gaps[index];
    if (address + bytes > this.#grownTo) {
      const size = Math.min(roundUp(address + bytes, GROWTH), CAPACITY);
      if (!this.#memory.grow(size)) throw outOfMemory();
      this.#grownTo = size;
    }
    this.#gaps.splice(index, 1, ...(room > bytes ? [{ address: address + bytes, bytes: room - bytes }] : []));
    return { address, bytes };
  }

  free(block: Block): void {
    const gaps = this.#gaps;
    const next = gaps.findIndex((gap) => gap.address > block.address);
    let index = next < 0 ? gaps.length : next;
    let { address, bytes } = block;
    if (gaps[index]?.address === address + bytes) bytes += gaps.splice(index, 1)[0].bytes;
    if (index > 0 && gaps[index - 1].address + gaps[index - 1].bytes === address) {
      const [before] = gaps.splice(--index, 1);
      address = before.address;
      bytes += before.bytes;
    }
    gaps.splice(index, 0, { address, bytes });
  }

  /** The address of the block that goes by a name. It moves, and loses what it held, when the size no longer suits. */
  reserve(name: string, bytes: number): number {
    const known = this.#named.get(name);
    if (known && known.bytes >= bytes + OVERREAD && known.bytes < bytes * 4 + 2 ** 16) return known.address;
    if (known) this.free(known);
    this.#named.delete(name);
    const block = this.allocate(bytes);
    this.#named.set(name, block);
    return block.address;
  }

  write(address: number, data: ArrayBufferView): void {
    this.#memory.write(address, data);
  }

  /** Copies data into the block that goes by a name, and gives its address. */
  put(name: string, data: ArrayBufferView): number {
    const address = this.reserve(name, data.byteLength);
    this.write(address, data);
    return address;
  }
}
