// The parts of the WebAssembly binary format that generated functions need.
import type { Code } from './expression.ts';

export const OP = {
  loop: 0x03,
  if: 0x04,
  end: 0x0b,
  branchIf: 0x0d,
  select: 0x1b,
  localGet: 0x20,
  localSet: 0x21,
  loadI32: 0x28,
  storeI32: 0x36,
  constI32: 0x41,
  lessU32: 0x49,
  addI32: 0x6a,
  mulI32: 0x6c,
} as const;

export const SIMD = {
  load: 0x00,
  loadSplat: 0x09,
  store: 0x0b,
  const: 0x0c,
  shuffle: 0x0d,
  splatInt: 0x11,
  extractInt: 0x1b,
  anyTrue: 0x53,
  loadLane: 0x56,
  loadFirstLane: 0x5c,
} as const;

export const VALUE_TYPE = { i32: 0x7f, v128: 0x7b, none: 0x40 } as const;

/** The most pages of 64 KiB that a memory can have. */
export const MAX_PAGES = 65_536;

/** LEB128. */
export function unsigned(value: number): Code {
  return value < 128 ? [value] : [(value & 127) | 128, unsigned(value >>> 7)];
}

export function signed(value: number): Code {
  return value >= -64 && value < 64 ? [value & 127] : [(value & 127) | 128, signed(value >> 7)];
}

/** What follows a load or a store: it claims four-byte alignment, and adds a constant offset. */
export function memoryAt(offset: number): Code {
  return [2, unsigned(offset)];
}

export function littleEndian(word: number): Code {
  return [word & 255, (word >> 8) & 255, (word >> 16) & 255, word >>> 24];
}

/** Appends code to `bytes`, and gives them. */
export function flatten(code: Code, bytes: number[] = []): number[] {
  for (let i = 0; i < code.length; i++) {
    const part = code[i];
    if (typeof part === 'number') bytes.push(part);
    else flatten(part, bytes);
  }
  return bytes;
}

type Bytes = ArrayLike<number>;

function join(parts: readonly Bytes[]): Uint8Array<ArrayBuffer> {
  const joined = new Uint8Array(parts.reduce((length, part) => length + part.length, 0));
  let at = 0;
  for (const part of parts) {
    joined.set(part, at);
    at += part.length;
  }
  return joined;
}

const list = (items: readonly Bytes[]): Uint8Array => join([flatten(unsigned(items.length)), ...items]);
const sized = (bytes: Bytes): Uint8Array => join([flatten(unsigned(bytes.length)), bytes]);
const name = (ascii: string): Uint8Array => sized(Array.from(ascii, (letter) => letter.charCodeAt(0)));
const section = (id: number, items: readonly Bytes[]): Uint8Array => join([[id], sized(list(items))]);

const MAGIC_AND_VERSION = [0, 0x61, 0x73, 0x6d, 1, 0, 0, 0];
const SECTION = { type: 1, import: 2, function: 3, export: 7, code: 10 } as const;
const FUNCTION_TYPE = 0x60;
const KIND = { function: 0, memory: 2 } as const;
const SHARED_WITH_MAXIMUM = 3;

export interface FunctionBody {
  /** The locals after the parameters, each as a count of 1 and a type. */
  readonly locals: readonly number[];
  readonly code: readonly number[];
}

/** A module that imports `env.memory`, shared, and exports functions of two addresses under the names "0", "1"... */
export function encodeModule(functions: readonly FunctionBody[]): Uint8Array<ArrayBuffer> {
  const signature = [FUNCTION_TYPE, ...list([[VALUE_TYPE.i32], [VALUE_TYPE.i32]]), ...list([])];
  const memory = [
    ...name('env'),
    ...name('memory'),
    KIND.memory,
    SHARED_WITH_MAXIMUM,
    1,
    ...flatten(unsigned(MAX_PAGES)),
  ];
  const signatureIndices = functions.map(() => [0]);
  const exported = functions.map((_, i) => [...name(`${i}`), KIND.function, ...flatten(unsigned(i))]);
  const bodies = functions.map(({ locals, code }) =>
    sized(join([flatten(unsigned(locals.length / 2)), locals, code, [OP.end]])),
  );
  return join([
    MAGIC_AND_VERSION,
    section(SECTION.type, [signature]),
    section(SECTION.import, [memory]),
    section(SECTION.function, signatureIndices),
    section(SECTION.export, exported),
    section(SECTION.code, bodies),
  ]);
}
