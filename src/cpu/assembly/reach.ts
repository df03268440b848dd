// Light culling: finds the lights whose spheres touch the box around a batch's points.
import { LightSpheres, ShadeRecord } from './generated/structs';
import { add, greatestLane, leastLane, mul, splat, sub } from './simd';
import { frameState, workspace } from './thread';

export const LIGHTS_PER_MASK = 64;

// The box, with each value in all lanes.
let leastX = splat(0);
let leastY = splat(0);
let leastZ = splat(0);
let greatestX = splat(0);
let greatestY = splat(0);
let greatestZ = splat(0);

/** Puts the box around the points of the records before `end`. */
export function measureBox(end: usize, step: u32): void {
  let lowX = splat(Infinity);
  let lowY = lowX;
  let lowZ = lowX;
  let highX = splat(-Infinity);
  let highY = highX;
  let highZ = highX;
  for (let at = workspace.records; at < end; at += step) {
    const x = v128.load(at, ShadeRecord.positionOffset);
    const y = v128.load(at, ShadeRecord.positionOffset + 16);
    const z = v128.load(at, ShadeRecord.positionOffset + 32);
    lowX = f32x4.pmin(lowX, x);
    lowY = f32x4.pmin(lowY, y);
    lowZ = f32x4.pmin(lowZ, z);
    highX = f32x4.pmax(highX, x);
    highY = f32x4.pmax(highY, y);
    highZ = f32x4.pmax(highZ, z);
  }
  leastX = leastLane(lowX);
  leastY = leastLane(lowY);
  leastZ = leastLane(lowZ);
  greatestX = greatestLane(highX);
  greatestY = greatestLane(highY);
  greatestZ = greatestLane(highZ);
}

/** A bit for each of `count` lights from `first` on, which is set where it touches the box. */
export function touchingBox(first: i32, count: i32): u64 {
  const lowX = leastX;
  const lowY = leastY;
  const lowZ = leastZ;
  const highX = greatestX;
  const highY = greatestY;
  const highZ = greatestZ;
  let at = frameState.spheres + (first / 4) * LightSpheres.BYTES;
  let touching: u64 = 0;
  let light = 0;
  do {
    const spheres = changetype<LightSpheres>(at);
    const acrossAndUp = add(gapSquared(spheres.x, lowX, highX), gapSquared(spheres.y, lowY, highY));
    const distanceSquared = add(acrossAndUp, gapSquared(spheres.z, lowZ, highZ));
    touching |= u64(i32x4.bitmask(f32x4.lt(distanceSquared, spheres.rangeSquared))) << light;
    at += LightSpheres.BYTES;
    light += 4;
  } while (light < count);
  return touching;
}

/** @inline */
function gapSquared(center: v128, low: v128, high: v128): v128 {
  const gap = sub(center, f32x4.pmin(f32x4.pmax(center, low), high));
  return mul(gap, gap);
}
