// Sorts primitives' ids into the bins of the tiles that they touch. Each slice of ids has bins of its own, so reading
// the slices in turn gives the order of drawing, whichever thread filled them.

import { isClusterHidden } from './clusters';
import { missesSquare } from './edges';
import {
  Bin,
  CHUNK_BYTES,
  ID_GROUP_SHIFT,
  PAGE_BYTES,
  Progress,
  Slot,
  STAGED_TRIANGLES,
  SUBPIXEL_BITS,
  TILE_SHIFT,
} from './generated/structs';
import { aimAt, aimAtClusters, isOutOfView, projectPrimitives, setWindow } from './project';
import { allEqual, intX, intY, lowHalves } from './simd';
import { cellPixelsShift, frameState, grid, ownerOf, useGrid, workspace } from './thread';

const LINK_OFFSET: usize = CHUNK_BYTES - 4;

let nextChunk: usize = 0;
let pageEnd: usize = 0;

export function binOf(slice: u32, tile: i32): Bin {
  return changetype<Bin>(grid.bins + (slice * grid.tileCount + tile) * Bin.BYTES);
}

/** Whether a cursor into a bin has come to the end of a chunk's ids. @inline */
export function isAtLink(cursor: usize): bool {
  return cursor % CHUNK_BYTES === LINK_OFFSET;
}

/** Steps over the link, where a cursor into a bin has come to one. @inline */
export function skipLink(cursor: usize): usize {
  return isAtLink(cursor) ? load<usize>(cursor) : cursor;
}

export function binSlice(item: u32): void {
  useGrid(item / frameState.sliceCount);
  setWindow(0, 0, i32.MAX_VALUE, i32.MAX_VALUE);
  const slice = item % frameState.sliceCount;
  const bins = changetype<SliceBins>(binOf(slice, 0));
  memory.fill(changetype<usize>(bins), 0, grid.tileCount * Bin.BYTES);
  nextChunk = pageEnd = 0;

  const end = sliceStart(slice + 1);
  for (let id = sliceStart(slice); id < end; ) {
    const slot = ownerOf(id);
    const afterSlot = slot.firstId + slot.draw.primitiveCount;
    binInstance(bins, slot, id, min(afterSlot, end));
    id = (((afterSlot - 1) >> ID_GROUP_SHIFT) + 1) << ID_GROUP_SHIFT;
  }
}

/** The first group of ids is the background's. */
function sliceStart(slice: u32): u32 {
  const groups = u64((frameState.idCount >> ID_GROUP_SHIFT) - 1);
  return (1 + u32((groups * slice) / frameState.sliceCount)) << ID_GROUP_SHIFT;
}

function binInstance(bins: SliceBins, slot: Slot, start: u32, end: u32): void {
  const draw = slot.draw;
  if (!draw.isTaken) return;
  aimAt(slot);
  if (draw.corners === 3 && isOutOfView(draw.boundsMin, draw.boundsMax)) return;
  if (draw.clusters) aimAtClusters();
  for (let id = start; id < end && !frameState.progress.outOfChunks; id += STAGED_TRIANGLES) {
    if (!draw.clusters || !isClusterHidden(draw, id - slot.firstId)) binRun(bins, slot, id, end);
  }
}

/** A function of its own, because V8 optimises one between calls and never during one. */
function binRun(bins: SliceBins, slot: Slot, first: u32, end: u32): void {
  const ids = workspace.requestIds;
  for (let i = 0; i < STAGED_TRIANGLES; i += 4)
    v128.store(ids + i * 4, i32x4.add(i32x4.splat(first + i), i32x4(0, 1, 2, 3)));
  projectPrimitives<SliceBins>(bins, slot, ids, ids + min<u32>(end - first, STAGED_TRIANGLES) * 4);
}

@unmanaged
class SliceBins {
  /** @inline */
  take(a: v128, b: v128, c: v128, _doubleArea: i64, firstCell: v128, lastCell: v128, id: u32): void {
    const first = i32x4.shr_s(lowHalves(firstCell, firstCell), TILE_SHIFT);
    const last = i32x4.shr_s(lowHalves(lastCell, lastCell), TILE_SHIFT);
    if (allEqual(first, last)) this.push(intX(first), intY(first), id);
    else this.spread(a, b, c, first, last, id);
  }

  spread(a: v128, b: v128, c: v128, first: v128, last: v128, id: u32): void {
    const tileShift = TILE_SHIFT + cellPixelsShift + SUBPIXEL_BITS;
    const straight = intX(first) === intX(last) || intY(first) === intY(last);
    for (let row = intY(first); row <= intY(last); row++) {
      for (let column = intX(first); column <= intX(last); column++) {
        const missed = !straight && missesSquare(a, b, c, column << tileShift, row << tileShift, 1 << tileShift);
        if (!missed) this.push(column, row, id);
      }
    }
  }

  /** @inline */
  push(column: i32, row: i32, id: u32): void {
    const bin = changetype<Bin>(changetype<usize>(this) + (row * grid.tileColumns + column) * Bin.BYTES);
    let end = bin.end;
    // A clipped primitive comes as several triangles, and is listed once.
    if (end !== 0 && load<u32>(end - 4) === id) return;
    if (end === 0 || isAtLink(end)) end = extend(bin);
    store<u32>(end, id);
    bin.end = end + 4;
  }
}

/** Adds a chunk to a bin. When the pool runs out, the host is told, and bins again with a larger one. */
function extend(bin: Bin): usize {
  if (nextChunk === pageEnd) {
    const used: u32 = atomic.add<u32>(changetype<usize>(frameState.progress) + Progress.poolUsedOffset, PAGE_BYTES);
    const fits = used < frameState.poolBytes;
    if (!fits) frameState.progress.outOfChunks = 1;
    nextChunk = frameState.pool + (fits ? used : 0);
    pageEnd = nextChunk + PAGE_BYTES;
  }
  const chunk = nextChunk;
  nextChunk += CHUNK_BYTES;
  if (bin.end === 0) bin.first = chunk;
  else store<usize>(bin.end, chunk);
  return chunk;
}
