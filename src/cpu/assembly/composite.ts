// Blends a cell's see-through fragments over what lies behind them, in depth order for each sample.
import { Fragment } from './generated/structs';
import { add, mul, splat, sub } from './simd';
import { NONE, sortFarToNear } from './sort';

/** Up to this many fragments are quicker to compare pair by pair than to sort. */
const FEW = 4;
/** The most fragments of overlapping depths that are ordered sample by sample. More go by their farthest samples. */
const MOST_EXACT = 64;

/** `color` holds the four samples' red, green, blue and alpha, premultiplied. */
export function composite(color: usize, latest: Fragment): void {
  let count = 0;
  for (let fragment = latest; fragment !== NONE; fragment = fragment.next) count++;
  if (count <= FEW) {
    blendOver(color, latest, NONE);
    return;
  }
  for (let first = sortFarToNear(latest, count); first !== NONE; ) {
    const end = endOfOverlap(first);
    blendOver(color, first, end);
    first = end;
  }
}

/** The first fragment of a sorted list that is, like all after it, wholly in front of those before it. @inline */
function endOfOverlap(first: Fragment): Fragment {
  let nearest = first.depth;
  let fragment = first.next;
  for (let count = 1; fragment !== NONE && count < MOST_EXACT; count++, fragment = fragment.next) {
    if (!v128.any_true(f32x4.ge(nearest, splat(fragment.farthest)))) break;
    nearest = f32x4.pmax(nearest, fragment.depth);
  }
  return fragment;
}

/** @inline */
function alphaOf(fragment: Fragment): v128 {
  return v128.load(fragment.color, 48);
}

/** Each fragment shows by as much as those in front of it let through, which needs no sort and no branch. @inline */
function blendOver(color: usize, first: Fragment, end: Fragment): void {
  const one = splat(1);
  let red = splat(0);
  let green = red;
  let blue = red;
  let throughAll = one;
  for (let fragment = first; fragment !== end; fragment = fragment.next) {
    const depth = fragment.depth;
    let through = one;
    // At equal depth, what was drawn later is in front. It comes earlier in the list.
    for (let later = first; later !== fragment; later = later.next) {
      through = mul(through, sub(one, v128.and(alphaOf(later), f32x4.ge(later.depth, depth))));
    }
    for (let earlier = fragment.next; earlier !== end; earlier = earlier.next) {
      through = mul(through, sub(one, v128.and(alphaOf(earlier), f32x4.gt(earlier.depth, depth))));
    }
    red = add(red, mul(v128.load(fragment.color), through));
    green = add(green, mul(v128.load(fragment.color, 16), through));
    blue = add(blue, mul(v128.load(fragment.color, 32), through));
    throughAll = mul(throughAll, sub(one, alphaOf(fragment)));
  }
  v128.store(color, add(red, mul(v128.load(color), throughAll)));
  v128.store(color, add(green, mul(v128.load(color, 16), throughAll)), 16);
  v128.store(color, add(blue, mul(v128.load(color, 32), throughAll)), 32);
  v128.store(color, sub(one, mul(sub(one, v128.load(color, 48)), throughAll)), 48);
}
