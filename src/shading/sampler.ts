// Filtering, for what has no hardware for it: the CPU backend, the probe and image kernels.

import {
  abs,
  add,
  clamp,
  each,
  type Float,
  floor,
  fract,
  greater,
  less,
  min,
  mix,
  mul,
  sub,
  type Vec2,
  type Vec4,
  when,
  where,
} from '../language/index.ts';
import type { Wrap } from '../scene/index.ts';
import type { ImageReader } from './filters/kernel.ts';

export interface Mipmap {
  readonly lastLevel: Float;
  level(index: Float): ImageReader;
}

export function sampleTrilinear(mipmap: Mipmap, wrap: readonly [Wrap, Wrap], at: Vec2, level: Float): Vec4 {
  const inside = each(at, (coordinate, axis) => wrapped(coordinate, wrap[axis]));
  if (level === 0) return sampleBilinear(mipmap.level(0), wrap, inside);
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

/** `at` is from 0 to 1, top down. */
export function sampleBilinear({ size, load }: ImageReader, wrap: readonly [Wrap, Wrap], at: Vec2): Vec4 {
  const position = sub(mul(at, size), 0.5);
  const before = each(position, floor);
  const [across, down] = sub(position, before);
  const [columns, rows] = [0, 1].map((axis): Vec2 => {
    const last = sub(size[axis], 1);
    const after = add(before[axis], 1);
    if (wrap[axis] !== 'repeat') return clamp([before[axis], after], 0, last);
    return [where(less(before[axis], 0), last, before[axis]), where(less(before[axis], last), after, 0)];
  });
  const [topLeft, topRight, bottomLeft, bottomRight] = rows.flatMap((row) =>
    columns.map((column) => load([column, row])),
  );
  return mix(mix(topLeft, topRight, across), mix(bottomLeft, bottomRight, across), down);
}
