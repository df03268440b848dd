// A location packs a pixel of a tile and a mask of its samples into one integer.
import { LOCATION_COORDINATE_MASK, LOCATION_SAMPLES_SHIFT, LOCATION_Y_SHIFT } from './generated/structs';
import { antialias } from './thread';

export const ALL_SAMPLES = 0b1111;

/** @inline */
export function locationAt(x: i32, y: i32, samples: i32): i32 {
  return x | (y << LOCATION_Y_SHIFT) | (samples << LOCATION_SAMPLES_SHIFT);
}

/** @inline */
export function locationX(location: i32): i32 {
  return location & LOCATION_COORDINATE_MASK;
}

/** @inline */
export function locationY(location: i32): i32 {
  return (location >> LOCATION_Y_SHIFT) & LOCATION_COORDINATE_MASK;
}

/** The lanes of its cell that a location stands for, as a mask. Without anti-aliasing, a pixel is one lane. @inline */
function locationLanes(location: i32): v128 {
  const samples = (location >> LOCATION_SAMPLES_SHIFT) & ALL_SAMPLES;
  const lanes = antialias ? samples : samples & (1 << ((locationX(location) & 1) + (locationY(location) & 1) * 2));
  const bits = i32x4(1, 2, 4, 8);
  return i32x4.eq(v128.and(i32x4.splat(lanes), bits), bits);
}

/** Copies one lane of a record's colour into the lanes of a cell's colour that the location stands for. @inline */
export function paintSamples(cellColor: usize, laneColor: usize, location: i32): void {
  const lanes = locationLanes(location);
  paintChannel(cellColor, laneColor, lanes);
  paintChannel(cellColor + 16, laneColor + 16, lanes);
  paintChannel(cellColor + 32, laneColor + 32, lanes);
  paintChannel(cellColor + 48, laneColor + 48, lanes);
}

/** @inline */
function paintChannel(samples: usize, value: usize, lanes: v128): void {
  v128.store(samples, v128.bitselect(v128.load32_splat(value), v128.load(samples), lanes));
}
