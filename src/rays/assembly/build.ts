// Builds a four-wide bounding-volume hierarchy from the top down, by the binned surface area heuristic (Wald 2007).
import { ImageSpan, Workspace } from '../../cpu/assembly/generated/structs';
import { add, dot, mul, splat, sub, yzx } from '../../cpu/assembly/simd';
import {
  BvhBuild,
  BvhItem,
  BvhLeaf,
  BvhNode,
  INSTANCE_TAG,
  ITEM_BIAS,
  LEAF_TAG,
  LEAF_TRIANGLES,
  RayInstance,
} from './generated/structs';

const MOST_BINS = 16;
/** From this depth on, ranges are simply halved, which bounds the stack that traversal needs. */
const DEEPEST_CHOICE = 18;
/** In a draft, a leaf is its first item and its count less one, above its tag. */
const COUNT_SHIFT = 1;
const FIRST_SHIFT = 3;

/** A stretch of items, the box around them, and the box around their doubled centres. */
@unmanaged
class Range {
  min: v128;
  max: v128;
  centerMin: v128;
  centerMax: v128;
  start: usize;
  end: usize;
}
const RANGE_BYTES = 80;

@unmanaged
class Bin {
  min: v128;
  max: v128;
  count: i32;
  costAbove: f32;
}
const BIN_BYTES = 48;

let build = changetype<BvhBuild>(0);
let bins: usize = 0;
let leafSize: u32 = 0;

/** @inline */
function itemAt(address: usize): BvhItem {
  return changetype<BvhItem>(address);
}

/** @inline */
function rangeAt(ranges: usize, index: i32): Range {
  return changetype<Range>(ranges + index * RANGE_BYTES);
}

/** @inline */
function binAt(axis: i32, index: i32): Bin {
  return changetype<Bin>(bins + (axis * MOST_BINS + index) * BIN_BYTES);
}

/** @inline */
function countOf(range: Range): u32 {
  return <u32>(range.end - range.start) / BvhItem.BYTES;
}

/** @inline */
function halfArea(least: v128, most: v128): f32 {
  const size = f32x4.pmax(sub(most, least), splat(0));
  return dot(size, yzx(size));
}

/** A leaf's triangles are tested together, so a range costs as many leaves as it fills. @inline */
function costOf(least: v128, most: v128, count: u32): f32 {
  return halfArea(least, most) * <f32>(leafSize === 1 ? count : (count + LEAF_TRIANGLES - 1) / LEAF_TRIANGLES);
}

/** @inline */
function cornerOf(triangle: u32, corner: i32): v128 {
  const vertex = load<u32>(build.indices + (triangle * 3 + corner) * 4);
  return mul(f32x4.replace_lane(v128.load(build.positions + vertex * 12), 3, 0), splat(build.scale));
}

/** Gives the end of the items. A triangle with a corner that is not finite gets none. */
function boxTriangles(): usize {
  let end = build.items;
  for (let triangle: u32 = 0; triangle < build.count; triangle++) {
    const a = cornerOf(triangle, 0);
    const b = cornerOf(triangle, 1);
    const c = cornerOf(triangle, 2);
    if (!i32x4.all_true(f32x4.lt(f32x4.abs(add(add(a, b), c)), splat(Infinity)))) continue;
    itemAt(end).min = i32x4.replace_lane(f32x4.pmin(f32x4.pmin(a, b), c), 3, triangle + ITEM_BIAS);
    itemAt(end).max = f32x4.pmax(f32x4.pmax(a, b), c);
    end += BvhItem.BYTES;
  }
  return end;
}

function measure(range: Range, start: usize, end: usize): void {
  let least = splat(Infinity);
  let most = splat(-Infinity);
  let centerMin = least;
  let centerMax = most;
  for (let at = start; at < end; at += BvhItem.BYTES) {
    const item = itemAt(at);
    const center = add(item.min, item.max);
    least = f32x4.pmin(least, item.min);
    most = f32x4.pmax(most, item.max);
    centerMin = f32x4.pmin(centerMin, center);
    centerMax = f32x4.pmax(centerMax, center);
  }
  range.min = least;
  range.max = most;
  range.centerMin = centerMin;
  range.centerMax = centerMax;
  range.start = start;
  range.end = end;
}

/** An item's bin along each axis. Adding 2^23 leaves the nearest whole number in the low bits. @inline */
function binsOf(item: BvhItem, origin: v128, scale: v128): v128 {
  const place = mul(sub(add(item.min, item.max), origin), scale);
  return v128.and(add(place, splat(8388608)), i32x4.splat(MOST_BINS - 1));
}

/** @inline */
function addTo(bin: Bin, item: BvhItem): void {
  bin.min = f32x4.pmin(bin.min, item.min);
  bin.max = f32x4.pmax(bin.max, item.max);
  bin.count++;
}

function fillBins(range: Range, count: i32, scale: v128): void {
  for (let axis = 0; axis < 3; axis++) {
    for (let index = 0; index < count; index++) {
      const bin = binAt(axis, index);
      bin.min = splat(Infinity);
      bin.max = splat(-Infinity);
      bin.count = 0;
    }
  }
  for (let at = range.start, end = range.end; at < end; at += BvhItem.BYTES) {
    const indices = binsOf(itemAt(at), range.centerMin, scale);
    addTo(binAt(0, i32x4.extract_lane(indices, 0)), itemAt(at));
    addTo(binAt(1, i32x4.extract_lane(indices, 1)), itemAt(at));
    addTo(binAt(2, i32x4.extract_lane(indices, 2)), itemAt(at));
  }
}

function sumFromAbove(axis: i32, count: i32): void {
  let least = splat(Infinity);
  let most = splat(-Infinity);
  for (let index = count - 1, items = 0; index > 0; index--) {
    const bin = binAt(axis, index);
    least = f32x4.pmin(least, bin.min);
    most = f32x4.pmax(most, bin.max);
    items += bin.count;
    bin.costAbove = items > 0 ? costOf(least, most, items) : Infinity;
  }
}

/** The axis times MOST_BINS, plus the first bin of the upper part; or 0 where no plane parts the items. */
function cheapestPlane(count: i32): i32 {
  let cheapest: f32 = Infinity;
  let plane = 0;
  for (let axis = 0; axis < 3; axis++) {
    sumFromAbove(axis, count);
    let least = splat(Infinity);
    let most = splat(-Infinity);
    for (let index = 1, items = 0; index < count; index++) {
      const below = binAt(axis, index - 1);
      least = f32x4.pmin(least, below.min);
      most = f32x4.pmax(most, below.max);
      items += below.count;
      const cost = costOf(least, most, items) + binAt(axis, index).costAbove;
      if (items === 0 || !(cost < cheapest)) continue;
      cheapest = cost;
      plane = axis * MOST_BINS + index;
    }
  }
  return plane;
}

/** Moves the items below a plane to the front, without a branch, and gives where the rest start. */
function partition(range: Range, plane: i32, scale: v128): usize {
  const first = i32x4.splat(plane % MOST_BINS);
  const axis = plane / MOST_BINS;
  let middle = range.start;
  for (let at = range.start, end = range.end; at < end; at += BvhItem.BYTES) {
    const item = itemAt(at);
    const other = itemAt(middle);
    const isBelow = (i32x4.bitmask(i32x4.lt_s(binsOf(item, range.centerMin, scale), first)) >> axis) & 1;
    const least = item.min;
    const most = item.max;
    item.min = other.min;
    item.max = other.max;
    other.min = least;
    other.max = most;
    middle += isBelow * BvhItem.BYTES;
  }
  return middle;
}

function split(range: Range, upper: Range, depth: i32): void {
  const count = min(<i32>countOf(range), MOST_BINS);
  const extent = f32x4.pmax(sub(range.centerMax, range.centerMin), splat(1e-30));
  const scale = f32x4.div(splat(<f32>(count - 1)), extent);
  let plane = 0;
  if (depth < DEEPEST_CHOICE) {
    fillBins(range, count, scale);
    plane = cheapestPlane(count);
  }
  const middle = plane > 0 ? partition(range, plane, scale) : range.start + (countOf(range) / 2) * BvhItem.BYTES;
  measure(upper, middle, range.end);
  measure(range, range.start, middle);
}

/** Of the ranges that are too long for a leaf, the one with the largest box, or in the depths the longest; or -1. */
function nextToSplit(ranges: usize, count: i32, depth: i32): i32 {
  let chosen = -1;
  let largest: f32 = -1;
  for (let index = 0; index < count; index++) {
    const range = rangeAt(ranges, index);
    const size = depth < DEEPEST_CHOICE ? halfArea(range.min, range.max) : <f32>countOf(range);
    if (countOf(range) <= leafSize || size <= largest) continue;
    largest = size;
    chosen = index;
  }
  return chosen;
}

function writeChild(node: usize, lane: i32, range: Range, child: u32): void {
  for (let axis = 0; axis < 3; axis++) {
    const bounds = changetype<usize>(range) + axis * 4;
    store<f32>(node + axis * 32 + lane * 4, load<f32>(bounds));
    store<f32>(node + axis * 32 + lane * 4, load<f32>(bounds, 16), 16);
  }
  store<u32>(node + lane * 4, child, BvhNode.childrenOffset);
}

/** Makes a node over the first of four ranges, and gives its draft number. Deeper nodes use the ranges after those. */
function draftNode(ranges: usize, depth: i32): u32 {
  const number = build.nodeCount++;
  let count = 1;
  for (let index = nextToSplit(ranges, 1, depth); index >= 0 && count < 4; index = nextToSplit(ranges, count, depth)) {
    split(rangeAt(ranges, index), rangeAt(ranges, count++), depth);
  }
  for (let lane = 0; lane < 4; lane++) {
    const range = rangeAt(ranges, lane);
    if (lane >= count) measure(range, 0, 0);
    writeChild(build.drafts + number * BvhNode.BYTES, lane, range, draftChild(range, ranges + 4 * RANGE_BYTES, depth));
  }
  return number << COUNT_SHIFT;
}

function draftChild(range: Range, deeper: usize, depth: i32): u32 {
  const count = countOf(range);
  if (count === 0) return 0;
  if (count > leafSize) {
    for (let at = 0; at < RANGE_BYTES; at += 16) v128.store(deeper + at, v128.load(changetype<usize>(range) + at));
    return draftNode(deeper, depth + 1);
  }
  build.leafCount++;
  return ((<u32>(range.start - build.items) / BvhItem.BYTES) << FIRST_SHIFT) | ((count - 1) << COUNT_SHIFT) | LEAF_TAG;
}

/** Orders the items, and drafts and counts the nodes. */
export function buildHierarchy(workspace: Workspace, span: ImageSpan): void {
  build = changetype<BvhBuild>(span.arguments);
  bins = workspace.setups;
  leafSize = build.indices ? LEAF_TRIANGLES : 1;
  const end = build.indices ? boxTriangles() : build.items + build.count * BvhItem.BYTES;
  measure(rangeAt(workspace.records, 0), build.items, end);
  draftNode(workspace.records, 0);
}

/** @inline */
function primitiveAt(item: u32): u32 {
  return i32x4.extract_lane(itemAt(build.items + item * BvhItem.BYTES).min, 3) - ITEM_BIAS;
}

function packLeaf(leaf: usize, draft: u32): void {
  const last = (draft >> COUNT_SHIFT) & (LEAF_TRIANGLES - 1);
  for (let lane: u32 = 0; lane < <u32>LEAF_TRIANGLES; lane++) {
    const triangle = primitiveAt((draft >> FIRST_SHIFT) + min(lane, last));
    store<u32>(leaf + lane * 4, triangle, BvhLeaf.trianglesOffset);
    for (let corner = 0; corner < 3; corner++) {
      const position = cornerOf(triangle, corner);
      const at = leaf + corner * BvhLeaf.firstBytes + lane * 4;
      store<f32>(at, f32x4.extract_lane(position, 0));
      store<f32>(at, f32x4.extract_lane(position, 1), 16);
      store<f32>(at, f32x4.extract_lane(position, 2), 32);
    }
  }
}

/** Copies the drafts to their target, with addresses for children. The root comes first. */
export function packHierarchy(_workspace: Workspace, span: ImageSpan): void {
  build = changetype<BvhBuild>(span.arguments);
  const end = build.target + build.nodeCount * BvhNode.BYTES;
  memory.copy(build.target, build.drafts, end - build.target);
  let leaf = end;
  for (let node = build.target; node < end; node += BvhNode.BYTES) {
    for (let at = node + BvhNode.childrenOffset; at < node + BvhNode.BYTES; at += 4) {
      const draft = load<u32>(at);
      if (!(draft & LEAF_TAG)) store<usize>(at, build.target + (draft >> COUNT_SHIFT) * BvhNode.BYTES);
      else if (build.indices) {
        packLeaf(leaf, draft);
        store<usize>(at, leaf + LEAF_TAG);
        leaf += BvhLeaf.BYTES;
      } else store<usize>(at, build.instances + primitiveAt(draft >> FIRST_SHIFT) * RayInstance.BYTES + INSTANCE_TAG);
    }
  }
}
