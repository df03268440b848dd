// WebGPU's flags. In Node they are not globals, so they are spelt out here.
export const BUFFER = { mapRead: 1, copyFrom: 4, copyTo: 8, index: 16, vertex: 32, uniform: 64, storage: 128 } as const;
export const TEXTURE = { copyFrom: 1, copyTo: 2, sampled: 4, attachment: 16 } as const;
export const STAGE = { vertex: 1, fragment: 2, both: 3, compute: 4 } as const;
export const MAP_READ = 1;

/** Rows are copied between a texture and a buffer at multiples of 256 bytes. */
export function alignedRowBytes(bytes: number): number {
  return Math.ceil(bytes / 256) * 256;
}
