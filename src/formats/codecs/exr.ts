/*! Holds fflate, by Arjun Barrett, and three.js's EXRLoader, by its authors: MIT License; after TinyEXR and OpenEXR, BSD 3-Clause License. */
import { unzlibSync } from 'three/addons/libs/fflate.module.js';
import { EXRLoader } from 'three/addons/loaders/EXRLoader.js';
import { FloatType } from 'three/src/constants.js';

/** RGBA floats, bottom row first. The loader trusts the file, so give it only what has been checked. */
export function decodeTrustedExr(file: ArrayBuffer): Float32Array {
  return new EXRLoader().setDataType(FloatType).parse(file).data;
}

/** What lies beyond `mostBytes` is dropped. */
export function inflateAtMost(deflated: Uint8Array, mostBytes: number): Uint8Array {
  return unzlibSync(deflated, { out: new Uint8Array(mostBytes) });
}
