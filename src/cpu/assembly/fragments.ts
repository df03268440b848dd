// Surfaces that cannot go straight into the depth buffer. A cut-out's fragments wait until a kernel has run their
// alpha test. See-through ones are shaded, and kept in a list for each cell.
import { Fragment, LOCATION_FRAGMENT_SHIFT, ShadeRecord, TILE_CELLS, TILE_SHIFT, Workspace } from './generated/structs';
import { ALL_SAMPLES, locationAt, paintSamples } from './locations';
import { beginPackets, packRequests, writeRequest } from './packets';
import { shadePackets } from './shade';
import { clear, greatestLane, splat } from './simd';
import { SolidTarget } from './targets';
import { antialias, frameState, threadIndex, workspace } from './thread';

/** Fragments are shaded this many at a time. Each makes up to four requests. */
const BATCH_BYTES: usize = 256 * Fragment.BYTES;
/** A triangle leaves a fragment in each cell at most. */
const MOST_TRIANGLE_BYTES: usize = TILE_CELLS * TILE_CELLS * Fragment.BYTES;

let poolEnd: usize = 0;
let firstWaiting: usize = 0;
let afterWaiting: usize = 0;
let blending = false;

/** The fragments that follow are cut-outs, or else see-through. */
export function beginFragments(blend: bool): void {
  firstWaiting = afterWaiting = frameState.fragments + threadIndex * frameState.fragmentBytes;
  poolEnd = firstWaiting + frameState.fragmentBytes;
  blending = blend;
  if (blend) clear(workspace.fragmentLists, Workspace.fragmentListsBytes);
}

/** A target for the rasteriser. */
@unmanaged
export class FragmentTarget {
  /** @inline */
  makeRoom(): bool {
    if (afterWaiting - firstWaiting >= BATCH_BYTES) flushFragments();
    const fits = afterWaiting + MOST_TRIANGLE_BYTES <= poolEnd;
    if (!fits) frameState.progress.outOfFragments = 1;
    return fits;
  }

  /** Always writes, and moves on only where a sample shows: a branch here could not be predicted. @inline */
  cover(cell: i32, depths: v128, plane: v128, id: u32): void {
    const inFront = f32x4.gt(depths, v128.load(changetype<usize>(this) + cell, Workspace.depthsOffset));
    const fragment = changetype<Fragment>(afterWaiting);
    fragment.depth = v128.and(depths, inFront);
    fragment.nearest = f32x4.extract_lane(greatestLane(plane), 0);
    fragment.id = id;
    fragment.cell = cell >> 4;
    afterWaiting = changetype<usize>(fragment) + usize(v128.any_true(inFront)) * Fragment.BYTES;
  }
}

export function flushFragments(): void {
  const start = firstWaiting;
  while (firstWaiting < afterWaiting) {
    const end = firstWaiting + min<usize>(afterWaiting - firstWaiting, BATCH_BYTES);
    beginPackets();
    packRequests(antialias ? requestAntialiased(end) : requestPlain(end));
    shadePackets<FragmentDelivery>(!blending);
    for (let at = firstWaiting; at < end; at += Fragment.BYTES) {
      if (blending) link(changetype<Fragment>(at));
      else commit(changetype<Fragment>(at));
    }
    firstWaiting = end;
  }
  if (!blending) firstWaiting = afterWaiting = start;
}

/** Asks for the waiting fragments before `end` to be shaded, and returns the end of the requests. */
function requestAntialiased(end: usize): usize {
  let number = 0;
  for (let at = firstWaiting; at < end; at += Fragment.BYTES, number++) {
    const fragment = changetype<Fragment>(at);
    const location = locationAt(fragment.cell & (TILE_CELLS - 1), fragment.cell >> TILE_SHIFT, ALL_SAMPLES);
    writeRequest(number * 4, fragment.id, location | (number << LOCATION_FRAGMENT_SHIFT));
  }
  return number * 4;
}

function requestPlain(end: usize): usize {
  let requestsEnd: usize = 0;
  for (let at = firstWaiting, number = 0; at < end; at += Fragment.BYTES, number++) {
    const fragment = changetype<Fragment>(at);
    clear(fragment.color, Fragment.colorBytes);
    const left = (fragment.cell & (TILE_CELLS - 1)) * 2;
    const top = (fragment.cell >> TILE_SHIFT) * 2;
    const covered = i32x4.bitmask(coveredBy(fragment));
    for (let lane = 0; lane < 4; lane++) {
      const location = locationAt(left + (lane & 1), top + (lane >> 1), ALL_SAMPLES);
      writeRequest(requestsEnd, fragment.id, location | (number << LOCATION_FRAGMENT_SHIFT));
      requestsEnd += ((covered >> lane) & 1) * 4;
    }
  }
  return requestsEnd;
}

/** @inline */
function coveredBy(fragment: Fragment): v128 {
  return f32x4.gt(fragment.depth, splat(0));
}

/** @inline */
function link(fragment: Fragment): void {
  const head = workspace.fragmentLists + fragment.cell * 4;
  fragment.next = changetype<Fragment>(load<usize>(head));
  store<usize>(head, changetype<usize>(fragment));
}

/** A cut-out's alpha is the number of samples that it is drawn into. @inline */
function commit(fragment: Fragment): void {
  const sampleNumbers = antialias ? f32x4(0, 1, 2, 3) : splat(0);
  const depths = v128.and(fragment.depth, f32x4.gt(v128.load(fragment.color, 48), sampleNumbers));
  changetype<SolidTarget>(workspace).cover(fragment.cell << 4, depths, depths, fragment.id);
}

/** @inline */
function paintWhole(fragment: Fragment, laneColor: usize): void {
  const covered = coveredBy(fragment);
  v128.store(fragment.color, v128.and(v128.load32_splat(laneColor), covered));
  v128.store(fragment.color, v128.and(v128.load32_splat(laneColor, 16), covered), 16);
  v128.store(fragment.color, v128.and(v128.load32_splat(laneColor, 32), covered), 32);
  v128.store(fragment.color, v128.and(v128.load32_splat(laneColor, 48), covered), 48);
}

@unmanaged
class FragmentDelivery {
  take(end: usize, step: u32): void {
    for (let at = workspace.records; at < end; at += step) {
      for (let lane: usize = 0; lane < 16; lane += 4) {
        const location = load<i32>(at + lane, ShadeRecord.locationsOffset);
        const fragment = changetype<Fragment>(firstWaiting + (location >> LOCATION_FRAGMENT_SHIFT) * Fragment.BYTES);
        const laneColor = changetype<ShadeRecord>(at).color + lane;
        if (antialias) paintWhole(fragment, laneColor);
        else paintSamples(fragment.color, laneColor, location);
      }
    }
  }
}
