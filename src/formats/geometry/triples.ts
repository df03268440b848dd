import { withKernelsAtOnce } from '../kernels/kernels.ts';

const TRIPLES_AT_ONCE = 1 << 14;

/**
 * Numbers `count` triples of integers in the order of their first appearance, so that equal ones get equal numbers.
 * `distinctShare` is a guess at how many differ. `describe` writes the triple of an item at `target[at]`.
 */
export function numberTriples(
  count: number,
  distinctShare: number,
  describe: (item: number, target: Int32Array, at: number) => void,
): Uint32Array {
  const numbers = new Uint32Array(count);
  withKernelsAtOnce((kernels) => {
    const atOnce = Math.min(count, TRIPLES_AT_ONCE);
    const address = kernels.call.allocate(atOnce * 3 * Int32Array.BYTES_PER_ELEMENT);
    kernels.call.beginTable(count * distinctShare);
    for (let from = 0; from < count; from += atOnce) {
      const length = Math.min(count - from, atOnce);
      const triples = kernels.view(Int32Array, address, length * 3).fill(0);
      for (let i = 0; i < length; i++) describe(from + i, triples, i * 3);
      kernels.call.numberTriples(address, length);
      numbers.set(kernels.view(Uint32Array, address, length), from);
    }
  });
  return numbers;
}
