// WebGPU's flags. In Node they are not globals, so they are spelt out here.
export const BUFFER = { mapRead: 1, copyFrom: 4, copyTo: 8, index: 16, vertex: 32, uniform: 64, storage: 128 } as const;
export const TEXTURE = { copyFrom: 1, copyTo: 2, sampled: 4, attachment: 16 } as const;
export const STAGE = { vertex: 1, fragment: 2, both: 3 } as const;
export const MAP_READ = 1;
