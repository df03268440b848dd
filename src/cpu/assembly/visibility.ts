// Fills a tile's depths, ids and layers from its bins.

import { binOf, skipLink } from './bin';
import { beginFragments, FragmentTarget, flushFragments } from './fragments';
import { BLEND, OPAQUE, Slot, TILE_CELLS, Workspace } from './generated/structs';
import { aimAt, projectPrimitive, setWindow } from './project';
import { beginRaster, Rasteriser } from './raster';
import { clear } from './simd';
import { DepthTarget, SolidTarget } from './targets';
import { cellPixelsShift, job, ownerOf, pass, workspace } from './thread';

/** The current tile's top left pixel. */
export let tileLeft = 0;
export let tileTop = 0;
/** Whether the tile has see-through surfaces, and so `workspace.layers` means something. */
export let hasLayers = false;

/** Returns false, and touches no buffer, where nothing was binned to the tile. */
export function rasteriseTile(tile: i32): bool {
  const side = TILE_CELLS << cellPixelsShift;
  tileLeft = (tile % pass.tileColumns) * side;
  tileTop = (tile / pass.tileColumns) * side;
  workspace.tileX = f32(tileLeft);
  workspace.tileY = f32(tileTop);
  hasLayers = false;
  if (isEmpty(tile)) return false;

  setWindow(tileLeft, tileTop, tileLeft + side, tileTop + side);
  beginRaster();
  clear(workspace.depths, Workspace.depthsBytes);
  if (!pass.shadowMap) clear(workspace.ids, Workspace.idsBytes);
  drawBins(tile, false);
  if (hasLayers) drawBins(tile, true);
  return true;
}

function isEmpty(tile: i32): bool {
  for (let slice: u32 = 0; slice < job.sliceCount; slice++) if (binOf(slice, tile).end) return false;
  return true;
}

/** Draws the surfaces that blend, or all the others. */
function drawBins(tile: i32, blending: bool): void {
  beginFragments(blending);
  for (let slice: u32 = 0; slice < job.sliceCount; slice++) {
    const bin = binOf(slice, tile);
    const end = bin.end;
    for (let cursor = bin.first; cursor !== end; ) {
      const slot = ownerOf(load<u32>(skipLink(cursor)));
      const alpha = slot.draw.alpha;
      const blends = alpha === BLEND && !pass.shadowMap;
      if (blends) hasLayers = true;
      if (blends !== blending) cursor = skipRun(slot, cursor, end);
      else if (alpha !== OPAQUE) cursor = drawRun<FragmentTarget>(slot, cursor, end);
      else if (pass.shadowMap) cursor = drawRun<DepthTarget>(slot, cursor, end);
      else cursor = drawRun<SolidTarget>(slot, cursor, end);
    }
  }
  flushFragments();
}

/** Draws a bin's ids for as long as they belong to one instance, and returns where it stopped. */
function drawRun<Target>(slot: Slot, start: usize, end: usize): usize {
  const rasteriser = changetype<Rasteriser<Target>>(workspace);
  const draw = slot.draw;
  aimAt(slot);
  let cursor = start;
  while (cursor !== end) {
    const at = skipLink(cursor);
    const id = load<u32>(at);
    if (id - slot.firstId >= draw.primitiveCount) break;
    projectPrimitive<Rasteriser<Target>>(rasteriser, draw, id - slot.firstId, id);
    cursor = at + 4;
  }
  return cursor;
}

function skipRun(slot: Slot, start: usize, end: usize): usize {
  let cursor = start;
  while (cursor !== end && load<u32>(skipLink(cursor)) - slot.firstId < slot.draw.primitiveCount) {
    cursor = skipLink(cursor) + 4;
  }
  return cursor;
}
