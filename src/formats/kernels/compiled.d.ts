/** The WebAssembly that the build makes of ./assembly, in base 64. */
export const KERNELS_BASE64: string;
