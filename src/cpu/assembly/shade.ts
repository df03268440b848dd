// Runs the generated kernels over packets, draw by draw, with the lights in the outer loop.
//
// A delivery has `take(end, step)`, which takes the colours of the records before `end` where they belong.
import {
  BATCH_PACKETS,
  Draw,
  LightGroup,
  LightRecord,
  Packet,
  Program,
  Setup,
  ShadeRecord,
  Slot,
} from './generated/structs';
import { packetsEnd } from './packets';
import { LIGHTS_PER_MASK, measureBox, touchingBox } from './reach';
import { allEqual } from './simd';
import { callKernel, frameState, sweep, workspace } from './thread';

/** Shades the packets in batches that share a draw. When `covering`, it runs only the alpha test. */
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
      beginRecord(end, packet.slot, packet.ids, packet.locations);
      end += step;
      packet.slot = changetype<Slot>(0);
    }
    runProgram(program, draw, end);
    delivery.take(end, step);
    first = firstLeft;
  }
}

/** @inline */
export function beginRecord(at: usize, slot: Slot, ids: v128, locations: v128): void {
  const record = changetype<ShadeRecord>(at);
  record.ids = ids;
  record.locations = locations;
  record.slot = slot;
}

/** Gives each record a Setup, which it shares with the one before where both show the same triangles. @inline */
function setUp(program: Program, end: usize): void {
  const setupBytes = program.setupBytes;
  const recordBytes = program.recordBytes;
  let setup = workspace.setups - setupBytes;
  let lastIds = i32x4.splat(0);
  for (let at = workspace.records; at < end; at += recordBytes) {
    const record = changetype<ShadeRecord>(at);
    if (!allEqual(record.ids, lastIds)) {
      setup += setupBytes;
      lastIds = record.ids;
      beginRecord(setup, record.slot, lastIds, record.locations);
    }
    record.setup = setup;
  }
  setUpByInstance(program.setUp, setup + setupBytes, setupBytes);
}

/** Sweeps over each run of Setups that belong to one instance. @inline */
function setUpByInstance(kernel: u32, end: usize, step: u32): void {
  for (let start = workspace.setups, next = start; start < end; start = next) {
    const slot = changetype<Setup>(start).slot;
    do next += step;
    while (next < end && changetype<Setup>(next).slot === slot);
    workspace.slot = slot;
    sweep(kernel, start, next, step);
  }
}

/** Runs a program on the records before `end`. */
export function runProgram(program: Program, draw: Draw, end: usize): void {
  workspace.draw = draw;
  if (program.setUp) setUp(program, end);
  sweep(program.start, workspace.records, end, program.recordBytes);
  if (!program.finish) return;
  for (let index = 0; index < frameState.lightGroupCount; index++) {
    const group = changetype<LightGroup>(frameState.lightGroups + index * LightGroup.BYTES);
    const kernel = load<u32>(program.lights + index * 4);
    // A pass may take only the first groups.
    if (!kernel) break;
    if (group.culled) addLightsInReach(kernel, group, end, program.recordBytes);
    else for (let light = 0; light < group.count; light++) callKernel(kernel, group.first + light * LightRecord.BYTES);
  }
  callKernel(program.finish, 0);
}

/** Runs only the lights whose spheres touch the box around the batch's points. */
function addLightsInReach(kernel: u32, group: LightGroup, end: usize, step: u32): void {
  measureBox(end, step);
  for (let first = 0; first < group.count; first += LIGHTS_PER_MASK) {
    const count = min(group.count - first, LIGHTS_PER_MASK);
    for (let touching = touchingBox(first, count); touching; touching &= touching - 1) {
      callKernel(kernel, group.first + (first + i32(ctz(touching))) * LightRecord.BYTES);
    }
  }
}
