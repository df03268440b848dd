// Reads the counts at the start of a Draco stream (bitstream 2.2), so that decoding can be paid for before it runs.
import { refuse } from './faults.ts';

const SIGNATURE = 'DRACO';
const VERSION = '2.2';
const TRIANGULAR_MESH = 1;
const EDGEBREAKER = 1;
const HAS_METADATA = 0x8000;
const LONGEST_VARINT_BITS = 35;

export interface DracoCounts {
  readonly triangles: number;
  readonly vertices: number;
}

class DracoReader {
  readonly #bytes: Uint8Array;
  #at = 0;

  constructor(bytes: Uint8Array) {
    this.#bytes = bytes;
  }

  byte(): number {
    return this.#bytes[this.#at++] ?? damaged();
  }

  /** LEB128: seven bits to a byte, lowest first. */
  varint(): number {
    let value = 0;
    for (let shift = 0; shift < LONGEST_VARINT_BITS; shift += 7) {
      const byte = this.byte();
      value += (byte & 0x7f) * 2 ** shift;
      if (byte < 0x80) return value;
    }
    return damaged();
  }

  skip(length: number): void {
    this.#at += length;
  }
}

export function damaged(): never {
  refuse('its Draco data', 'is cut short or damaged');
}

export function readDracoCounts(bytes: Uint8Array): DracoCounts {
  const reader = new DracoReader(bytes);
  for (const letter of SIGNATURE) if (reader.byte() !== letter.charCodeAt(0)) damaged();
  const version = `${reader.byte()}.${reader.byte()}`;
  if (reader.byte() !== TRIANGULAR_MESH) refuse('its Draco data', 'is not a triangle mesh', 'unsupported');
  if (version !== VERSION) refuse('its Draco data', `is of version ${version}, not ${VERSION}`, 'unsupported');
  const method = reader.byte();
  const flags = reader.byte() | (reader.byte() << 8);
  if (flags & HAS_METADATA) skipMetadata(reader);
  if (method !== EDGEBREAKER) return { triangles: reader.varint(), vertices: reader.varint() };
  // The kind of traversal.
  reader.skip(1);
  return { vertices: reader.varint(), triangles: reader.varint() };
}

/** A tree for each attribute that has one, each after the attribute's id, and then the mesh's own. */
function skipMetadata(reader: DracoReader): void {
  for (let attributes = reader.varint(); attributes > 0; attributes--) {
    reader.varint();
    skipMetadataTree(reader);
  }
  skipMetadataTree(reader);
}

/** A branch is its named values, and then its named branches. */
function skipMetadataTree(reader: DracoReader): void {
  for (let branches = 1; branches > 0; ) {
    for (let values = reader.varint(); values > 0; values--) {
      reader.skip(reader.byte());
      reader.skip(reader.varint());
    }
    branches += reader.varint() - 1;
    if (branches > 0) reader.skip(reader.byte());
  }
}
