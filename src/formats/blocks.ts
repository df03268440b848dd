// Big files are read a block at a time into one buffer, so that a model's memory does not include its file.
import type { LoadContext, SourceFile } from './context.ts';

/** Small enough to stay in the processor's cache between being read and being parsed. */
export const BLOCK_BYTES = 1 << 20;

/** Up to `length` bytes from `position` on. */
export async function readRange(file: SourceFile, position: number, length: number): Promise<Uint8Array> {
  const bytes = new Uint8Array(Math.min(length, file.size - position));
  await file.read(bytes, position);
  return bytes;
}

/**
 * Takes what it can from the start of a block, and returns the number of bytes taken, or `'done'` to stop. The rest
 * comes again at the start of the next block.
 */
export type BlockConsumer = (block: Uint8Array, isLast: boolean) => number | 'done';

/** Feeds the file from `start` on to `consume`. Blocks grow until it can take something from one. */
export async function readBlocks(
  file: SourceFile,
  start: number,
  context: LoadContext,
  consume: BlockConsumer,
): Promise<void> {
  let buffer = new Uint8Array();
  let blockBytes = BLOCK_BYTES;
  for (let position = start; ; ) {
    const length = Math.min(blockBytes, file.size - position);
    if (buffer.length < length) buffer = new Uint8Array(length);
    const block = buffer.subarray(0, length);
    await file.read(block, position);
    const isLast = position + length === file.size;
    const taken = consume(block, isLast);
    if (taken === 'done' || isLast) return;
    if (taken === 0) blockBytes *= 2;
    position += taken;
    await context.pause();
  }
}

/** About a millisecond of work on vertices or triangles. */
const SLICE_ITEMS = 1 << 14;

/** Runs `work` over 0 to `count` in slices, with pauses between them. */
export async function inSlices(
  count: number,
  context: LoadContext,
  work: (from: number, to: number) => void,
): Promise<void> {
  for (let from = 0; from < count; from += SLICE_ITEMS) {
    work(from, Math.min(from + SLICE_ITEMS, count));
    await context.pause();
  }
}
