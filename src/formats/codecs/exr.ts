/*! Holds three.js's EXRLoader: copyright three.js authors, MIT License; after TinyEXR and OpenEXR, BSD 3-Clause License. */
import { EXRLoader } from 'three/addons/loaders/EXRLoader.js';
import { FloatType } from 'three/src/constants.js';

/** RGBA floats, bottom row first. The loader trusts the file, so give it only what has been checked. */
export function decodeTrustedExr(file: ArrayBuffer): Float32Array {
  return new EXRLoader().setDataType(FloatType).parse(file).data;
}
