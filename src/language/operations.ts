// Every operation of the language, with its type and its meaning on numbers, in WGSL and in WebAssembly SIMD.
// Where one of the last two is missing, that target uses the operation's entry in `EXPANSIONS`.
import type { Code, Operation, Type } from './expression.ts';

/** A SIMD instruction after its operands. Opcodes from 128 up take two bytes. */
export function simd(opcode: number, ...operands: Code[]): Code {
  return opcode < 128 ? [operands, 0xfd, opcode] : [operands, 0xfd, opcode, 1];
}

const instruction =
  (opcode: number) =>
  (...operands: Code[]): Code =>
    simd(opcode, ...operands);
const infix = (symbol: string) => (a: string, b: string) => `${a} ${symbol} ${b}`;
const call =
  (name: string) =>
  (...args: string[]): string =>
    `${name}(${args.join(', ')})`;

function define(signature: Type[], meanings: Omit<Operation, 'inputs' | 'output'>): Operation {
  return { inputs: signature.slice(0, -1), output: signature[signature.length - 1], ...meanings };
}

const UNARY: Type[] = ['float', 'float'];
const BINARY: Type[] = ['float', 'float', 'float'];
const COMPARISON: Type[] = ['float', 'float', 'mask'];
const LOGIC: Type[] = ['mask', 'mask', 'mask'];
const INTEGER: Type[] = ['int', 'int', 'int'];
const INTEGER_COMPARISON: Type[] = ['int', 'int', 'mask'];
const INDEX_COMPARISON: Type[] = ['index', 'index', 'flag'];
const SHIFT: Type[] = ['int', 'index', 'int'];

function choice(type: Type): Operation {
  return define(['mask', type, type, type], {
    evaluate: (mask: boolean, a: N, b: N) => (mask ? a : b),
    wgsl: (mask, a, b) => `select(${b}, ${a}, ${mask})`,
    wasm: (mask, a, b) => simd(0x52, a, b, mask),
  });
}

const asFloat = new Float32Array(1);
const asInt = new Int32Array(asFloat.buffer);

function bitsOf(value: number): number {
  asFloat[0] = value;
  return asInt[0];
}

function floatOf(bits: number): number {
  asInt[0] = bits;
  return asFloat[0];
}

type N = number;

export const OPERATIONS = {
  add: define(BINARY, { evaluate: (a: N, b: N) => a + b, wgsl: infix('+'), wasm: instruction(0xe4) }),
  sub: define(BINARY, { evaluate: (a: N, b: N) => a - b, wgsl: infix('-'), wasm: instruction(0xe5) }),
  mul: define(BINARY, { evaluate: (a: N, b: N) => a * b, wgsl: infix('*'), wasm: instruction(0xe6) }),
  div: define(BINARY, { evaluate: (a: N, b: N) => a / b, wgsl: infix('/'), wasm: instruction(0xe7) }),
  // pmin and pmax are one x86 instruction each. With the operands swapped they give `b` where `a` is NaN.
  // WGSL's own leave that open, so there a choice stands in for them.
  min: define(BINARY, {
    evaluate: (a: N, b: N) => (a < b ? a : b),
    wgsl: (a, b) => `select(${b}, ${a}, ${a} < ${b})`,
    wasm: (a, b) => simd(0xea, b, a),
  }),
  max: define(BINARY, {
    evaluate: (a: N, b: N) => (a > b ? a : b),
    wgsl: (a, b) => `select(${b}, ${a}, ${a} > ${b})`,
    wasm: (a, b) => simd(0xeb, b, a),
  }),
  negate: define(UNARY, { evaluate: (a: N) => -a, wgsl: (a) => `-${a}`, wasm: instruction(0xe1) }),
  abs: define(UNARY, { evaluate: Math.abs, wgsl: call('abs'), wasm: instruction(0xe0) }),
  floor: define(UNARY, { evaluate: Math.floor, wgsl: call('floor'), wasm: instruction(0x68) }),
  sqrt: define(UNARY, { evaluate: Math.sqrt, wgsl: call('sqrt'), wasm: instruction(0xe3) }),
  inverseSqrt: define(UNARY, { evaluate: (a: N) => 1 / Math.sqrt(a), wgsl: call('inverseSqrt') }),
  log2: define(UNARY, { evaluate: Math.log2, wgsl: call('log2') }),
  exp2: define(UNARY, { evaluate: (a: N) => 2 ** a, wgsl: call('exp2') }),
  // WGSL promises its own only to 2^-11, and only within half a turn.
  sin: define(UNARY, { evaluate: Math.sin }),
  cos: define(UNARY, { evaluate: Math.cos }),
  /** The value itself. WGSL may reassociate sums, but cannot take one apart across a `max`. */
  fence: define(UNARY, { evaluate: (a: N) => a, wgsl: (a) => `max(${a}, -3e38f)`, wasm: (a) => a }),

  less: define(COMPARISON, { evaluate: (a: N, b: N) => a < b, wgsl: infix('<'), wasm: instruction(0x43) }),
  atMost: define(COMPARISON, { evaluate: (a: N, b: N) => a <= b, wgsl: infix('<='), wasm: instruction(0x45) }),
  equal: define(COMPARISON, { evaluate: (a: N, b: N) => a === b, wgsl: infix('=='), wasm: instruction(0x41) }),
  and: define(LOGIC, { evaluate: (a: boolean, b: boolean) => a && b, wgsl: infix('&'), wasm: instruction(0x4e) }),
  or: define(LOGIC, { evaluate: (a: boolean, b: boolean) => a || b, wgsl: infix('|'), wasm: instruction(0x50) }),
  not: define(['mask', 'mask'], { evaluate: (a: boolean) => !a, wgsl: (a) => `!${a}`, wasm: instruction(0x4d) }),
  where: choice('float'),
  whereInt: choice('int'),
  whereMask: choice('mask'),
  /** `where(mask, a, 0)`, which is one instruction and not three. */
  keep: define(['mask', 'float', 'float'], {
    evaluate: (mask: boolean, a: N) => (mask ? a : 0),
    wgsl: (mask, a) => `select(0f, ${a}, ${mask})`,
    wasm: instruction(0x4e),
  }),

  addInt: define(INTEGER, { evaluate: (a: N, b: N) => (a + b) | 0, wgsl: infix('+'), wasm: instruction(0xae) }),
  subInt: define(INTEGER, { evaluate: (a: N, b: N) => (a - b) | 0, wgsl: infix('-'), wasm: instruction(0xb1) }),
  mulInt: define(INTEGER, { evaluate: Math.imul, wgsl: infix('*'), wasm: instruction(0xb5) }),
  andBits: define(INTEGER, { evaluate: (a: N, b: N) => a & b, wgsl: infix('&'), wasm: instruction(0x4e) }),
  orBits: define(INTEGER, { evaluate: (a: N, b: N) => a | b, wgsl: infix('|'), wasm: instruction(0x50) }),
  xorBits: define(INTEGER, { evaluate: (a: N, b: N) => a ^ b, wgsl: infix('^'), wasm: instruction(0x51) }),
  lessInt: define(INTEGER_COMPARISON, { evaluate: (a: N, b: N) => a < b, wgsl: infix('<'), wasm: instruction(0x39) }),
  equalInt: define(INTEGER_COMPARISON, {
    evaluate: (a: N, b: N) => (a | 0) === (b | 0),
    wgsl: infix('=='),
    wasm: instruction(0x37),
  }),
  shiftLeft: define(SHIFT, {
    evaluate: (a: N, b: N) => a << b,
    wgsl: (a, b) => `${a} << u32(${b})`,
    wasm: instruction(0xab),
  }),
  shiftRight: define(SHIFT, {
    evaluate: (a: N, b: N) => a >> b,
    wgsl: (a, b) => `${a} >> u32(${b})`,
    wasm: instruction(0xac),
  }),
  shiftRightUnsigned: define(SHIFT, {
    evaluate: (a: N, b: N) => (a >>> b) | 0,
    wgsl: (a, b) => `bitcast<i32>(bitcast<u32>(${a}) >> u32(${b}))`,
    wasm: instruction(0xad),
  }),
  toFloat: define(['int', 'float'], { evaluate: (a: N) => a, wgsl: call('f32'), wasm: instruction(0xfa) }),
  /** To the nearest integer, and from a half to the even one, for values within 2^22 of zero. */
  toInt: define(['float', 'int'], {
    evaluate: (a: N) => (Math.abs(a % 1) === 0.5 ? 2 * Math.round(a / 2) : Math.round(a)),
    wgsl: (a) => `i32(round(${a}))`,
  }),
  bitsOf: define(['float', 'int'], { evaluate: bitsOf, wgsl: call('bitcast<i32>'), wasm: (a) => a }),
  floatOf: define(['int', 'float'], { evaluate: floatOf, wgsl: call('bitcast<f32>'), wasm: (a) => a }),

  addIndex: define(['index', 'index', 'index'], {
    evaluate: (a: N, b: N) => a + b,
    wgsl: infix('+'),
    wasm: (a, b) => [a, b, 0x6a],
  }),
  lessIndex: define(INDEX_COMPARISON, {
    evaluate: (a: N, b: N) => a < b,
    wgsl: infix('<'),
    wasm: (a, b) => [a, b, 0x48],
  }),
  differ: define(INDEX_COMPARISON, {
    evaluate: (a: N, b: N) => a !== b,
    wgsl: infix('!='),
    wasm: (a, b) => [a, b, 0x47],
  }),
  both: define(['flag', 'flag', 'flag'], {
    evaluate: (a: boolean, b: boolean) => a && b,
    wgsl: infix('&'),
    wasm: (a, b) => [a, b, 0x71],
  }),
  /** On a GPU, each lane runs as if it were alone. */
  inAnyLane: define(['mask', 'flag'], { evaluate: (a: boolean) => a, wgsl: (a) => a, wasm: instruction(0x53) }),
  /** A whole number that is the same in every lane, such as a uniform, as an index. */
  toIndex: define(['float', 'index'], {
    evaluate: Math.trunc,
    wgsl: call('i32'),
    wasm: (a) => [simd(0x1f, a), 0, 0xfc, 0],
  }),
  fromIndex: define(['index', 'float'], {
    evaluate: (a: N) => a,
    wgsl: call('f32'),
    wasm: (a) => simd(0x13, [a, 0xb2]),
  }),
} satisfies Record<string, Operation>;
