// Finds the samples of a tile that a triangle covers, a cell of four at a time.
//
// A target has `makeRoom()`, which tells whether it can take one more triangle, and
// `cover(cellOffset, depths, plane, id)`. `plane` is the depth at all four samples, and `depths` is 0 at those not covered.

import { edgeAt, edgeGain } from './edges';
import { SUBPIXEL_BITS, TILE_CELLS, TILE_SHIFT } from './generated/structs';
import { add, floatZ, highHalves, intX, intY, lowHalves, mul, splat, xxxx, yyyy, yzx, zipLow, zzzz } from './simd';
import { antialias, cellPixelsShift } from './thread';

/** Samples lie on eighths of a cell, so edge functions step in eighths and drop their lower bits without loss. */
const EIGHTHS_SHIFT = 3;
/** Up to this many subpixels across, a triangle's edge functions fit 32 bits everywhere around it. */
const SMALL_TRIANGLE = 1 << 14;
/** A larger one goes in squares of this many cells each way, inside which an edge that crosses fits 32 bits. */
const SQUARE_CELLS = 8;
const CELL_BYTES = 16;

/** The places of a cell's samples, in eighths. With anti-aliasing they are the standard rotated grid of GPUs. */
let samplesX = splat(0);
let samplesY = splat(0);
let cellShift = 0;

export function beginRaster(): void {
  samplesX = antialias ? i32x4(3, 7, 1, 5) : i32x4(2, 6, 2, 6);
  samplesY = antialias ? i32x4(1, 3, 5, 7) : i32x4(2, 2, 6, 6);
  cellShift = SUBPIXEL_BITS + cellPixelsShift;
}

/** A sink for `projectPrimitives` that hands cells to a target. Both are views of the workspace. */
@unmanaged
export class Rasteriser<Target> {
  /** @inline */
  take(a: v128, b: v128, c: v128, doubleArea: i64, firstCell: v128, lastCell: v128, id: u32): void {
    const target = changetype<Target>(this);
    if (!target.makeRoom()) return;
    // The three edges lie in three lanes: from a to b, from b to c and from c to a.
    const zipped = zipLow(a, b);
    const x = lowHalves(zipped, zipLow(c, a));
    const y = highHalves(zipped, zipLow(c, a));
    const perX = i32x4.sub(y, yzx(y));
    const perY = i32x4.sub(yzx(x), x);
    const longest = i32x4.max_s(i32x4.abs(perX), i32x4.abs(perY));
    if (v128.any_true(i32x4.gt_s(longest, i32x4.splat(SMALL_TRIANGLE)))) {
      this.takeLarge(a, b, c, doubleArea, perX, perY, firstCell, lastCell, id);
      return;
    }
    const corner = i32x4.shl(firstCell, cellShift);
    const offsetX = i32x4.sub(xxxx(corner), x);
    const offsetY = i32x4.sub(yyyy(corner), y);
    const zero = i32x4.splat(0);
    const losesTies = v128.or(i32x4.lt_s(perX, zero), v128.and(i32x4.eq(perX, zero), i32x4.lt_s(perY, zero)));
    const exact = i32x4.add(i32x4.add(i32x4.mul(perX, offsetX), i32x4.mul(perY, offsetY)), losesTies);
    const edges = i32x4.shr_s(exact, cellShift - EIGHTHS_SHIFT);

    // The edge from c to a weighs b, and the edge from a to b weighs c.
    const inverseArea = splat(1 / f32(doubleArea));
    const towardB = mul(splat(floatZ(b) - floatZ(a)), inverseArea);
    const towardC = mul(splat(floatZ(c) - floatZ(a)), inverseArea);
    const depth = add(zzzz(a), weigh(exact, towardB, towardC));
    const eighth = splat(f32(1 << (cellShift - EIGHTHS_SHIFT)));
    const depthPerX = mul(weigh(perX, towardB, towardC), eighth);
    const depthPerY = mul(weigh(perY, towardB, towardC), eighth);
    scan<Target>(target, true, edges, perX, perY, depth, depthPerX, depthPerY, firstCell, lastCell, id);
  }

  takeLarge(
    a: v128,
    b: v128,
    c: v128,
    doubleArea: i64,
    perX: v128,
    perY: v128,
    firstCell: v128,
    lastCell: v128,
    id: u32,
  ): void {
    const towardB = (f64(floatZ(b)) - floatZ(a)) / f64(doubleArea);
    const towardC = (f64(floatZ(c)) - floatZ(a)) / f64(doubleArea);
    const eighth = f64(1 << (cellShift - EIGHTHS_SHIFT));
    const depthPerX = splat(f32((i32x4.extract_lane(perX, 2) * towardB + intX(perX) * towardC) * eighth));
    const depthPerY = splat(f32((i32x4.extract_lane(perY, 2) * towardB + intX(perY) * towardC) * eighth));
    const side = SQUARE_CELLS << cellShift;
    const target = changetype<Target>(this);

    for (let row = intY(firstCell); row <= intY(lastCell); row += SQUARE_CELLS) {
      for (let column = intX(firstCell); column <= intX(lastCell); column += SQUARE_CELLS) {
        const ab = edgeAt(a, b, column << cellShift, row << cellShift);
        const bc = edgeAt(b, c, column << cellShift, row << cellShift);
        const ca = edgeAt(c, a, column << cellShift, row << cellShift);
        const missed = (ab + edgeGain(a, b, side)) | (bc + edgeGain(b, c, side)) | (ca + edgeGain(c, a, side));
        if (missed < 0) continue;

        const edges = i32x4(narrow(ab), narrow(bc), narrow(ca), 0);
        const depth = splat(f32(floatZ(a) + f64(ca) * towardB + f64(ab) * towardC));
        const first = i32x4(column, row, 0, 0);
        const last = i32x4.min_s(i32x4.add(first, i32x4.splat(SQUARE_CELLS - 1)), lastCell);
        const inside = (ab - edgeGain(b, a, side)) | (bc - edgeGain(c, b, side)) | (ca - edgeGain(a, c, side));
        if (inside >= 0) scan<Target>(target, false, edges, perX, perY, depth, depthPerX, depthPerY, first, last, id);
        else scan<Target>(target, true, edges, perX, perY, depth, depthPerX, depthPerY, first, last, id);
      }
    }
  }
}

/** Across a square an edge function changes by under 2^30, so one that starts above that is as good as 2^30. @inline */
function narrow(edge: i64): i32 {
  return i32(min(edge >> (cellShift - EIGHTHS_SHIFT), 1 << 30));
}

/** @inline */
function weigh(edges: v128, towardB: v128, towardC: v128): v128 {
  const floats = f32x4.convert_i32x4_s(edges);
  return add(mul(zzzz(floats), towardB), mul(xxxx(floats), towardC));
}

/** One edge function at a cell's four samples. @inline */
function atSamples(edge: v128, perX: v128, perY: v128): v128 {
  return i32x4.add(edge, i32x4.add(i32x4.mul(perX, samplesX), i32x4.mul(perY, samplesY)));
}

/**
 * Walks a rectangle of cells, which an edge may have `crossed`. The values are those at its top left corner, and the
 * steps are per eighth.
 * @inline
 */
function scan<Target>(
  target: Target,
  crossed: bool,
  edges: v128,
  perX: v128,
  perY: v128,
  depth: v128,
  depthPerX: v128,
  depthPerY: v128,
  first: v128,
  last: v128,
  id: u32,
): void {
  let rowAB = atSamples(xxxx(edges), xxxx(perX), xxxx(perY));
  let rowBC = atSamples(yyyy(edges), yyyy(perX), yyyy(perY));
  let rowCA = atSamples(zzzz(edges), zzzz(perX), zzzz(perY));
  const sampleRise = add(
    mul(depthPerX, f32x4.convert_i32x4_s(samplesX)),
    mul(depthPerY, f32x4.convert_i32x4_s(samplesY)),
  );
  let rowDepths = add(depth, sampleRise);
  const perColumn = i32x4.shl(perX, EIGHTHS_SHIFT);
  const perRow = i32x4.shl(perY, EIGHTHS_SHIFT);
  const depthPerColumn = mul(depthPerX, splat(f32(1 << EIGHTHS_SHIFT)));
  const depthPerRow = mul(depthPerY, splat(f32(1 << EIGHTHS_SHIFT)));

  const rowBytes = (intX(last) - intX(first)) * CELL_BYTES;
  let rowStart = offsetOfCell(first);
  const lastCell = offsetOfCell(last);
  do {
    let ab = rowAB;
    let bc = rowBC;
    let ca = rowCA;
    let depths = rowDepths;
    let cell = rowStart;
    do {
      const outside = i32x4.shr_s(v128.or(v128.or(ab, bc), ca), 31);
      target.cover(cell, crossed ? v128.andnot(depths, outside) : depths, depths, id);
      ab = i32x4.add(ab, xxxx(perColumn));
      bc = i32x4.add(bc, yyyy(perColumn));
      ca = i32x4.add(ca, zzzz(perColumn));
      depths = add(depths, depthPerColumn);
      cell += CELL_BYTES;
    } while (cell <= rowStart + rowBytes);
    rowAB = i32x4.add(rowAB, xxxx(perRow));
    rowBC = i32x4.add(rowBC, yyyy(perRow));
    rowCA = i32x4.add(rowCA, zzzz(perRow));
    rowDepths = add(rowDepths, depthPerRow);
    rowStart += TILE_CELLS * CELL_BYTES;
  } while (rowStart <= lastCell);
}

/** @inline */
function offsetOfCell(cell: v128): i32 {
  return (((intY(cell) & (TILE_CELLS - 1)) << TILE_SHIFT) + (intX(cell) & (TILE_CELLS - 1))) * CELL_BYTES;
}
