// Blends a cell's see-through fragments over what lies behind them, in depth order for each sample.
import { Fragment } from './generated/structs';
import { add, greatestLane, mul, splat, sub } from './simd';

/** Up to this many fragments are ordered sample by sample. Deeper stacks are first sorted for the cell as a whole. */
const MOST_EXACT = 64;
const NONE = changetype<Fragment>(0);

/** `color` holds the four samples' red, green, blue and alpha, premultiplied. */
export function composite(color: usize, latest: Fragment): void {
  let count = 0;
  for (let fragment = latest; fragment !== NONE; fragment = fragment.next) count++;
  let first = count > MOST_EXACT ? sortFarToNear(latest, count) : latest;
  while (first !== NONE) {
    const end = skip(first, MOST_EXACT);
    blendOver(color, first, end);
    first = end;
  }
}

/** @inline */
function skip(first: Fragment, count: i32): Fragment {
  let fragment = first;
  for (let i = 0; i < count && fragment !== NONE; i++) fragment = fragment.next;
  return fragment;
}

/** @inline */
function alphaOf(fragment: Fragment): v128 {
  return v128.load(fragment.color, 48);
}

/** Each fragment shows by as much as those in front of it let through. That needs no sorting, and no branches. @inline */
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

/** @inline */
function nearestOf(fragment: Fragment): f32 {
  return f32x4.extract_lane(greatestLane(fragment.depth), 0);
}

/** A merge sort of the first `count` fragments of a list. */
function sortFarToNear(first: Fragment, count: i32): Fragment {
  if (count === 1) {
    first.next = NONE;
    return first;
  }
  const middle = skip(first, count / 2);
  let left = sortFarToNear(first, count / 2);
  let right = sortFarToNear(middle, count - count / 2);
  let head = NONE;
  let tail = NONE;
  while (left !== NONE || right !== NONE) {
    const takesLeft = right === NONE || (left !== NONE && nearestOf(left) <= nearestOf(right));
    const taken = takesLeft ? left : right;
    if (takesLeft) left = left.next;
    else right = right.next;
    if (tail === NONE) head = taken;
    else tail.next = taken;
    tail = taken;
  }
  return head;
}
