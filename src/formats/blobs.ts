import type { SourceFile } from './context.ts';

const WINDOW_BYTES = 1 << 21;

/** Each read of a Blob is a trip to another process, so the next stretch is asked for while this one is parsed. */
export function blobReader(blob: Blob): SourceFile['read'] {
  const windows = new Map<number, Promise<ArrayBuffer>>();
  const fetchWindow = (start: number): Promise<ArrayBuffer> => {
    const bytes = windows.get(start) ?? blob.slice(start, start + WINDOW_BYTES).arrayBuffer();
    windows.set(start, bytes);
    return bytes;
  };
  return async (target, position) => {
    for (let filled = 0; filled < target.length; ) {
      const skipped = (position + filled) % WINDOW_BYTES;
      const start = position + filled - skipped;
      const length = Math.min(WINDOW_BYTES - skipped, target.length - filled);
      const fetching = fetchWindow(start);
      // A failure is reported if that stretch is ever read.
      fetchWindow(start + WINDOW_BYTES).catch(() => {});
      windows.delete(start - 2 * WINDOW_BYTES);
      target.set(new Uint8Array(await fetching, skipped, length), filled);
      filled += length;
    }
  };
}
