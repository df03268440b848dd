// Surfaces that cannot go straight into the depth buffer. A cut-out's fragments wait until a kernel has said which of
// them are there. See-through ones are shaded, and kept in a list for each cell.
import { Fragment, Shading, SPOT_FRAGMENT_SHIFT, TILE_CELLS, TILE_SHIFT, Workspace } from './generated/structs';
import { beginPackets, packRequests, writeRequest } from './packets';
import { shadePackets } from './shade';
import { clear, splat } from './simd';
import { ALL_SAMPLES, paintSamples, spotAt } from './spots';
import { SolidTarget } from './targets';
import { antialias, job, threadIndex, workspace } from './thread';

/** Fragments wait until there are this many. Each makes up to four requests. */
const MOST_WAITING = 256;

let poolEnd: usize = 0;
let firstWaiting: usize = 0;
let afterWaiting: usize = 0;
let blending = false;

/** The fragments that follow are cut-outs, or else layers to blend. */
export function beginFragments(blend: bool): void {
  firstWaiting = afterWaiting = job.fragments + threadIndex * job.fragmentBytes;
  poolEnd = firstWaiting + job.fragmentBytes;
  blending = blend;
  if (blend) clear(workspace.layers, Workspace.layersBytes);
}

/** A target for the rasteriser. */
@unmanaged
export class FragmentTarget {
  /** @inline */
  cover(cell: i32, depths: v128, id: u32): void {
    const inFront = f32x4.gt(depths, v128.load(changetype<Workspace>(this).depths + cell));
    if (v128.any_true(inFront)) addFragment(cell >> 4, v128.and(depths, inFront), id);
  }
}

function addFragment(cell: i32, depths: v128, id: u32): void {
  if (afterWaiting + Fragment.BYTES > poolEnd) {
    job.progress.outOfFragments = 1;
    return;
  }
  const fragment = changetype<Fragment>(afterWaiting);
  afterWaiting += Fragment.BYTES;
  clear(fragment.color, Fragment.colorBytes);
  fragment.depth = depths;
  fragment.id = id;
  fragment.cell = cell;
  if (afterWaiting - firstWaiting === MOST_WAITING * Fragment.BYTES) flushFragments();
}

export function flushFragments(): void {
  if (afterWaiting === firstWaiting) return;
  beginPackets();
  packRequests(requestWaiting());
  shadePackets<FragmentDelivery>(!blending);
  for (let at = firstWaiting; at < afterWaiting; at += Fragment.BYTES) {
    if (blending) link(changetype<Fragment>(at));
    else commit(changetype<Fragment>(at));
  }
  if (blending) firstWaiting = afterWaiting;
  else afterWaiting = firstWaiting;
}

function requestWaiting(): usize {
  let end: usize = 0;
  for (let at = firstWaiting, number = 0; at < afterWaiting; at += Fragment.BYTES, number++) {
    const fragment = changetype<Fragment>(at);
    const x = fragment.cell & (TILE_CELLS - 1);
    const y = fragment.cell >> TILE_SHIFT;
    const covered = i32x4.bitmask(f32x4.gt(fragment.depth, splat(0)));
    const tag = number << SPOT_FRAGMENT_SHIFT;
    if (antialias) {
      writeRequest(end, fragment.id, spotAt(x, y, covered) | tag);
      end += 4;
      continue;
    }
    for (let lane = 0; lane < 4; lane++) {
      writeRequest(end, fragment.id, spotAt(x * 2 + (lane & 1), y * 2 + (lane >> 1), ALL_SAMPLES) | tag);
      end += ((covered >> lane) & 1) * 4;
    }
  }
  return end;
}

/** @inline */
function link(fragment: Fragment): void {
  const head = workspace.layers + fragment.cell * 4;
  fragment.next = changetype<Fragment>(load<usize>(head));
  store<usize>(head, changetype<usize>(fragment));
}

/** @inline */
function commit(fragment: Fragment): void {
  const there = f32x4.gt(v128.load(fragment.color, 48), splat(0));
  changetype<SolidTarget>(workspace).cover(fragment.cell << 4, v128.and(fragment.depth, there), fragment.id);
}

@unmanaged
class FragmentDelivery {
  take(end: usize, step: u32): void {
    for (let at = workspace.records; at < end; at += step) {
      for (let lane: usize = 0; lane < 16; lane += 4) {
        const spot = load<i32>(at + lane, Shading.spotsOffset);
        const fragment = changetype<Fragment>(firstWaiting + (spot >> SPOT_FRAGMENT_SHIFT) * Fragment.BYTES);
        paintSamples(fragment.color, changetype<Shading>(at).color + lane, spot);
      }
    }
  }
}
