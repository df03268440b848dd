// The texels of the guide and of the occlusion image. Several values share the bits of a float.
import {
  add,
  andBits,
  bitsOf,
  div,
  dot,
  type Float,
  floatOf,
  max,
  mul,
  orBits,
  saturate,
  shiftLeft,
  square,
  sub,
  sum,
  toFloat,
  toInt,
  type Vec2,
  type Vec3,
} from '../../language/index.ts';

/** How open a point is, from 0 to 1. */
export interface Openness {
  /** The share of the sky's light that reaches it, for a matt lobe and around the mirror direction. */
  readonly matt: Float;
  readonly glossy: Float;
  /** The share of its hemisphere that is open, weighted by the cosine: the ambient occlusion. */
  readonly all: Float;
  /** The same for the part of it that is below the horizon. */
  readonly below: Float;
}

/** Makes the word an ordinary float above 0, which every backend keeps bit for bit. */
const EXPONENT = 0x40000000;

/** A shadow takes the six bits above a normal's. With all of them set, the word could be no number. */
const SHADOW = { shift: 24, mask: 0x3f000000, steps: 62 } as const;

const LEAST_WEIGHT = 1e-20;

function packShares(shares: readonly Float[]): Float {
  const bits = 24 / shares.length;
  const digits = shares.map((share, i) => shiftLeft(toInt(mul(saturate(share), 2 ** bits - 1)), bits * i));
  return floatOf(digits.reduce(orBits, EXPONENT));
}

/** Each digit where it stands, which spares the shifts. `digitScales` takes them to 0 to 1. */
function unpackDigits(packed: Float, count: number): Float[] {
  const [word, bits] = [bitsOf(packed), 24 / count];
  return Array.from({ length: count }, (_, i) => toFloat(andBits(word, (2 ** bits - 1) * 2 ** (bits * i))));
}

function digitScales(count: number): number[] {
  const bits = 24 / count;
  return Array.from({ length: count }, (_, i) => 1 / ((2 ** bits - 1) * 2 ** (bits * i)));
}

/** It is never 0, which therefore marks the background. */
export function packNormal(normal: Vec3, shadow: Float): Float {
  const step = toInt(add(mul(saturate(shadow), SHADOW.steps), 0.5));
  return floatOf(orBits(bitsOf(packShares(add(mul(normal, 0.5), 0.5))), shiftLeft(step, SHADOW.shift)));
}

/** The weighted mean of the shadows beside some packed normals. Where all weights are 0, there is full light. */
export function meanShadow(packed: readonly Float[], weights: readonly Float[]): Float {
  const digits = packed.map((word) => toFloat(andBits(bitsOf(word), SHADOW.mask)));
  const shares = mul(dot(digits, weights), 1 / (SHADOW.steps * 2 ** SHADOW.shift));
  return div(add(shares, LEAST_WEIGHT), add(sum(weights), LEAST_WEIGHT));
}

export function unpackNormal(packed: Float): Vec3 {
  const [x, y, z] = sub(mul(unpackDigits(packed, 3), mul(digitScales(3), 2)), 1);
  return [x, y, z];
}

/** A function of a packed normal that falls from 1 as that turns away from `normal`. */
export function alignmentWith(normal: Vec3): (packed: Float) => Float {
  const [scaled, offset] = [mul(normal, mul(digitScales(3), 2) as Vec3), sum(normal)];
  return (packed) => square(square(square(max(sub(dot(unpackDigits(packed, 3), scaled), offset), 0))));
}

export function packOpenness({ matt, glossy, all, below }: Openness): Vec2 {
  return [packShares([matt, glossy]), packShares([all, below])];
}

/** The weighted mean of some packed values. Where all weights are 0, it is open. */
export function meanOpenness(packed: readonly Vec2[], weights: readonly Float[]): Openness {
  const digits = packed.map((pair, i) =>
    mul(
      pair.flatMap((word) => unpackDigits(word, 2)),
      weights[i],
    ),
  );
  const shares = mul(sum(digits), [...digitScales(2), ...digitScales(2)]);
  const [matt, glossy, all, below] = mul(add(shares, LEAST_WEIGHT), div(1, add(sum(weights), LEAST_WEIGHT)));
  return { matt, glossy, all, below };
}
