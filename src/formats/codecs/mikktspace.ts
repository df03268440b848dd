/*! Holds MikkTSpace: copyright Morten S. Mikkelsen, zlib License, in the port by gltf-rs and Don McCurdy, MIT License. */
import wasmBinary from 'mikktspace.wasm';

/** Takes three vertices for each triangle, and gives x, y, z and the bitangent's sign for each of them. */
export type TangentGenerator = (positions: Float32Array, normals: Float32Array, uvs: Float32Array) => Float32Array;

/** As wasm-bindgen lays them out. An array is an address and a length, and a result comes back on the stack. */
interface Exports {
  readonly memory: WebAssembly.Memory;
  generateTangents(result: number, ...arrays: number[]): void;
  __wbindgen_add_to_stack_pointer(bytes: number): number;
  __wbindgen_malloc(bytes: number): number;
  __wbindgen_free(address: number, bytes: number): void;
}

const RESULT_BYTES = 16;

function fail(): never {
  throw new Error('its tangents cannot be generated');
}

/** The package's own loader shares one instance, whose memory never shrinks. Here each file has its own. */
export async function loadMikkTSpace(): Promise<TangentGenerator> {
  const imports = { './mikktspace_module_bg.js': { __wbindgen_string_new: fail, __wbindgen_rethrow: fail } };
  const instance = await WebAssembly.instantiate(await WebAssembly.compile(wasmBinary), imports);
  const wasm = instance.exports as unknown as Exports;
  const result = wasm.__wbindgen_add_to_stack_pointer(-RESULT_BYTES);
  const handOver = (array: Float32Array): number[] => {
    const address = wasm.__wbindgen_malloc(array.byteLength) >>> 0;
    new Float32Array(wasm.memory.buffer, address, array.length).set(array);
    return [address, array.length];
  };
  return (...arrays) => {
    wasm.generateTangents(result, ...arrays.flatMap(handOver));
    const [address, length] = new Uint32Array(wasm.memory.buffer, result, 2);
    const tangents = new Float32Array(wasm.memory.buffer, address, length).slice();
    wasm.__wbindgen_free(address, tangents.byteLength);
    return tangents;
  };
}
