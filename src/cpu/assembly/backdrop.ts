// Tiles that lie wholly inside one opaque triangle, as much of a floor or a wall does. They need no rasterising.
import { binOf } from './bin';
import { coversSquare } from './edges';
import { OPAQUE, SUBPIXEL_BITS } from './generated/structs';
import { aimAt, projectPrimitives } from './project';
import { floatZ } from './simd';
import { frameState, ownerOf, workspace } from './thread';

// The tile, in subpixels.
let left = 0;
let top = 0;
let side = 0;
let found: u32 = 0;

/** The id of the one triangle that fills a tile, or 0. The tile's place and side are in pixels. */
export function backdropOf(tile: i32, tileLeft: i32, tileTop: i32, tileSide: i32): u32 {
  const entry = soleEntry(tile);
  if (!entry) return 0;
  const slot = ownerOf(load<u32>(entry));
  if (slot.draw.alpha !== OPAQUE) return 0;
  left = tileLeft << SUBPIXEL_BITS;
  top = tileTop << SUBPIXEL_BITS;
  side = tileSide << SUBPIXEL_BITS;
  found = 0;
  aimAt(slot);
  projectPrimitives<CoverTest>(changetype<CoverTest>(workspace), slot, entry, entry + 4);
  return found;
}

/** Where a tile's id is stored if it has just one, and otherwise 0. */
function soleEntry(tile: i32): usize {
  let entry: usize = 0;
  for (let slice: u32 = 0; slice < frameState.sliceCount; slice++) {
    const bin = binOf(slice, tile);
    if (!bin.end) continue;
    if (entry || bin.end !== bin.first + 4) return 0;
    entry = bin.first;
  }
  return entry;
}

/** A sink for `projectPrimitives`. A depth of 0 or less is beyond the far plane. */
@unmanaged
class CoverTest {
  take(a: v128, b: v128, c: v128, _doubleArea: i64, _firstCell: v128, _lastCell: v128, id: u32): void {
    const inView = min(min(floatZ(a), floatZ(b)), floatZ(c)) > 0;
    if (inView && coversSquare(a, b, c, left, top, side)) found = id;
  }
}
