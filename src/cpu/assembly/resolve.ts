// Shades a block, and averages its samples into `workspace.pixels`.

import {
  BLOCK_PIXELS,
  Fragment,
  LOCATION_SAMPLES_SHIFT,
  LOCATION_Y_SHIFT,
  ShadeRecord,
  TILE_SHIFT,
  Workspace,
} from './generated/structs';
import { ALL_SAMPLES, locationX, locationY, paintSamples } from './locations';
import { shadePackets } from './shade';
import { add, clear, highHalves, lowHalves, mul, splat, zipHigh, zipLow } from './simd';
import { sortNearToFar } from './sort';
import { antialias, callKernel, cellPixelsShift, frameState, sweep, workspace } from './thread';

const PIXEL_BYTES = 16;
const ROW_BYTES = BLOCK_PIXELS * PIXEL_BYTES;
const CELL_COLOR_BYTES = 64;
const IN_BLOCK = BLOCK_PIXELS - 1;

/** Where nothing blends, each fragment is tone-mapped once and counts for the samples that it covers. */
export function resolveOpaque(): void {
  clear(workspace.pixels, Workspace.pixelsBytes);
  shadePackets<PixelDelivery>(false);
}

@unmanaged
class PixelDelivery {
  take(end: usize, step: u32): void {
    if (frameState.toneMap) sweep(frameState.toneMap, workspace.records + ShadeRecord.colorOffset, end, step);
    for (let at = workspace.records; at < end; at += step) {
      const record = changetype<ShadeRecord>(at);
      const locations = record.locations;
      const samples = v128.and(i32x4.shr_u(locations, LOCATION_SAMPLES_SHIFT), i32x4.splat(ALL_SAMPLES));
      const shares = mul(f32x4.convert_i32x4_s(i8x16.popcnt(samples)), splat(0.25));
      const columns = i32x4.shl(v128.and(locations, i32x4.splat(IN_BLOCK)), ctz(PIXEL_BYTES));
      const rows = i32x4.shl(
        v128.and(locations, i32x4.splat(IN_BLOCK << LOCATION_Y_SHIFT)),
        ctz(ROW_BYTES) - LOCATION_Y_SHIFT,
      );
      addToPixels(record.color, shares, v128.or(columns, rows));
    }
  }
}

/** Adds a share of each lane's colour to the pixel at that lane's offset. @inline */
function addToPixels(color: usize, shares: v128, offsets: v128): void {
  const red = mul(v128.load(color), shares);
  const green = mul(v128.load(color, 16), shares);
  const blue = mul(v128.load(color, 32), shares);
  const alpha = mul(v128.load(color, 48), shares);
  const pixels = workspace.pixels;
  addToPixel(pixels + i32x4.extract_lane(offsets, 0), lowHalves(zipLow(red, green), zipLow(blue, alpha)));
  addToPixel(pixels + i32x4.extract_lane(offsets, 1), highHalves(zipLow(red, green), zipLow(blue, alpha)));
  addToPixel(pixels + i32x4.extract_lane(offsets, 2), lowHalves(zipHigh(red, green), zipHigh(blue, alpha)));
  addToPixel(pixels + i32x4.extract_lane(offsets, 3), highHalves(zipHigh(red, green), zipHigh(blue, alpha)));
}

/** @inline */
function addToPixel(pixel: usize, color: v128): void {
  v128.store(pixel, add(v128.load(pixel), color));
}

/** The latest fragment in a cell of the block at (left, top). @inline */
function fragmentsAt(left: i32, top: i32, column: i32, row: i32): usize {
  const cell = (((top >> cellPixelsShift) + row) << TILE_SHIFT) + (left >> cellPixelsShift) + column;
  return load<usize>(workspace.fragmentLists + cell * 4);
}

export function blockHasFragments(left: i32, top: i32): bool {
  const cells = BLOCK_PIXELS >> cellPixelsShift;
  for (let row = 0; row < cells; row++) {
    for (let column = 0; column < cells; column++) if (fragmentsAt(left, top, column, row)) return true;
  }
  return false;
}

/** Under see-through surfaces each sample has its own colour: blend, then tone-map, then average. */
export function resolveBlended(left: i32, top: i32): void {
  const cells = BLOCK_PIXELS >> cellPixelsShift;
  const bytes = cells * cells * CELL_COLOR_BYTES;
  clear(workspace.samples, bytes);
  shadePackets<SampleDelivery>(false);
  for (let row = 0; row < cells; row++) {
    for (let column = 0; column < cells; column++) {
      const latest = fragmentsAt(left, top, column, row);
      if (!latest) continue;
      workspace.nearestFragment = sortNearToFar(changetype<Fragment>(latest));
      callKernel(frameState.composite, cellColor(column, row));
    }
  }
  sweep(frameState.toneMap, workspace.samples, workspace.samples + bytes, CELL_COLOR_BYTES);

  clear(workspace.pixels, Workspace.pixelsBytes);
  const shares = splat(antialias ? 0.25 : 1);
  const inCell = antialias ? i32x4.splat(0) : i32x4(0, PIXEL_BYTES, ROW_BYTES, ROW_BYTES + PIXEL_BYTES);
  for (let row = 0; row < cells; row++) {
    for (let column = 0; column < cells; column++) {
      const corner = (row * ROW_BYTES + column * PIXEL_BYTES) << cellPixelsShift;
      addToPixels(cellColor(column, row), shares, i32x4.add(inCell, i32x4.splat(corner)));
    }
  }
}

/** @inline */
function cellColor(column: i32, row: i32): usize {
  return workspace.samples + (row * (BLOCK_PIXELS >> cellPixelsShift) + column) * CELL_COLOR_BYTES;
}

@unmanaged
class SampleDelivery {
  take(end: usize, step: u32): void {
    for (let at = workspace.records; at < end; at += step) {
      for (let lane: usize = 0; lane < 16; lane += 4) {
        const location = load<i32>(at + lane, ShadeRecord.locationsOffset);
        const color = cellColor(
          (locationX(location) & IN_BLOCK) >> cellPixelsShift,
          (locationY(location) & IN_BLOCK) >> cellPixelsShift,
        );
        paintSamples(color, changetype<ShadeRecord>(at).color + lane, location);
      }
    }
  }
}
