/*! Holds the Draco decoder: copyright The Draco Authors, Apache License 2.0. */
import wasmBinary from 'draco3dgltf/draco_decoder_gltf.wasm';
import start from 'draco3dgltf/draco_decoder_gltf_nodejs.js';

/** Each file gets a decoder of its own, so that damaged data cannot spoil the next, and a large one's memory goes. */
export function loadDraco(): Promise<object> {
  return start({ wasmBinary, printErr: () => {} });
}
