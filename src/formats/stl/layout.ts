// A binary STL file is a title, a count, and a record for each triangle.
import { STL_RECORD_BYTES } from '../kernels/layouts.ts';

export const TITLE_BYTES = 80;
export const HEADER_BYTES = TITLE_BYTES + 4;

export function declaredTriangles(head: Uint8Array): number {
  return new DataView(head.buffer, head.byteOffset).getUint32(TITLE_BYTES, true);
}

/** Whether the file is exactly as long as a binary STL file with this header would be. */
export function fitsBinaryStl(head: Uint8Array, size: number): boolean {
  return size >= HEADER_BYTES && size === HEADER_BYTES + declaredTriangles(head) * STL_RECORD_BYTES;
}
