// Sorts a list of fragments by their farthest samples. Those that are equally far keep their order.
import { Fragment, MOST_RANKED } from './generated/structs';
import { leastLane, splat } from './simd';
import { workspace } from './thread';

export const NONE = changetype<Fragment>(0);

/** What follows the fragments that were last sorted. */
let rest = NONE;

/** A merge sort of the first `count` fragments of a list. */
export function sortFarToNear(first: Fragment, count: i32): Fragment {
  if (count <= MOST_RANKED) return sortByRank(first, count);
  const left = sortFarToNear(first, count / 2);
  return merge(left, sortFarToNear(rest, count - count / 2));
}

/** Counts, for each fragment, those that come before it. That is more work than merging, but it has no branch to guess. */
function sortByRank(first: Fragment, count: i32): Fragment {
  const keys = workspace.sortKeys;
  const unsorted = workspace.unsorted;
  const ranks = workspace.ranks;
  const sorted = workspace.sorted;
  let fragment = first;
  for (let i = 0; i < count; i++, fragment = fragment.next) {
    fragment.farthest = farthestOf(fragment.depth);
    store<f32>(keys + i * 4, fragment.farthest);
    store<Fragment>(unsorted + i * 4, fragment);
  }
  rest = fragment;
  for (let i = 0; i < count; i += 4) v128.store(ranks + i * 4, ranksOfFour(keys, i, count));
  for (let i = 0; i < count; i++)
    store<Fragment>(sorted + load<i32>(ranks + i * 4) * 4, load<Fragment>(unsorted + i * 4));
  let next = NONE;
  for (let i = count - 1; i >= 0; i--) {
    fragment = load<Fragment>(sorted + i * 4);
    fragment.next = next;
    next = fragment;
  }
  return next;
}

/** @inline */
function farthestOf(depths: v128): f32 {
  return f32x4.extract_lane(leastLane(v128.bitselect(depths, splat(Infinity), f32x4.gt(depths, splat(0)))), 0);
}

/** As integers, floats above 0 keep their order. A comparison that holds gives -1. @inline */
function ranksOfFour(keys: usize, first: i32, count: i32): v128 {
  const own = v128.load(keys + first * 4);
  let places = i32x4.add(i32x4.splat(first), i32x4(0, 1, 2, 3));
  let ranks = i32x4.splat(0);
  for (let i = 0; i < count; i++, places = i32x4.sub(places, i32x4.splat(1))) {
    const comesEarlier = i32x4.gt_s(places, i32x4.splat(0));
    ranks = i32x4.sub(ranks, i32x4.gt_s(i32x4.sub(own, comesEarlier), v128.load32_splat(keys + i * 4)));
  }
  return ranks;
}

function merge(firstLeft: Fragment, firstRight: Fragment): Fragment {
  let left = firstLeft;
  let right = firstRight;
  let head = NONE;
  let tail = NONE;
  while (left !== NONE || right !== NONE) {
    const takesLeft = right === NONE || (left !== NONE && left.farthest <= right.farthest);
    const taken = takesLeft ? left : right;
    if (takesLeft) left = left.next;
    else right = right.next;
    if (tail === NONE) head = taken;
    else tail.next = taken;
    tail = taken;
  }
  return head;
}
