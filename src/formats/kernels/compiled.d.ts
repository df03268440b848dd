/** The WebAssembly that the build makes of ./assembly. */
export function kernelBytes(): Uint8Array<ArrayBuffer>;
