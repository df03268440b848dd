/**
 * What a field holds: `'f32'`, `'i32'`, `'u32'`, `'v128'`, an address (`'usize'`), the address of another struct (its
 * name), or a block of that many bytes, which AssemblyScript sees as the block's address.
 */
export type FieldKind = string | number;

const WORD = 4;
export const LANES = 4;
export const VECTOR_BYTES = LANES * WORD;

/** A record in WebAssembly memory. The build gives the AssemblyScript side a class with the same fields. */
export class Struct<const Fields extends Record<string, FieldKind>> {
  readonly fields: Fields;
  /** Where each field starts, in bytes. */
  readonly at: Readonly<Record<keyof Fields, number>>;
  readonly bytes: number;

  constructor(fields: Fields) {
    const at: Record<string, number> = {};
    let bytes = 0;
    for (const [name, kind] of Object.entries(fields)) {
      const size = typeof kind === 'number' ? kind : kind === 'v128' ? VECTOR_BYTES : WORD;
      at[name] = size >= VECTOR_BYTES ? roundUp(bytes, VECTOR_BYTES) : bytes;
      bytes = at[name] + size;
    }
    this.fields = fields;
    this.at = at as Record<keyof Fields, number>;
    this.bytes = roundUp(bytes, VECTOR_BYTES);
  }

  /** Records, one after the other. A block is a typed array or an array of floats. What is left out is zero. */
  pack(records: readonly { [K in keyof Fields]?: number | readonly number[] | ArrayBufferView }[]): Uint8Array {
    const bytes = new Uint8Array(records.length * this.bytes);
    const [floats, words] = [new Float32Array(bytes.buffer), new Uint32Array(bytes.buffer)];
    for (const [i, record] of records.entries()) {
      for (const name in record) {
        const value = record[name] ?? 0;
        const at = i * this.bytes + this.at[name];
        if (typeof value === 'number') (this.fields[name] === 'f32' ? floats : words)[at / WORD] = value;
        else if (ArrayBuffer.isView(value)) bytes.set(bytesOf(value), at);
        else floats.set(value, at / WORD);
      }
    }
    return bytes;
  }
}

export function roundUp(value: number, step: number): number {
  return Math.ceil(value / step) * step;
}

export function bytesOf(view: ArrayBufferView): Uint8Array {
  return new Uint8Array(view.buffer, view.byteOffset, view.byteLength);
}
