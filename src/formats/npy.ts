import { invalid } from '../scene/errors.ts';

/** The magic string, and version 1.0. */
const PREAMBLE = '\x93NUMPY\x01\x00';
const HEADER_START = PREAMBLE.length + 2;
const ALIGNMENT = 64;

type Values = Float32Array | Float64Array | Uint32Array;

/** NumPy's .npy file of an array whose last axis varies fastest. */
export function encodeNpy(values: Values, shape: readonly number[]): Uint8Array {
  const [header, body] = npyParts(values, shape);
  const bytes = new Uint8Array(header.length + body.length);
  bytes.set(header);
  bytes.set(body, header.length);
  return bytes;
}

/** The file's header, and a view of the values as the bytes that follow it. */
export function npyParts(values: Values, shape: readonly number[]): [header: Uint8Array, body: Uint8Array] {
  const count = shape.reduce((product, length) => product * length, 1);
  if (count !== values.length) invalid('shape', `lengths whose product is ${values.length}`, shape);
  const type = `<${values instanceof Uint32Array ? 'u' : 'f'}${values.BYTES_PER_ELEMENT}`;
  const description = `{'descr': '${type}', 'fortran_order': False, 'shape': (${shape.join(', ')},), }`;
  const dataStart = Math.ceil((HEADER_START + description.length + 1) / ALIGNMENT) * ALIGNMENT;
  const headerLength = dataStart - HEADER_START;
  const header = `${PREAMBLE}${String.fromCharCode(headerLength & 0xff, headerLength >> 8)}${description}`;

  return [
    Uint8Array.from(`${header.padEnd(dataStart - 1)}\n`, (character) => character.charCodeAt(0)),
    new Uint8Array(values.buffer, values.byteOffset, values.byteLength),
  ];
}
