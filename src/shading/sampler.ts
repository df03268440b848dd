// Trilinear filtering, for those that have no hardware for it: the CPU backend and the probe.
import type { Wrap } from '../scene/index.ts';
import {
  abs,
  add,
  addInt,
  andBits,
  clamp,
  each,
  type Float,
  floatOf,
  floor,
  fract,
  greater,
  type Int,
  less,
  min,
  mix,
  mul,
  shiftLeft,
  shiftRight,
  sub,
  toFloat,
  type Vec2,
  type Vec4,
  when,
  where,
} from '../trace/index.ts';

/** A sky's map goes all the way round, and ends at the poles. */
export const SKY_WRAP = ['repeat', 'clamp'] as const;

/** One level of a mipmap for each pixel. */
export interface MipLevel {
  readonly size: Vec2;
  /** The four texels in two columns and two rows, which are whole numbers inside the level; row by row. */
  texels(columns: Vec2, rows: Vec2): readonly Vec4[];
}

export interface Mipmap {
  readonly lastLevel: Float;
  level(index: Float): MipLevel;
}

export function sampleTrilinear(mipmap: Mipmap, wrap: readonly [Wrap, Wrap], at: Vec2, level: Float): Vec4 {
  const inside = each(at, (coordinate, axis) => wrapped(coordinate, wrap[axis]));
  const bounded = clamp(level, 0, mipmap.lastLevel);
  const finer = floor(bounded);
  const blend = sub(bounded, finer);
  const sharp = sampleBilinear(mipmap.level(finer), wrap, inside);
  return when(greater(blend, 0), sharp, () => {
    const coarser = mipmap.level(min(add(finer, 1), mipmap.lastLevel));
    return mix(sharp, sampleBilinear(coarser, wrap, inside), blend);
  });
}

/** Into 0 to 1. The clamp also catches infinity and NaN, which would otherwise become wild addresses. */
function wrapped(coordinate: Float, wrap: Wrap): Float {
  if (wrap === 'clamp') return clamp(coordinate, 0, 1);
  if (wrap === 'repeat') return clamp(fract(coordinate), 0, 1);
  return clamp(sub(1, abs(sub(mul(fract(mul(coordinate, 0.5)), 2), 1))), 0, 1);
}

function sampleBilinear({ size, texels }: MipLevel, wrap: readonly [Wrap, Wrap], at: Vec2): Vec4 {
  const position = sub(mul(at, size), 0.5);
  const before = each(position, floor);
  const [across, down] = sub(position, before);
  const [columns, rows] = [0, 1].map((axis): Vec2 => {
    const last = sub(size[axis], 1);
    const after = add(before[axis], 1);
    if (wrap[axis] !== 'repeat') return clamp([before[axis], after], 0, last);
    return [where(less(before[axis], 0), last, before[axis]), where(less(before[axis], last), after, 0)];
  });
  const [topLeft, topRight, bottomLeft, bottomRight] = texels(columns, rows);
  return mix(mix(topLeft, topRight, across), mix(bottomLeft, bottomRight, across), down);
}

/** The colour in a texel of WebGPU's `rgb9e5ufloat`: three 9-bit mantissas and an exponent that they share. */
export function unpackSharedExponent(bits: Int): Vec4 {
  // From the format's bias of 15 to a float's of 127, and from whole mantissas to 9-bit fractions.
  const floatBias = 127 - 15 - 9;
  const scale = floatOf(shiftLeft(addInt(andBits(shiftRight(bits, 27), 31), floatBias), 23));
  return [...each([0, 9, 18], (shift) => mul(toFloat(andBits(shiftRight(bits, shift as number), 511)), scale)), 1];
}
