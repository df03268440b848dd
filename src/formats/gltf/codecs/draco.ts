/*! Holds the Draco decoder: copyright The Draco Authors, Apache License 2.0. */
import wasmBinary from 'draco3dgltf/draco_decoder_gltf.wasm';
import start from 'draco3dgltf/draco_decoder_gltf_nodejs.js';

let decoder: Promise<object> | undefined;

/** The decoder, started once. Damaged data can end it for good, and the next file then gets a new one. */
export function loadDraco(): Promise<object> {
  const onAbort = (): void => {
    decoder = undefined;
  };
  decoder ??= start({ wasmBinary, onAbort, printErr: () => {} });
  return decoder;
}
