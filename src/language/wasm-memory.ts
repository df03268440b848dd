// Reading WebAssembly memory from the language. Addresses and offsets are in bytes.
import { apply, type Code, type Expression, type Index, type Int, type Type, type Value } from './expression.ts';
import { simd } from './operations.ts';
import { memoryAt, OP, SIMD } from './wasm-encoding.ts';

function instruction<T extends Type>(
  output: T,
  inputs: Type[],
  wasm: (...args: Code[]) => Code,
  ...args: Value[]
): Expression<T> {
  return apply({ inputs, output, wasm }, ...args);
}

/** One value for each lane, from four neighbouring words. */
export function loadLanes<T extends Type>(type: T, address: Index, offset: number): Expression<T> {
  return instruction(type, ['index'], (at) => [simd(SIMD.load, at), memoryAt(offset)], address);
}

/** One word, in every lane. */
export function loadUniform<T extends Type>(type: T, address: Index, offset: number): Expression<T> {
  return instruction(type, ['index'], (at) => [simd(SIMD.loadSplat, at), memoryAt(offset)], address);
}

export function loadIndex(address: Index, offset: number): Expression<'index'> {
  return instruction('index', ['index'], (at) => [at, OP.loadI32, memoryAt(offset)], address);
}

export function mulIndex(a: Index, b: Index): Index {
  return instruction('index', ['index', 'index'], (x, y) => [x, y, OP.mulI32], a, b);
}

function laneOf(addresses: Code, lane: number): Code {
  return [simd(SIMD.extractInt, addresses), lane];
}

/** The word at each lane's own address. */
export function gather<T extends Type>(type: T, addresses: Int, offset = 0): Expression<T> {
  const wasm = (at: Code): Code => {
    let lanes: Code = [simd(SIMD.loadFirstLane, laneOf(at, 0)), memoryAt(offset)];
    for (const lane of [1, 2, 3]) lanes = [simd(SIMD.loadLane, laneOf(at, lane), lanes), memoryAt(offset), lane];
    return lanes;
  };
  return instruction(type, ['int'], wasm, addresses);
}

/** Picks four of the eight words of `a` and `b`. */
function shuffle<T extends Type>(type: T, a: Value, b: Value, words: number[]): Expression<T> {
  const bytes = words.flatMap((word) => [word * 4, word * 4 + 1, word * 4 + 2, word * 4 + 3]);
  return instruction(type, [type, type], (x, y) => [simd(SIMD.shuffle, x, y), bytes], a, b);
}

/** The lanes of `a` and `b` in turn. */
export function interleave<T extends Type>(type: T, a: Value, b: Value): Expression<T>[] {
  return [shuffle(type, a, b, [0, 4, 1, 5]), shuffle(type, a, b, [2, 6, 3, 7])];
}

/** 0, 1, 2 and 3. */
export function laneNumbers(): Expression<'float'> {
  const bytes = [...new Uint8Array(Float32Array.of(0, 1, 2, 3).buffer)];
  return instruction('float', [], () => [simd(SIMD.const), bytes]);
}

/** Turns four rows, one for each lane, into four values. */
export function transpose<T extends Type>(type: T, [a, b, c, d]: readonly Value[]): Expression<T>[] {
  const [first, second] = [interleave(type, a, b), interleave(type, c, d)];
  return [0, 1].flatMap((half) => [
    shuffle(type, first[half], second[half], [0, 1, 4, 5]),
    shuffle(type, first[half], second[half], [2, 3, 6, 7]),
  ]);
}

/** The four words from each lane's own address on: four loads and a transpose. */
export function gatherRow<T extends Type>(type: T, addresses: Int): Expression<T>[] {
  const row = (lane: number): Expression =>
    instruction(type, ['int'], (at) => [simd(SIMD.load, laneOf(at, lane)), memoryAt(0)], addresses);
  return transpose(type, [0, 1, 2, 3].map(row));
}

export function splatIndex(value: Index): Int {
  return instruction('int', ['index'], (index) => simd(SIMD.splatInt, index), value);
}
