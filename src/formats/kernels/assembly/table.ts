// A hash table of triples of 32-bit words, which finds the points that are the same. It takes them in batches: staging
// a triple starts to fetch its slot, and those fetches overlap, where look-ups would wait for one another.
import { STL_COLOR_OFFSET, STL_CORNERS_OFFSET, STL_RECORD_BYTES } from '../layouts';
import { none, nth, Span, structs } from './memory';

@unmanaged
class Triple {
  /** The first two words. */
  pair: u64 = 0;
  third: u32 = 0;
}

@unmanaged
class Key extends Triple {
  hash: u32 = 0;
}

// Odd multipliers that spread each word over the top bits of the hash.
const SPREAD_PAIR: u64 = 0x9e3779b97f4a7c15;
const SPREAD_THIRD: u64 = 0xd6e8feb86659fd93;
const BATCH_TRIANGLES: u32 = 64;
const BATCH: u32 = 3 * BATCH_TRIANGLES;
const EMPTY = u32.MAX_VALUE;

const batch = changetype<Key>(memory.data(BATCH * offsetof<Key>()));
let triples = none<Triple>();
let count: u32 = 0;
let capacity: u32 = 0;
/** Open addressing, at most half full. A slot holds the place of a triple, and in the bits above that some of its hash. */
let slots = none<Span<u32>>();
let slotBits: u32 = 0;
/** Exported only so that the loads which fill it are not optimised away. */
export let prefetched: u32 = 0;

function makeSlots(entries: u32): void {
  slotBits = 33 - clz(max(entries, BATCH) - 1);
  capacity = 1 << (slotBits - 1);
  slots = Span.filled<u32>(capacity * 2, 0xff);
}

/** @inline */
function stage(index: u32, pair: u64, third: u32): void {
  const key = nth(batch, index);
  const hash = u32((SPREAD_PAIR * pair + SPREAD_THIRD * third) >> 32);
  key.pair = pair;
  key.third = third;
  key.hash = hash;
  prefetched |= slots[hash >> (32 - slotBits)];
}

/** Adding 0 turns -0 into 0, and changes nothing else. @inline */
function stagePoint(index: u32, x: f32, y: f32, z: f32): void {
  const pair = u64(reinterpret<u32>(x + 0)) | (u64(reinterpret<u32>(y + 0)) << 32);
  stage(index, pair, reinterpret<u32>(z + 0));
}

/** The place of an equal triple. Where there is none, `place` is noted for this one and returned. @inline */
function findOrNote(key: Key, place: u32): u32 {
  const placeBits = capacity * 2 - 1;
  // Comparing the hash's bits first spares a cache miss for each colliding triple.
  const tag = key.hash << slotBits;
  let slot = key.hash >> (32 - slotBits);
  for (let held = slots[slot]; held !== EMPTY; held = slots[slot]) {
    const found = held ^ tag;
    const other = nth(triples, found);
    if (found <= placeBits && other.pair === key.pair && other.third === key.third) return found;
    slot = (slot + 1) & placeBits;
  }
  slots[slot] = tag | place;
  return place;
}

/** @inline */
function keep(key: Key, place: u32): void {
  nth(triples, place).pair = key.pair;
  nth(triples, place).third = key.third;
}

/** Numbers the staged triples, from `numbers[start]` on. Distinct ones count up in the order of their first appearance. */
function numberBatch(length: u32, numbers: Span<u32>, start: u32): void {
  for (let i: u32 = 0; i < length; i++) {
    const number = findOrNote(nth(batch, i), count);
    if (number === count) keep(nth(batch, i), count++);
    numbers[start + i] = number;
  }
  if (count + BATCH > capacity) grow();
}

function grow(): void {
  const old = triples;
  makeSlots(capacity * 2);
  triples = structs<Triple>(capacity);
  for (let place: u32 = 0; place < count; place++) {
    stage(0, nth(old, place).pair, nth(old, place).third);
    keep(batch, findOrNote(batch, place));
  }
}

export function beginTable(expected: u32): void {
  makeSlots(expected + BATCH);
  triples = structs<Triple>(capacity);
  count = 0;
}

export function tableCount(): u32 {
  return count;
}

export function tableTriples(): Triple {
  return triples;
}

/** Overwrites the start of `words` with the number of each triple in it. */
export function numberTriples(words: Span<u32>, total: u32): void {
  for (let from: u32 = 0; from < total; from += BATCH) {
    const length = min(BATCH, total - from);
    const given = nth(changetype<Triple>(words), from);
    for (let i: u32 = 0; i < length; i++) stage(i, nth(given, i).pair, nth(given, i).third);
    numberBatch(length, words, from);
  }
}

/** Numbers the corners of binary STL records by their places. Returns whether any record has a colour. */
export function weldRecords(records: usize, triangles: u32, indices: Span<u32>, colors: Span<u16>): bool {
  let allColors: u32 = 0;
  for (let from: u32 = 0; from < triangles; from += BATCH_TRIANGLES) {
    const length = min(BATCH_TRIANGLES, triangles - from);
    allColors |= stageRecords(records, from, length, colors);
    numberBatch(length * 3, indices, from * 3);
  }
  return allColors !== 0;
}

/** Also copies out their colours, and returns all the bits of those. */
function stageRecords(records: usize, from: u32, length: u32, colors: Span<u16>): u32 {
  let allColors: u32 = 0;
  for (let i: u32 = 0; i < length; i++) {
    const record = records + (from + i) * STL_RECORD_BYTES;
    const corners = changetype<Span<f32>>(record + STL_CORNERS_OFFSET);
    stagePoint(i * 3, corners[0], corners[1], corners[2]);
    stagePoint(i * 3 + 1, corners[3], corners[4], corners[5]);
    stagePoint(i * 3 + 2, corners[6], corners[7], corners[8]);
    const color = load<u16>(record + STL_COLOR_OFFSET);
    colors[from + i] = color;
    allColors |= color;
  }
  return allColors;
}

/** Numbers points by their places, once an origin has been taken from them. */
export function weldPoints(points: Span<f64>, total: u32, x: f64, y: f64, z: f64, indices: Span<u32>): void {
  for (let from: u32 = 0; from < total; from += BATCH) {
    const length = min(BATCH, total - from);
    for (let i: u32 = 0, at = from * 3; i < length; i++, at += 3) {
      stagePoint(i, f32(points[at] - x), f32(points[at + 1] - y), f32(points[at + 2] - z));
    }
    numberBatch(length, indices, from);
  }
}

/** Makes a table over positions that are already there, for `findFirstAtPlace`. */
export function beginPlaces(positions: Span<f32>, vertexCount: u32): void {
  makeSlots(vertexCount);
  triples = changetype<Triple>(positions);
}

/** Notes, for each of some vertices, the first so far that is where it is. */
export function findFirstAtPlace(from: u32, to: u32, firsts: Span<u32>): void {
  for (let start = from; start < to; start += BATCH) placeBatch(start, min(BATCH, to - start), firsts);
}

function placeBatch(from: u32, length: u32, firsts: Span<u32>): void {
  for (let i: u32 = 0; i < length; i++) {
    const point = changetype<Span<f32>>(nth(triples, from + i));
    stagePoint(i, point[0], point[1], point[2]);
  }
  for (let i: u32 = 0; i < length; i++) {
    keep(nth(batch, i), from + i);
    firsts[from + i] = findOrNote(nth(batch, i), from + i);
  }
}
