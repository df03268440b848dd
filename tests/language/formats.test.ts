import fc from 'fast-check';
import { expect, it } from 'vitest';
import { isExpression, parameter } from '../../src/language/expression.ts';
import { OPERATIONS } from '../../src/language/operations.ts';
import { shader } from '../../src/node/index.ts';
import { packHalf, packSharedExponent, unpackHalf, unpackSharedExponent } from '../../src/shading/texel-formats.ts';
import { placePosition } from '../../src/shading/vertex.ts';
import { runWasm } from './targets.ts';

it('packs halves as IEEE 754 has them', () => {
  const known = [
    [0, 0],
    [1, 0x3c00],
    [-2, 0xc000],
    [65_504, 0x7bff],
    [0.333251953125, 0x3555],
    [2 ** -14, 0x0400],
    [2 ** -24, 1],
    [1023 * 2 ** -24, 0x03ff],
  ];
  const run = (input, output, compute, column) =>
    runWasm(
      { inputs: [input], output, compute },
      known.map((pair) => [pair[column]]),
    );
  expect(run('float', 'int', packHalf, 0)).toEqual(known.map(([, bits]) => bits));
  expect(run('int', 'float', unpackHalf, 1)).toEqual(known.map(([value]) => value));
});

it('packs a shared exponent as WebGPU has it, and loses less than a step of the largest part', () => {
  // 1 is 256 * 2^(16 - 15 - 9).
  expect(packSharedExponent([1, 0.5, 0]) >>> 0).toBe(((16 << 27) | (128 << 9) | 256) >>> 0);
  const part = fc.double({ min: -12, max: 15.9, noNaN: true }).map((exponent) => 2 ** exponent);
  const survives = (...color) =>
    unpackSharedExponent(packSharedExponent(color)).every(
      (value, i) => Math.abs(value - color[i]) <= Math.max(...color) / 500,
    );
  fc.assert(fc.property(part, part, part, survives), { seed: 3 });
});

it("keeps a point at Earth's radius exact in whichever order a compiler adds", () => {
  const [origin, eye] = [6_378_137.3, 6_378_135.9];
  const values = new Map();
  const input = (value) => [...values.set(parameter('float'), Math.fround(value)).keys()].at(-1);
  const halves = (value) => [value, value - Math.fround(value)].map((half) => [input(half), 0, 0]);
  const [[originHigh, originLow], [eyeHigh, eyeLow]] = [halves(origin), halves(eye)];
  const instance = { originHigh, originLow, axisX: [1, 0, 0], axisY: [0, 1, 0], axisZ: [0, 0, 1] };
  const [x] = placePosition({ eyeHigh, eyeLow, scale: 1 }, instance, [input(0.07), 0, 0]);

  const termsOf = (value) => {
    if (!isExpression(value) || values.has(value)) return [values.get(value) ?? value];
    const [a, b] = value.args.map(termsOf);
    if (value.operation === OPERATIONS.add) return [...a, ...b];
    return value.operation === OPERATIONS.sub ? [...a, ...b.map((term) => -term)] : [added(a)];
  };
  const added = (terms) => terms.reduce((sum, term) => Math.fround(sum + term));
  const terms = termsOf(x);
  const orders = fc.shuffledSubarray(terms, { minLength: terms.length });
  fc.assert(
    fc.property(orders, (order) => Math.abs(added(order) - 1.47) < 1e-6),
    { seed: 3 },
  );
});

it('takes several operands, and can be handed to reduce', () => {
  expect([shader.mul(2, 3, 4), [1, 2, 3].reduce(shader.add), shader.pow(-0.5, 2), shader.pow(-2, 17)]).toEqual([
    24, 6, 0.25, -131_072,
  ]);
});
