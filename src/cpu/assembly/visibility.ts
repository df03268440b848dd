// Fills a tile's visibility buffer, of depths and ids, and its fragment lists from its bins.

import { backdropOf } from './backdrop';
import { binOf, isAtLink, skipLink } from './bin';
import { beginFragments, FragmentTarget, flushFragments } from './fragments';
import { BLEND, OPAQUE, Slot, TILE_CELLS, Workspace } from './generated/structs';
import { aimAt, projectPrimitives, setWindow } from './project';
import { beginRaster, Rasteriser } from './raster';
import { clear } from './simd';
import { DepthTarget, SolidTarget } from './targets';
import { cellPixelsShift, frameState, grid, ownerOf, workspace } from './thread';

/** The current tile's top left pixel. */
export let tileLeft = 0;
export let tileTop = 0;
/** Whether the tile has see-through surfaces, and so `workspace.fragmentLists` means something. */
export let hasFragments = false;
/** The triangle that fills the camera's tile alone, or 0. With one, the buffers mean nothing. */
export let backdrop: u32 = 0;

/** Returns false, and touches no buffer, where nothing was binned to the tile. */
export function rasteriseTile(tile: i32): bool {
  const side = TILE_CELLS << cellPixelsShift;
  tileLeft = (tile % grid.tileColumns) * side;
  tileTop = (tile / grid.tileColumns) * side;
  workspace.tileX = f32(tileLeft);
  workspace.tileY = f32(tileTop);
  hasFragments = false;
  backdrop = 0;
  if (isEmpty(tile)) return false;

  setWindow(tileLeft, tileTop, tileLeft + side, tileTop + side);
  if (!grid.shadowMap) backdrop = backdropOf(tile, tileLeft, tileTop, side);
  if (backdrop) return true;
  beginRaster();
  clear(workspace.depths, Workspace.depthsBytes);
  if (!grid.shadowMap) clear(workspace.ids, Workspace.idsBytes);
  drawBins(tile, false);
  if (hasFragments) drawBins(tile, true);
  return true;
}

function isEmpty(tile: i32): bool {
  for (let slice: u32 = 0; slice < frameState.sliceCount; slice++) if (binOf(slice, tile).end) return false;
  return true;
}

/** Draws the surfaces that blend, or all the others. */
function drawBins(tile: i32, blending: bool): void {
  beginFragments(blending);
  let aimed = changetype<Slot>(0);
  for (let slice: u32 = 0; slice < frameState.sliceCount; slice++) {
    const bin = binOf(slice, tile);
    for (let cursor = bin.first; cursor !== bin.end; ) {
      const run = skipLink(cursor);
      const slot = ownerOf(load<u32>(run));
      cursor = endOfRun(slot, run, bin.end);
      const blends = slot.draw.alpha === BLEND && !grid.shadowMap;
      if (blends) hasFragments = true;
      if (blends !== blending) continue;
      if (slot !== aimed) aimAt(slot);
      aimed = slot;
      if (slot.draw.alpha !== OPAQUE) drawRun<FragmentTarget>(slot, run, cursor);
      else if (grid.shadowMap) drawRun<DepthTarget>(slot, run, cursor);
      else drawRun<SolidTarget>(slot, run, cursor);
    }
  }
  flushFragments();
}

/** A run is the ids of one instance in one chunk. @inline */
function endOfRun(slot: Slot, start: usize, binEnd: usize): usize {
  let cursor = start + 4;
  while (cursor !== binEnd && !isAtLink(cursor) && load<u32>(cursor) - slot.firstId < slot.draw.primitiveCount)
    cursor += 4;
  return cursor;
}

function drawRun<Target>(slot: Slot, ids: usize, idsEnd: usize): void {
  projectPrimitives<Rasteriser<Target>>(changetype<Rasteriser<Target>>(workspace), slot, ids, idsEnd);
}
