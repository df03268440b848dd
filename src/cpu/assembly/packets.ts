// Gathers requests, each for one triangle at one pixel, into packets of four that belong to one instance.
import { LOCATION_SAMPLES_SHIFT, Packet, Slot, Workspace } from './generated/structs';
import { clear, intX } from './simd';
import { ownerOf, workspace } from './thread';

const OPEN_PACKETS = Workspace.openPacketsBytes / 4;
const SAMPLE_BITS = 0b1111 << LOCATION_SAMPLES_SHIFT;

/** After the last packet. */
export let packetsEnd: usize = 0;

export function beginPackets(): void {
  packetsEnd = workspace.packets;
}

/** @inline */
export function addPacket(slot: Slot, ids: v128, locations: v128): Packet {
  const packet = changetype<Packet>(packetsEnd);
  packetsEnd += Packet.BYTES;
  packet.ids = ids;
  packet.locations = locations;
  packet.slot = slot;
  return packet;
}

/** Writes a request at an offset into the workspace's two lists of them. @inline */
export function writeRequest(offset: usize, id: u32, location: i32): void {
  store<u32>(workspace.requestIds + offset, id);
  store<i32>(workspace.requestLocations + offset, location);
}

/** Packs the requests below an offset. */
export function packRequests(end: usize): void {
  if (end === 0) return;
  clear(workspace.openPackets, Workspace.openPacketsBytes);
  for (let offset: usize = 0; offset < end; offset += 16) {
    const ids = v128.load(workspace.requestIds + offset);
    const slot = ownerOf(intX(ids));
    const inSlot = i32x4.lt_u(i32x4.sub(ids, i32x4.splat(slot.firstId)), i32x4.splat(slot.draw.primitiveCount));
    if (offset + 16 <= end && i32x4.all_true(inSlot))
      addPacket(slot, ids, v128.load(workspace.requestLocations + offset));
    else for (let single = offset; single < min(offset + 16, end); single += 4) packSingle(single);
  }
}

/** @inline */
function packSingle(offset: usize): void {
  const id = load<u32>(workspace.requestIds + offset);
  const location = load<i32>(workspace.requestLocations + offset);
  const slot = ownerOf(id);
  const entry = workspace.openPackets + ((changetype<usize>(slot) / Slot.BYTES) % OPEN_PACKETS) * 4;
  let packet = changetype<Packet>(load<usize>(entry));
  if (!changetype<usize>(packet) || packet.slot !== slot || packet.filled === 4) {
    // Lanes that stay empty shade the first one's point again, and cover no sample.
    packet = addPacket(slot, i32x4.splat(id), i32x4.splat(location & ~SAMPLE_BITS));
    packet.filled = 0;
    store<usize>(entry, changetype<usize>(packet));
  }
  const lane = changetype<usize>(packet) + packet.filled * 4;
  store<u32>(lane, id, Packet.idsOffset);
  store<i32>(lane, location, Packet.locationsOffset);
  packet.filled++;
}
