import fc from 'fast-check';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { apply } from '../../src/language/expression.ts';
import * as shader from '../../src/language/index.ts';
import { OPERATIONS } from '../../src/language/operations.ts';
import { record } from '../../src/language/record.ts';
import { describeGpu } from '../support/gpu.ts';
import { runWasm, runWgsl } from './targets.ts';

const { add, addInt, atan2, fromIndex, greater, less, loop, loopWhile, mul, pow, sub, toFloat, toInt, when } = shader;

/** Spread evenly, and with many ties and halves. */
const within = (low, high) =>
  fc.oneof(
    fc.integer({ min: 0, max: 2 ** 20 }).map((step) => Math.fround(low + ((high - low) * step) / 2 ** 20)),
    fc
      .constantFrom(low, high, ...[0, 0.5, -0.5, 1, -1, 1.5, 2.5, -2.5].filter((value) => value > low && value < high))
      .map(Math.fround),
  );
const anySize = within(-40, 40).map((exponent) => Math.fround(2 ** exponent));
const real = fc.oneof(
  within(-3, 3),
  anySize,
  anySize.map((value) => -value),
);
const [float, mask, int] = [
  ['float', real],
  ['mask', fc.boolean()],
  ['int', fc.integer()],
];
const fewInts = ['int', fc.integer({ min: -2, max: 2 })];
const flag = ['flag', fc.boolean()];
const positive = ['float', anySize];
const between = (low, high) => ['float', within(low, high)];
const index = (min, max) => ['index', fc.integer({ min, max })];

const bitsOf = (value) => new Int32Array(Float32Array.of(value).buffer)[0];
const wrapped = (big) => Number(BigInt.asIntN(32, big));
const halfToEven = (x) => (Math.abs(x % 1) === 0.5 ? 2 * Math.round(x / 2) : Math.round(x));

/** Each operation's arguments, what it should give, and its error as a share of the result plus an absolute one. */
const MEANINGS = {
  add: [[float, float], (a, b) => a + b],
  sub: [[float, float], (a, b) => a - b],
  mul: [[float, float], (a, b) => a * b],
  div: [[float, positive], (a, b) => a / b, 4e-7],
  min: [[float, float], Math.min],
  max: [[float, float], Math.max],
  negate: [[float], (a) => -a],
  abs: [[float], Math.abs],
  floor: [[float], Math.floor],
  sqrt: [[positive], Math.sqrt, 1e-6],
  inverseSqrt: [[positive], (a) => a ** -0.5, 1e-6],
  log2: [[positive], Math.log2, 2e-7, 3e-5],
  exp2: [[between(-59, 126)], (a) => 2 ** a, 2e-5],
  sin: [[between(-20, 20)], Math.sin, 0, 5e-6],
  cos: [[between(-20, 20)], Math.cos, 0, 5e-6],
  fence: [[float], (a) => a],
  less: [[float, float], (a, b) => a < b],
  atMost: [[float, float], (a, b) => a <= b],
  equal: [[between(-1, 1), between(-1, 1)], (a, b) => a === b],
  and: [[mask, mask], (a, b) => a && b],
  or: [[mask, mask], (a, b) => a || b],
  not: [[mask], (a) => !a],
  where: [[mask, float, float], (holds, a, b) => (holds ? a : b)],
  whereInt: [[mask, int, int], (holds, a, b) => (holds ? a : b)],
  whereMask: [[mask, mask, mask], (holds, a, b) => (holds ? a : b)],
  keep: [[mask, float], (holds, a) => (holds ? a : 0)],
  addInt: [[int, int], (a, b) => wrapped(BigInt(a) + BigInt(b))],
  subInt: [[int, int], (a, b) => wrapped(BigInt(a) - BigInt(b))],
  mulInt: [[int, int], (a, b) => wrapped(BigInt(a) * BigInt(b))],
  andBits: [[int, int], (a, b) => a & b],
  orBits: [[int, int], (a, b) => a | b],
  xorBits: [[int, int], (a, b) => a ^ b],
  lessInt: [[int, int], (a, b) => a < b],
  equalInt: [[fewInts, fewInts], (a, b) => a === b],
  shiftRightUnsigned: [[int, index(0, 31)], (a, bits) => wrapped(BigInt.asUintN(32, BigInt(a)) >> BigInt(bits))],
  shiftLeft: [[int, index(0, 31)], (a, bits) => wrapped(BigInt(a) * 2n ** BigInt(bits))],
  shiftRight: [[int, index(0, 31)], (a, bits) => Math.floor(a / 2 ** bits)],
  toFloat: [[int], (a) => a],
  toInt: [[['float', fc.oneof(within(-4, 4), within(-4e6, 4e6))]], halfToEven],
  bitsOf: [[float], bitsOf],
  floatOf: [[['int', real.map(bitsOf)]], (bits) => new Float32Array(Int32Array.of(bits).buffer)[0]],
  addIndex: [[index(-1e6, 1e6), index(-1e6, 1e6)], (a, b) => a + b],
  lessIndex: [[index(-3, 3), index(-3, 3)], (a, b) => a < b],
  differ: [[index(-1, 1), index(-1, 1)], (a, b) => a !== b],
  both: [[flag, flag], (a, b) => a && b],
  inAnyLane: [[[...mask, 'in all lanes']], (a) => a],
  toIndex: [[['float', fc.integer({ min: -1e6, max: 1e6 }), 'in all lanes']], (a) => a],
  fromIndex: [[index(-1e6, 1e6)], (a) => a],
};

function operation(name) {
  const { output } = OPERATIONS[name];
  const compute = (...args) => apply(OPERATIONS[name], ...args);
  // Neither an index nor a flag can be stored in lanes. A flag shows in whether a loop takes a turn.
  const once = (holds) =>
    loopWhile(
      [0, false],
      ([turns]) => shader.both(holds, shader.lessIndex(turns, 1)),
      ([turns]) => [shader.addIndex(turns, 1), true],
    )[1];
  if (output === 'flag') return ['mask', (...args) => once(compute(...args))];
  return output === 'index' ? ['float', (...args) => fromIndex(compute(...args))] : [output, compute];
}

const times = (count, start, step) => Array.from({ length: count }).reduce((value, _, i) => step(value, i), start);
const [small, turns] = [between(-2, 2), index(0, 6)];

/** Functions and control flow: the shader's form, and then as in MEANINGS. */
const COMPOSITES = {
  pow: [pow, [between(0, 1), between(0, 300)], (base, exponent) => base ** exponent, 0, 1e-4],
  'pow of a negative base': [
    pow,
    [between(-4, -0.1), ['float', fc.integer({ min: -5, max: 5 })]],
    (base, exponent) => base ** exponent,
    2e-4,
  ],
  'pow with a constant exponent': [(a) => add(pow(a, 2), pow(a, 5)), [small], (a) => a ** 2 + a ** 5, 1e-6, 1e-6],
  'pow that has no real value': [(a) => pow(a, 1.5), [between(-4, 0)], () => 0],
  exp: [shader.exp, [between(-30, 30)], Math.exp, 2e-5],
  log: [shader.log, [positive], Math.log, 2e-7, 3e-5],
  tan: [shader.tan, [between(-1.4, 1.4)], Math.tan, 2e-5, 2e-6],
  asin: [shader.asin, [between(-1, 1)], Math.asin, 0, 5e-6],
  acos: [shader.acos, [between(-1, 1)], Math.acos, 0, 5e-6],
  atan: [shader.atan, [float], Math.atan, 0, 3e-6],
  'a product of several': [(a, b) => mul(a, b, 3, a), [small, small], (a, b) => a * b * 3 * a, 1e-6],
  'bounds that are infinite': [(a) => shader.clamp(a, 0, Infinity), [float], (a) => Math.max(a, 0)],
  'the least integer as a constant': [
    (a) => toFloat(shader.shiftRight(shader.xorBits(a, 0x80000000), 24)),
    [int],
    (a) => (a ^ 0x80000000) >> 24,
  ],
  "a loop that each lane leaves on its own: Collatz's steps": [
    (start) => {
      const isEven = (n) => shader.equalInt(shader.andBits(n, 1), 0);
      const next = (n) => shader.whereInt(isEven(n), shader.shiftRight(n, 1), addInt(shader.mulInt(n, 3), 1));
      return toFloat(
        loopWhile(
          [start, 0],
          ([n]) => shader.lessInt(1, n),
          ([n, steps]) => [next(n), addInt(steps, 1)],
        )[1],
      );
    },
    [['int', fc.constantFrom(1, 2, 3, 6, 7, 9, 27, 97)]],
    // OEIS A006577.
    (start) => ({ 1: 0, 2: 1, 3: 7, 6: 8, 7: 16, 9: 19, 27: 111, 97: 118 })[start],
  ],
  'a recording with a branch in a loop, played back': [
    (a, b) => {
      const halved = ([x, turns]) => [...when(greater(x, 8), [sub(x, 1)], () => [mul(x, 0.5)]), add(turns, 1)];
      return record(2, ([start, least]) => loopWhile([start, 0], ([x]) => greater(x, least), halved))([a, b])[1];
    },
    [
      ['float', fc.integer({ min: 0, max: 999 })],
      ['float', fc.integer({ min: 0, max: 9 })],
    ],
    (start, least) => {
      let turns = 0;
      for (let x = start; x > least; turns++) x = x > 8 ? x / 2 : x - 1;
      return turns;
    },
  ],
  atan2: [atan2, [float, float], Math.atan2, 0, 3e-6],
  when: [(a, b) => when(less(a, b), [a], () => [mul(a, b)])[0], [small, small], (a, b) => (a < b ? a * b : a)],
  'a branch too long to be computed regardless': [
    (a, b) => when(less(a, b), [a], () => [times(20, b, (value) => add(mul(value, 0.5), a))])[0],
    [small, small],
    (a, b) => (a < b ? times(20, b, (value) => value / 2 + a) : a),
    1e-6,
    1e-6,
  ],
  'a value that two branches share': [
    (a, b) => {
      const shared = mul(a, b);
      const lengthened = (value) => times(20, value, (last) => shader.negate(last));
      const [first] = when(greater(a, 0), [1], () => [lengthened(add(shared, 8))]);
      const [second] = when(greater(b, 0), [2], () => when(less(a, 1), [shared], () => [lengthened(sub(shared, 20))]));
      return add(first, second);
    },
    [small, small],
    (a, b) => (a > 0 ? a * b + 8 : 1) + (b > 0 ? a * b - (a < 1 ? 20 : 0) : 2),
    1e-6,
    1e-5,
  ],
  'a loop whose variables swap': [
    (count, a, b) => loop(count, [a, b], (_, [first, second]) => [second, first])[0],
    [turns, float, float],
    (count, a, b) => (count % 2 ? b : a),
  ],
  'loops around a branch': [
    (rows, columns, limit) =>
      loop(rows, [0], (row, above) =>
        loop(columns, above, (column, [sum]) =>
          when(less(sum, limit), [sum], () => [add(sum, add(fromIndex(row), mul(fromIndex(column), 2)))]),
        ),
      )[0],
    [turns, turns, between(0, 60)],
    (rows, columns, limit) =>
      times(rows, 0, (above, row) =>
        times(columns, above, (sum, column) => (sum < limit ? sum + row + column * 2 : sum)),
      ),
  ],
  'negative constants': [
    (a) => sub(mul(toFloat(shader.addInt(toInt(a), -70)), -2), -1),
    [small],
    (a) => (halfToEven(a) - 70) * -2 + 1,
  ],
};

const CASES = [
  ...Object.entries(MEANINGS).map(([name, meaning]) => [name, ...operation(name), ...meaning]),
  ...Object.entries(COMPOSITES).map(([name, parts]) => [name, 'float', ...parts]),
];

/** Rows come in fours, which share whatever must be the same in all lanes. */
function sampleRows(args) {
  const columns = args.map(([type, values, uniform]) =>
    type === 'index' || type === 'flag' || uniform
      ? values.map((value) => Array(4).fill(value))
      : fc.array(values, { minLength: 4, maxLength: 4 }),
  );
  const fours = fc.sample(fc.tuple(...columns), { seed: 7, numRuns: 128 });
  return fours.flatMap((four) => [0, 1, 2, 3].map((lane) => four.map((column) => column[lane])));
}

function agreesEverywhere(run) {
  it.each(CASES)('%s', async (_, output, compute, args, meaning, share = 6e-8, absolute = 0) => {
    const rows = sampleRows(args);
    const results = await run({ inputs: args.map(([type]) => type), output, compute }, rows);
    const wrong = rows
      .map((row, i) => ({ row, result: results[i], expected: meaning(...row) }))
      .filter(
        ({ result, expected }) =>
          !(Math.abs(result - expected) <= (output === 'float' ? Math.abs(expected) * share + absolute : 0)),
      );
    expect(wrong.slice(0, 3)).toEqual([]);
  });
}

it('covers every operation, with its own types', () => {
  const typesOf = (table, inputs) =>
    Object.fromEntries(Object.entries(table).map(([name, entry]) => [name, inputs(entry)]));
  expect(typesOf(MEANINGS, ([args]) => args.map(([type]) => type))).toEqual(
    typesOf(OPERATIONS, ({ inputs }) => inputs),
  );
});

it('refuses an operator on a recorded value, and names the functions to use', () => {
  const doubled = { inputs: ['float'], output: 'float', compute: (a) => a * 2 };
  expect(() => runWasm(doubled, [])).toThrow(/mul\(a, b\).*where\(less/);
});

describe('on plain numbers', () => agreesEverywhere(({ compute }, rows) => rows.map((row) => compute(...row))));

describe('in WebAssembly', () => agreesEverywhere(runWasm));

describeGpu('in WGSL', () => {
  // The instance is kept for as long as its device is in use.
  const dawn = {};
  beforeAll(async () => {
    dawn.gpu = (await import('webgpu')).create([]);
    dawn.device = await (await dawn.gpu.requestAdapter()).requestDevice();
  });
  afterAll(() => dawn.device.destroy());
  agreesEverywhere((shade, rows) => runWgsl(dawn.device, shade, rows));
});
