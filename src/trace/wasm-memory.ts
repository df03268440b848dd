// Reading WebAssembly memory from traced code. Addresses and offsets are in bytes.
import { apply, type Code, type Index, type Int, type Traced, type Type, type Value } from './graph.ts';
import { simd } from './operations.ts';
import { memoryAt, OP, SIMD } from './wasm-encoding.ts';

function instruction<T extends Type>(
  output: T,
  inputs: Type[],
  wasm: (...args: Code[]) => Code,
  ...args: Value[]
): Traced<T> {
  return apply({ inputs, output, wasm }, ...args);
}

/** One value for each lane, from four neighbouring words. */
export function loadLanes<T extends Type>(type: T, address: Index, offset: number): Traced<T> {
  return instruction(type, ['index'], (at) => [simd(SIMD.load, at), memoryAt(offset)], address);
}

/** One word, in every lane. */
export function loadUniform<T extends Type>(type: T, address: Index, offset: number): Traced<T> {
  return instruction(type, ['index'], (at) => [simd(SIMD.loadSplat, at), memoryAt(offset)], address);
}

export function loadIndex(address: Index, offset: number): Traced<'index'> {
  return instruction('index', ['index'], (at) => [at, OP.loadI32, memoryAt(offset)], address);
}

export function mulIndex(a: Index, b: Index): Index {
  return instruction('index', ['index', 'index'], (x, y) => [x, y, OP.mulI32], a, b);
}

function laneOf(addresses: Code, lane: number): Code {
  return [simd(SIMD.extractInt, addresses), lane];
}

/** The word at each lane's own address. */
export function gather<T extends Type>(type: T, addresses: Int, offset = 0): Traced<T> {
  const wasm = (at: Code): Code => {
    let lanes: Code = [simd(SIMD.loadFirstLane, laneOf(at, 0)), memoryAt(offset)];
    for (const lane of [1, 2, 3]) lanes = [simd(SIMD.loadLane, laneOf(at, lane), lanes), memoryAt(offset), lane];
    return lanes;
  };
  return instruction(type, ['int'], wasm, addresses);
}

/** Picks four of the eight words of `a` and `b`. */
function shuffle<T extends Type>(type: T, a: Value, b: Value, words: number[]): Traced<T> {
  const bytes = words.flatMap((word) => [word * 4, word * 4 + 1, word * 4 + 2, word * 4 + 3]);
  return instruction(type, [type, type], (x, y) => [simd(SIMD.shuffle, x, y), bytes], a, b);
}

/** Turns four rows, one for each lane, into four values. */
export function transpose<T extends Type>(type: T, [a, b, c, d]: readonly Value[]): Traced<T>[] {
  const [low, high] = [
    [0, 4, 1, 5],
    [2, 6, 3, 7],
  ];
  return [low, high].flatMap((half) => {
    const [first, second] = [shuffle(type, a, b, half), shuffle(type, c, d, half)];
    return [shuffle(type, first, second, [0, 1, 4, 5]), shuffle(type, first, second, [2, 3, 6, 7])];
  });
}

/** The four words from each lane's own address on: four loads and a transpose. */
export function gatherRow<T extends Type>(type: T, addresses: Int): Traced<T>[] {
  const row = (lane: number): Traced =>
    instruction(type, ['int'], (at) => [simd(SIMD.load, laneOf(at, lane)), memoryAt(0)], addresses);
  return transpose(type, [0, 1, 2, 3].map(row));
}

export function splatIndex(value: Index): Int {
  return instruction('int', ['index'], (index) => simd(SIMD.splatInt, index), value);
}
