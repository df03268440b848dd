// Odd multipliers that spread each part of a triple over the top bits of its hash.
const SPREAD_A = 0x9e3779b1 | 0;
const SPREAD_B = 0x85ebca6b | 0;
const SPREAD_C = 0xc2b2ae35 | 0;
const NEGATIVE_ZERO = 1 << 31;
const FEWEST_SLOTS = 64;

/** Numbers distinct triples of 32-bit integers in the order of their first appearance. */
export class TripleTable {
  count = 0;
  /** Three to an entry. */
  #triples = new Int32Array(0);
  /** Open addressing, at most half full. A slot holds an entry's number plus 1. */
  #slots = new Int32Array(0);
  #shift = 0;

  constructor(expected = 0) {
    this.#resize(2 ** Math.ceil(Math.log2(Math.max(expected * 2, FEWEST_SLOTS))));
  }

  /** The distinct triples, in the order of their numbers. */
  get triples(): Int32Array {
    return this.#triples.subarray(0, this.count * 3);
  }

  /** The same, where they are the bits of floats. */
  get points(): Float32Array {
    return new Float32Array(this.#triples.buffer, 0, this.count * 3);
  }

  numberOf(a: number, b: number, c: number): number {
    const slots = this.#slots;
    const triples = this.#triples;
    let slot = this.#slotOf(a, b, c);
    for (let held = slots[slot]; held !== 0; held = slots[slot]) {
      const at = (held - 1) * 3;
      if (triples[at] === a && triples[at + 1] === b && triples[at + 2] === c) return held - 1;
      slot = (slot + 1) & (slots.length - 1);
    }
    const entry = this.count++;
    triples[entry * 3] = a;
    triples[entry * 3 + 1] = b;
    triples[entry * 3 + 2] = c;
    slots[slot] = entry + 1;
    if (this.count * 2 === slots.length) this.#resize(slots.length * 2);
    return entry;
  }

  /** For the bits of three 32-bit floats, of which 0 and -0 are the same. */
  numberOfPoint(x: number, y: number, z: number): number {
    return this.numberOf(x === NEGATIVE_ZERO ? 0 : x, y === NEGATIVE_ZERO ? 0 : y, z === NEGATIVE_ZERO ? 0 : z);
  }

  #slotOf(a: number, b: number, c: number): number {
    // Round floats differ only in their top bits, which a product alone would lose.
    const mixed = Math.imul(a ^ (a >>> 15), SPREAD_A) + Math.imul(b ^ (b >>> 15), SPREAD_B);
    return ((mixed + Math.imul(c ^ (c >>> 15), SPREAD_C)) >>> this.#shift) | 0;
  }

  #resize(slotCount: number): void {
    const triples = new Int32Array((slotCount / 2) * 3);
    const slots = new Int32Array(slotCount);
    triples.set(this.triples);
    this.#triples = triples;
    this.#slots = slots;
    this.#shift = Math.clz32(slotCount) + 1;
    for (let entry = 0; entry < this.count; entry++) {
      let slot = this.#slotOf(triples[entry * 3], triples[entry * 3 + 1], triples[entry * 3 + 2]);
      while (slots[slot] !== 0) slot = (slot + 1) & (slotCount - 1);
      slots[slot] = entry + 1;
    }
  }
}
