import { MAX_PAGES } from '../language/wasm-encoding.ts';

const WASM_PAGE_BYTES = 65_536;
/** 256 MB. A system that refuses even this has no room to draw in. */
const FEWEST_PAGES = 4096;

/** The threads' counters lie in this many bytes at the start. */
export const RESERVED_BYTES = 256;

/** A shared memory reserves its maximum at once, and some systems grant less than 4 GB. */
export function createMemory(maximum = MAX_PAGES): WebAssembly.Memory {
  try {
    return new WebAssembly.Memory({ initial: 1, maximum, shared: true });
  } catch (error) {
    if (maximum <= FEWEST_PAGES) throw error;
    return createMemory(maximum / 2);
  }
}

/** False where the memory cannot be that large. */
export function growTo(memory: WebAssembly.Memory, bytes: number): boolean {
  const missing = bytes - memory.buffer.byteLength;
  try {
    if (missing > 0) memory.grow(Math.ceil(missing / WASM_PAGE_BYTES));
    return true;
  } catch {
    return false;
  }
}
