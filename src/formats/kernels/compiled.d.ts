/** The bytes of the WebAssembly that the build makes of ./assembly, as a JSON array: nothing decodes sooner. */
export const KERNELS_JSON: string;
