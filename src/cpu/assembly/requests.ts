// Asks for each triangle that shows in a block to be shaded once in each pixel.
import { BLOCK_PIXELS, LOCATION_SAMPLES_SHIFT, TILE_SHIFT } from './generated/structs';
import { ALL_SAMPLES, locationAt } from './locations';
import { addPacket, beginPackets, packRequests, writeRequest } from './packets';
import { allEqual, intX, wwww, xxxx, yyyy, zzzz } from './simd';
import { antialias, frameState, ownerOf, workspace } from './thread';

/** The block's top left pixel is (left, top) in the tile. */
export function requestBlock(left: i32, top: i32): void {
  beginPackets();
  packRequests(antialias ? requestAntialiased(left, top) : requestPlain(left, top));
}

/** The same for a block that shows one triangle in every sample. */
export function requestWholeBlock(left: i32, top: i32, id: u32): void {
  beginPackets();
  const slot = ownerOf(id);
  const inRow = wholePixels(locationAt(1, 0, 0), locationAt(2, 0, 0));
  for (let y = top; y < top + BLOCK_PIXELS; y++) {
    for (let x = left; x < left + BLOCK_PIXELS; x += 4)
      addPacket(slot, i32x4.splat(id), i32x4.add(inRow, i32x4.splat(locationAt(x, y, 0))));
  }
}

/** The background is shaded only where it is a sky. @inline */
function isShaded(id: u32): bool {
  return (id | changetype<u32>(frameState.sky)) !== 0;
}

/** The locations of four pixels with all their samples: the first, one after each step, and one after both. @inline */
function wholePixels(step: i32, otherStep: i32): v128 {
  return i32x4.add(i32x4.splat(locationAt(0, 0, ALL_SAMPLES)), i32x4(0, step, otherStep, step + otherStep));
}

/** Four pixels that show one triangle are a packet as they are. The others go to the list, whose end is returned. */
function requestAntialiased(left: i32, top: i32): usize {
  const inRow = wholePixels(locationAt(1, 0, 0), locationAt(2, 0, 0));
  let end: usize = 0;
  for (let y = top; y < top + BLOCK_PIXELS; y++) {
    for (let x = left; x < left + BLOCK_PIXELS; x += 4) {
      const cells = workspace.ids + (((y << TILE_SHIFT) + x) << 4);
      const first = v128.load32_splat(cells);
      const leftHalf = v128.or(v128.xor(v128.load(cells), first), v128.xor(v128.load(cells, 16), first));
      const rightHalf = v128.or(v128.xor(v128.load(cells, 32), first), v128.xor(v128.load(cells, 48), first));
      if (v128.any_true(v128.or(leftHalf, rightHalf))) {
        for (let i = 0; i < 4; i++) end = requestPixel(end, v128.load(cells + (i << 4)), locationAt(x + i, y, 0));
      } else if (isShaded(intX(first))) {
        addPacket(ownerOf(intX(first)), first, i32x4.add(inRow, i32x4.splat(locationAt(x, y, 0))));
      }
    }
  }
  return end;
}

/** @inline */
function requestPixel(start: usize, ids: v128, location: i32): usize {
  let end = requestSample(start, ids, xxxx(ids), location, 0b0000);
  end = requestSample(end, ids, yyyy(ids), location, 0b0001);
  end = requestSample(end, ids, zzzz(ids), location, 0b0011);
  return requestSample(end, ids, wwww(ids), location, 0b0111);
}

/** Always writes, and moves on only for a triangle's first sample: a branch here could not be predicted. @inline */
function requestSample(end: usize, ids: v128, own: v128, location: i32, earlierSamples: i32): usize {
  const samples = i32x4.bitmask(i32x4.eq(ids, own));
  writeRequest(end, intX(own), location | (samples << LOCATION_SAMPLES_SHIFT));
  return end + (usize((samples & earlierSamples) === 0) & usize(isShaded(intX(own)))) * 4;
}

function requestPlain(left: i32, top: i32): usize {
  const inCell = wholePixels(locationAt(1, 0, 0), locationAt(0, 1, 0));
  let end: usize = 0;
  for (let y = top; y < top + BLOCK_PIXELS; y += 2) {
    for (let x = left; x < left + BLOCK_PIXELS; x += 2) {
      const cell = workspace.ids + ((((y >> 1) << TILE_SHIFT) + (x >> 1)) << 4);
      const ids = v128.load(cell);
      if (allEqual(ids, xxxx(ids))) {
        if (isShaded(intX(ids)))
          addPacket(ownerOf(intX(ids)), ids, i32x4.add(inCell, i32x4.splat(locationAt(x, y, 0))));
        continue;
      }
      for (let lane = 0; lane < 4; lane++) {
        const id = load<u32>(cell + lane * 4);
        writeRequest(end, id, locationAt(x + (lane & 1), y + (lane >> 1), ALL_SAMPLES));
        end += usize(isShaded(id)) * 4;
      }
    }
  }
  return end;
}
