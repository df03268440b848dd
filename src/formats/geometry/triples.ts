import { Kernels, Scratch } from '../kernels/kernels.ts';

const TRIPLES_AT_ONCE = 1 << 14;

/**
 * Numbers `count` triples of integers in the order of their first appearance, so that equal ones get equal numbers.
 * `describe` writes the triple of an item at `target[at]`.
 */
export function numberTriples(
  count: number,
  describe: (item: number, target: Int32Array, at: number) => void,
): Uint32Array {
  const kernels = new Kernels();
  const scratch = new Scratch(kernels);
  const numbers = new Uint32Array(count);
  const triples = new Int32Array(Math.min(count, TRIPLES_AT_ONCE) * 3);
  kernels.call.reset();
  kernels.call.beginTable(count / 6);
  for (let from = 0; from < count; from += TRIPLES_AT_ONCE) {
    const length = Math.min(count - from, TRIPLES_AT_ONCE);
    for (let i = 0; i < length; i++) describe(from + i, triples, i * 3);
    const address = scratch.hold(triples);
    kernels.call.numberTriples(address, length);
    numbers.set(kernels.view(Uint32Array, address, length), from);
  }
  return numbers;
}
