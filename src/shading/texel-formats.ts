// How images store their texels, as 32-bit words. The layouts are those of the WebGPU formats of the same names.
import {
  abs,
  add,
  addInt,
  andBits,
  bitsOf,
  clamp,
  each,
  type Float,
  floatOf,
  type Int,
  less,
  lessInt,
  max,
  min,
  mul,
  orBits,
  saturate,
  shiftLeft,
  shiftRight,
  shiftRightUnsigned,
  subInt,
  toFloat,
  toInt,
  type Vec3,
  type Vec4,
  where,
  whereInt,
  xyz,
} from '../language/index.ts';
import { BRIGHTEST, decodeSrgb, encodeSrgb } from './color.ts';

export type TexelFormat =
  'r32float' | 'rgba8unorm' | 'rgba8unorm-srgb' | 'rgb9e5ufloat' | 'rgba16float' | 'rgba32float';

export interface TexelCodec {
  readonly words: number;
  pack(texel: Vec4): Int[];
  unpack(words: readonly Int[]): Vec4;
}

const MANTISSA_BITS = 23;
const FLOAT_BIAS = 127;
/** Of the exponent in a half, and in RGB9E5. */
const SMALL_BIAS = 15;

/** Four values from 0 to 1. */
export function packBytes(parts: Vec4): Int {
  return parts.map((part, i) => shiftLeft(toInt(mul(part, 255)), i * 8)).reduce(addInt);
}

/** Four values from 0 to 255. */
export function unpackBytes(word: Int): Vec4 {
  return each([0, 8, 16, 24], (shift) => toFloat(andBits(shiftRight(word, shift as number), 255)));
}

const SHARED_MANTISSA_BITS = 9;
const SHARED_EXPONENT_SHIFT = 27;
const LARGEST_SHARED = 65_000;
/** Leaves room for the largest mantissa to be rounded up. */
const ROUNDING_ROOM = 1.002;

/** RGB9E5: three 9-bit mantissas, and an exponent that they share. */
export function packSharedExponent(color: Vec3): Int {
  const bounded = clamp(color, 0, LARGEST_SHARED);
  const largest = max(mul(max(...bounded), ROUNDING_ROOM), 2 ** -(SMALL_BIAS + 1));
  const exponent = addInt(shiftRight(bitsOf(largest), MANTISSA_BITS), SMALL_BIAS + 1 - FLOAT_BIAS);
  const scale = floatOf(shiftLeft(subInt(FLOAT_BIAS + SMALL_BIAS + SHARED_MANTISSA_BITS, exponent), MANTISSA_BITS));
  const mantissas = bounded.map((part, i) => shiftLeft(toInt(mul(part, scale)), i * SHARED_MANTISSA_BITS));
  return mantissas.reduce(orBits, shiftLeft(exponent, SHARED_EXPONENT_SHIFT));
}

export function unpackSharedExponent(word: Int): Vec3 {
  const exponent = shiftRightUnsigned(word, SHARED_EXPONENT_SHIFT);
  const scale = floatOf(shiftLeft(addInt(exponent, FLOAT_BIAS - SMALL_BIAS - SHARED_MANTISSA_BITS), MANTISSA_BITS));
  const mantissa = (i: Float): Int => andBits(shiftRight(word, (i as number) * SHARED_MANTISSA_BITS), 511);
  return each([0, 1, 2], (i) => mul(toFloat(mantissa(i)), scale));
}

const HALF = { droppedBits: 13, sign: 0x8000, leastNormal: 0x400 } as const;
const REBIAS = (FLOAT_BIAS - SMALL_BIAS) << MANTISSA_BITS;

/** A 16-bit float, in the low half of a word. */
export function packHalf(value: Float): Int {
  const size = min(abs(value), BRIGHTEST);
  const normal = shiftRight(addInt(bitsOf(size), 2 ** (HALF.droppedBits - 1) - REBIAS), HALF.droppedBits);
  // The last bit of 0.5 is worth as much as that of a subnormal half.
  const subnormal = subInt(bitsOf(add(size, 0.5)), bitsOf(0.5));
  return orBits(whereInt(less(size, 2 ** -14), subnormal, normal), andBits(shiftRight(bitsOf(value), 16), HALF.sign));
}

export function unpackHalf(word: Int): Float {
  const bits = andBits(word, HALF.sign - 1);
  const normal = floatOf(addInt(shiftLeft(bits, HALF.droppedBits), REBIAS));
  const size = where(lessInt(bits, HALF.leastNormal), mul(toFloat(bits), 2 ** -24), normal);
  return floatOf(orBits(bitsOf(size), shiftLeft(andBits(word, HALF.sign), 16)));
}

const withColor = (texel: Vec4, change: (part: Float) => Float): Vec4 => [...each(xyz(texel), change), texel[3]];

export const TEXEL_CODECS: Readonly<Record<TexelFormat, TexelCodec>> = {
  rgba8unorm: {
    words: 1,
    pack: (texel) => [packBytes(saturate(texel))],
    unpack: ([word]) => mul(unpackBytes(word), 1 / 255),
  },
  'rgba8unorm-srgb': {
    words: 1,
    pack: (texel) => [packBytes(withColor(saturate(texel), encodeSrgb))],
    unpack: ([word]) => withColor(mul(unpackBytes(word), 1 / 255), decodeSrgb),
  },
  rgb9e5ufloat: {
    words: 1,
    pack: (texel) => [packSharedExponent(xyz(texel))],
    unpack: ([word]) => [...unpackSharedExponent(word), 1],
  },
  rgba16float: {
    words: 2,
    pack: (texel) => [0, 2].map((i) => orBits(packHalf(texel[i]), shiftLeft(packHalf(texel[i + 1]), 16))),
    unpack: ([low, high]) => [
      unpackHalf(low),
      unpackHalf(shiftRight(low, 16)),
      unpackHalf(high),
      unpackHalf(shiftRight(high, 16)),
    ],
  },
  r32float: {
    words: 1,
    pack: ([value]) => [bitsOf(value)],
    unpack: ([word]) => [floatOf(word), 0, 0, 1],
  },
  rgba32float: {
    words: 4,
    pack: (texel) => texel.map(bitsOf),
    unpack: (words) => words.map(floatOf) as unknown as Vec4,
  },
};

export function texelBytes(format: TexelFormat): number {
  return TEXEL_CODECS[format].words * 4;
}
