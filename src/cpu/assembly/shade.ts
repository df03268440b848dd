// Runs the traced kernels over packets, draw by draw, with the lights in the outer loop.
//
// A delivery has `take(end, step)`, which takes the colours of the records before `end` where they belong.
import {
  BATCH_PACKETS,
  Draw,
  LightGroup,
  LightRecord,
  LightSpheres,
  Packet,
  Program,
  Shading,
  Slot,
} from './generated/structs';
import { packetsEnd } from './packets';
import { add, allEqual, greatestLane, leastLane, mul, splat, sub } from './simd';
import { job, sweep, sweepAgain, workspace } from './thread';

/** Shades the packets in batches that share a draw. When `covering`, it only finds out which are there. */
export function shadePackets<Delivery>(covering: bool): void {
  const delivery = changetype<Delivery>(workspace);
  let first = workspace.packets;
  while (first < packetsEnd) {
    const draw = changetype<Packet>(first).slot.draw;
    const program = covering ? draw.coverProgram : draw.pixelProgram;
    const step = program.recordBytes;
    const full = workspace.records + BATCH_PACKETS * step;
    let end = workspace.records;
    let firstLeft = packetsEnd;
    for (let at = first; at < packetsEnd; at += Packet.BYTES) {
      const packet = changetype<Packet>(at);
      if (!changetype<usize>(packet.slot)) continue;
      if (packet.slot.draw !== draw) {
        firstLeft = min(firstLeft, at);
        continue;
      }
      if (end === full) {
        runProgram(program, draw, end);
        delivery.take(end, step);
        end = workspace.records;
      }
      beginRecord(end, packet.slot, packet.ids, packet.spots);
      end += step;
      packet.slot = changetype<Slot>(0);
    }
    runProgram(program, draw, end);
    delivery.take(end, step);
    first = firstLeft;
  }
}

/** @inline */
export function beginRecord(at: usize, slot: Slot, ids: v128, spots: v128): void {
  const record = changetype<Shading>(at);
  record.ids = ids;
  record.spots = spots;
  record.slot = slot;
}

/** Gives each record a Setup, which it shares with the one before where both show the same triangles. @inline */
function setUp(program: Program, end: usize): void {
  const setupBytes = program.setupBytes;
  const recordBytes = program.recordBytes;
  let setup = workspace.setups - setupBytes;
  let lastIds = i32x4.splat(0);
  for (let at = workspace.records; at < end; at += recordBytes) {
    const record = changetype<Shading>(at);
    if (!allEqual(record.ids, lastIds)) {
      setup += setupBytes;
      lastIds = record.ids;
      beginRecord(setup, record.slot, lastIds, record.spots);
    }
    record.setup = setup;
  }
  sweep(program.setUp, workspace.setups, setup + setupBytes, setupBytes);
}

/** Runs a program on the records before `end`. */
export function runProgram(program: Program, draw: Draw, end: usize): void {
  workspace.draw = draw;
  if (program.setUp) setUp(program, end);
  sweep(program.start, workspace.records, end, program.recordBytes);
  if (!program.finish) return;
  for (let index = 0; index < job.lightGroupCount; index++) {
    const group = changetype<LightGroup>(job.lightGroups + index * LightGroup.BYTES);
    const kernel = load<u32>(program.lights + index * 4);
    if (group.culled) addLightsInReach(kernel, group, end, program.recordBytes);
    else for (let light = 0; light < group.count; light++) sweepAgain(kernel, group.first + light * LightRecord.BYTES);
  }
  sweepAgain(program.finish, 0);
}

/** Runs only the lights whose spheres touch the box around the batch's points. */
function addLightsInReach(kernel: u32, group: LightGroup, end: usize, step: u32): void {
  const points = changetype<Shading>(workspace.records).position;
  const bytes = end - workspace.records;
  const leastX = least(points, bytes, step);
  const leastY = least(points + 16, bytes, step);
  const leastZ = least(points + 32, bytes, step);
  const greatestX = greatest(points, bytes, step);
  const greatestY = greatest(points + 16, bytes, step);
  const greatestZ = greatest(points + 32, bytes, step);
  for (let four = 0; four * 4 < group.count; four++) {
    const spheres = changetype<LightSpheres>(job.spheres + four * LightSpheres.BYTES);
    const acrossAndUp = add(gapSquared(spheres.x, leastX, greatestX), gapSquared(spheres.y, leastY, greatestY));
    const distanceSquared = add(acrossAndUp, gapSquared(spheres.z, leastZ, greatestZ));
    const inReach = i32x4.bitmask(f32x4.lt(distanceSquared, spheres.rangeSquared));
    for (let touching = inReach; touching; touching &= touching - 1) {
      sweepAgain(kernel, group.first + (four * 4 + ctz(touching)) * LightRecord.BYTES);
    }
  }
}

/** @inline */
function least(values: usize, bytes: usize, step: u32): v128 {
  let found = splat(Infinity);
  for (let at = values; at < values + bytes; at += step) found = f32x4.pmin(found, v128.load(at));
  return leastLane(found);
}

/** @inline */
function greatest(values: usize, bytes: usize, step: u32): v128 {
  let found = splat(-Infinity);
  for (let at = values; at < values + bytes; at += step) found = f32x4.pmax(found, v128.load(at));
  return greatestLane(found);
}

/** @inline */
function gapSquared(center: v128, low: v128, high: v128): v128 {
  const gap = sub(center, f32x4.pmin(f32x4.pmax(center, low), high));
  return mul(gap, gap);
}
