// Shuffled and Owen-scrambled Sobol points (Burley 2020). Each pair of dimensions has a shuffle of its own, so any
// power of two of a pixel's samples is evenly spread in every pair.
import {
  addInt,
  andBits,
  type Float,
  type Int,
  mul,
  mulInt,
  orBits,
  shiftLeft,
  shiftRightUnsigned,
  toFloat,
  toInt,
  type Vec2,
  xorBits,
} from '../../language/index.ts';
import type { Path } from './records.ts';

/** What a path draws numbers for at each step. */
const USES = ['pixel', 'lens', 'fate', 'lobe', 'sky', 'lamp', 'emitter', 'choice', 'split'] as const;

export type Random = (use: (typeof USES)[number]) => Vec2;

/** For blocks of 1, 2, 4, 8 and 16 bits, every other block from the lowest. */
const BLOCK_MASKS = [0x55555555, 0x33333333, 0x0f0f0f0f, 0x00ff00ff, 0x0000ffff];
const FRACTION_BITS = 24;

function reversed(word: Int): Int {
  return BLOCK_MASKS.reduce<Int>((bits, mask, level) => {
    const [down, up] = [shiftRightUnsigned(bits, 1 << level), shiftLeft(andBits(bits, mask), 1 << level)];
    return orBits(andBits(down, mask), up);
  }, word);
}

/** Wellons's mixing of 32 bits. */
function hashed(word: Int): Int {
  const folded = (bits: Int, shift: number): Int => xorBits(bits, shiftRightUnsigned(bits, shift));
  return folded(mulInt(folded(mulInt(folded(word, 16), 0x7feb352d), 15), 0x846ca68b | 0), 16);
}

/** Each bit is flipped by a hash of those below it (Laine and Karras 2011, with Vegdahl's constants). */
function scrambledUpward(word: Int, seed: Int): Int {
  const stirred = (bits: Int, factor: number): Int => xorBits(bits, mulInt(bits, factor));
  const seeded = mulInt(addInt(stirred(word, 0x3d20adea), seed), orBits(shiftRightUnsigned(seed, 16), 1));
  return stirred(stirred(seeded, 0x05526c56), 0x53a22864);
}

/** The matrix of Sobol's second dimension is Pascal's triangle modulo 2, which five shifts multiply by. */
function timesPascal(word: Int): Int {
  return BLOCK_MASKS.reduce<Int>(
    (bits, mask, level) => xorBits(bits, andBits(shiftRightUnsigned(bits, 1 << level), mask)),
    word,
  );
}

function sobolPoint(reversedIndex: Int, seed: Int): Vec2 {
  const index = reversed(scrambledUpward(reversedIndex, seed));
  const fraction = (digits: Int, salt: number): Float => {
    const bits = reversed(scrambledUpward(digits, hashed(addInt(seed, salt))));
    return mul(toFloat(shiftRightUnsigned(bits, 32 - FRACTION_BITS)), 2 ** -FRACTION_BITS);
  };
  return [fraction(index, 1), fraction(timesPascal(index), 2)];
}

/** The numbers of a path's present step, from 0 below 1. */
export function randomOf({ pixel, sample, steps }: Pick<Path, 'pixel' | 'sample' | 'steps'>, seed: Int): Random {
  const index = reversed(sample);
  const first = addInt(hashed(xorBits(pixel, hashed(seed))), toInt(mul(steps, USES.length)));
  return (use) => sobolPoint(index, hashed(addInt(first, USES.indexOf(use))));
}
