// Sorts a cell's see-through fragments: the nearest first, then that of the later node, then the later drawn.
import { Fragment, MOST_RANKED } from './generated/structs';
import { ownerOf, workspace } from './thread';

const NONE = changetype<Fragment>(0);

/** What follows the fragments that were last sorted. */
let rest = NONE;

/** The list comes with the latest fragment first. */
export function sortNearToFar(latest: Fragment): Fragment {
  let count = 0;
  for (let fragment = latest; fragment !== NONE; fragment = fragment.next) count++;
  return count > 1 ? mergeSort(latest, count) : latest;
}

/** Sorts the first `count` fragments of a list. Those that tie keep their order. */
function mergeSort(first: Fragment, count: i32): Fragment {
  if (count <= MOST_RANKED) return sortByRank(first, count);
  const left = mergeSort(first, count / 2);
  return merge(left, mergeSort(rest, count - count / 2));
}

/** @inline */
function nodeOf(fragment: Fragment): f32 {
  return abs(ownerOf(fragment.id).instance.signedId);
}

/** Counts, for each fragment, those that come before it. This rank sort does more than a merge, but has no branch to mispredict. */
function sortByRank(first: Fragment, count: i32): Fragment {
  const keys = workspace.sortKeys;
  const nodes = workspace.sortNodes;
  const unsorted = workspace.unsorted;
  const ranks = workspace.ranks;
  const sorted = workspace.sorted;
  let fragment = first;
  for (let i = 0; i < count; i++, fragment = fragment.next) {
    store<f32>(keys + i * 4, fragment.nearest);
    store<f32>(nodes + i * 4, nodeOf(fragment));
    store<Fragment>(unsorted + i * 4, fragment);
  }
  rest = fragment;
  for (let i = 0; i < count; i += 4) v128.store(ranks + i * 4, ranksOfFour(keys, nodes, i, count));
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

/** As integers, floats above 0 keep their order. A comparison that holds gives -1, and so can settle a tie in the next. @inline */
function ranksOfFour(keys: usize, nodes: usize, first: i32, count: i32): v128 {
  const ownKeys = v128.load(keys + first * 4);
  const ownNodes = v128.load(nodes + first * 4);
  let places = i32x4.add(i32x4.splat(first), i32x4(0, 1, 2, 3));
  let ranks = i32x4.splat(0);
  for (let i = 0; i < count; i++, places = i32x4.sub(places, i32x4.splat(1))) {
    const isEarlierInList = i32x4.gt_s(places, i32x4.splat(0));
    const winsTies = i32x4.gt_s(i32x4.sub(v128.load32_splat(nodes + i * 4), isEarlierInList), ownNodes);
    ranks = i32x4.sub(ranks, i32x4.gt_s(i32x4.sub(v128.load32_splat(keys + i * 4), winsTies), ownKeys));
  }
  return ranks;
}

/** @inline */
function staysBefore(a: Fragment, b: Fragment): bool {
  return a.nearest > b.nearest || (a.nearest === b.nearest && nodeOf(a) >= nodeOf(b));
}

function merge(firstLeft: Fragment, firstRight: Fragment): Fragment {
  let left = firstLeft;
  let right = firstRight;
  let head = NONE;
  let tail = NONE;
  while (left !== NONE || right !== NONE) {
    const takesLeft = right === NONE || (left !== NONE && staysBefore(left, right));
    const taken = takesLeft ? left : right;
    if (takesLeft) left = left.next;
    else right = right.next;
    if (tail === NONE) head = taken;
    else tail.next = taken;
    tail = taken;
  }
  return head;
}
