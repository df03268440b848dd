// A spot names a pixel of a tile and some of its samples, in one integer.
import { SPOT_COORDINATE_MASK, SPOT_SAMPLES_SHIFT, SPOT_Y_SHIFT } from './generated/structs';
import { antialias } from './thread';

export const ALL_SAMPLES = 0b1111;

/** @inline */
export function spotAt(x: i32, y: i32, samples: i32): i32 {
  return x | (y << SPOT_Y_SHIFT) | (samples << SPOT_SAMPLES_SHIFT);
}

/** @inline */
export function spotX(spot: i32): i32 {
  return spot & SPOT_COORDINATE_MASK;
}

/** @inline */
export function spotY(spot: i32): i32 {
  return (spot >> SPOT_Y_SHIFT) & SPOT_COORDINATE_MASK;
}

/** The lanes of its cell that a spot stands for, as a mask. Without anti-aliasing, a pixel is one lane. @inline */
function spotLanes(spot: i32): v128 {
  const samples = (spot >> SPOT_SAMPLES_SHIFT) & ALL_SAMPLES;
  const lanes = antialias ? samples : samples & (1 << ((spotX(spot) & 1) + (spotY(spot) & 1) * 2));
  const bits = i32x4(1, 2, 4, 8);
  return i32x4.eq(v128.and(i32x4.splat(lanes), bits), bits);
}

/** Copies one lane of a record's colour into the lanes of a cell's colour that the spot stands for. @inline */
export function paintSamples(cellColor: usize, laneColor: usize, spot: i32): void {
  const lanes = spotLanes(spot);
  paintChannel(cellColor, laneColor, lanes);
  paintChannel(cellColor + 16, laneColor + 16, lanes);
  paintChannel(cellColor + 32, laneColor + 32, lanes);
  paintChannel(cellColor + 48, laneColor + 48, lanes);
}

/** @inline */
function paintChannel(samples: usize, value: usize, lanes: v128): void {
  v128.store(samples, v128.bitselect(v128.load32_splat(value), v128.load(samples), lanes));
}
