import { invalid } from '../scene/errors.ts';

/** The magic string, and version 1.0. */
const PREAMBLE = '\x93NUMPY\x01\x00';
const HEADER_START = PREAMBLE.length + 2;
const ALIGNMENT = 64;

/** NumPy's .npy file of an array whose last axis varies fastest. */
export function encodeNpy(values: Float32Array | Float64Array | Uint32Array, shape: readonly number[]): Uint8Array {
  const count = shape.reduce((product, length) => product * length, 1);
  if (count !== values.length) invalid('shape', `lengths whose product is ${values.length}`, shape);
  const type = `<${values instanceof Uint32Array ? 'u' : 'f'}${values.BYTES_PER_ELEMENT}`;
  const description = `{'descr': '${type}', 'fortran_order': False, 'shape': (${shape.join(', ')},), }`;
  const dataStart = Math.ceil((HEADER_START + description.length + 1) / ALIGNMENT) * ALIGNMENT;
  const headerLength = dataStart - HEADER_START;
  const header = `${PREAMBLE}${String.fromCharCode(headerLength & 0xff, headerLength >> 8)}${description}`;

  const bytes = new Uint8Array(dataStart + values.byteLength);
  bytes.set(Array.from(`${header.padEnd(dataStart - 1)}\n`, (character) => character.charCodeAt(0)));
  bytes.set(new Uint8Array(values.buffer, values.byteOffset, values.byteLength), dataStart);
  return bytes;
}
