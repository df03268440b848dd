// A hash table of triples of 32-bit words, which finds the points that are the same.
import { STL_COLOR_OFFSET, STL_CORNERS_OFFSET, STL_RECORD_BYTES } from '../layouts';
import { none, Span } from './memory';

// Odd multipliers that spread each word over the top bits of the hash.
const SPREAD_A: u64 = 0x9e3779b97f4a7c15;
const SPREAD_B: u64 = 0xc2b2ae3d27d4eb4f;
const SPREAD_C: u64 = 0xd6e8feb86659fd93;
const FEWEST_ENTRIES: u32 = 64;
/** Triangles or vertices whose slots are fetched together. */
const BATCH: u32 = 64;
const POINT_BYTES = 12;
const EMPTY = u32.MAX_VALUE;

let triples = none<Span<u32>>();
let count: u32 = 0;
let capacity: u32 = 0;
/** Open addressing, at most half full. A slot holds the place of a triple, and in the bits above that some of its hash. */
let slots = none<Span<u32>>();
let shift: u64 = 0;
/** Exported only so that the loads which fill it are not optimised away. */
export let prefetched: u32 = 0;

function makeSlots(entries: u32): void {
  const bits = 32 - clz(max(entries, FEWEST_ENTRIES) - 1);
  capacity = 1 << bits;
  shift = 63 - bits;
  slots = Span.filled<u32>(capacity * 2, 0xff);
}

/** @inline */
function hashOf(a: u32, b: u32, c: u32): u64 {
  return SPREAD_A * a + SPREAD_B * b + SPREAD_C * c;
}

/** The place of an equal triple. Where there is none, `place` is noted for this one and returned. @inline */
function findOrNote(a: u32, b: u32, c: u32, place: u32): u32 {
  const hash = hashOf(a, b, c);
  const placeBits = capacity * 2 - 1;
  // Comparing these first spares a cache miss for each other triple on the way.
  const tag = u32(hash >> (shift - 32)) & ~placeBits;
  let slot = u32(hash >> shift);
  for (let held = slots[slot]; held !== EMPTY; held = slots[slot]) {
    const at = (held & placeBits) * 3;
    const isEqual = (held & ~placeBits) === tag && triples[at] === a && triples[at + 1] === b && triples[at + 2] === c;
    if (isEqual) return held & placeBits;
    slot = (slot + 1) & placeBits;
  }
  slots[slot] = tag | place;
  return place;
}

/** Starts fetching a point's slot. Several fetches overlap, where those of look-ups wait for one another. @inline */
function prefetch(point: Span<f32>): void {
  prefetched |= slots[u32(hashOf(bitsOf(point[0]), bitsOf(point[1]), bitsOf(point[2])) >> shift)];
}

/** Numbers distinct triples in the order of their first appearance. @inline */
function numberOf(a: u32, b: u32, c: u32): u32 {
  const entry = findOrNote(a, b, c, count);
  if (entry < count) return entry;
  triples[entry * 3] = a;
  triples[entry * 3 + 1] = b;
  triples[entry * 3 + 2] = c;
  if (++count === capacity) grow();
  return entry;
}

function grow(): void {
  const old = triples;
  makeSlots(capacity * 2);
  triples = Span.of<u32>(capacity * 3);
  memory.copy(changetype<usize>(triples), changetype<usize>(old), count * POINT_BYTES);
  for (let entry: u32 = 0; entry < count; entry++)
    findOrNote(old[entry * 3], old[entry * 3 + 1], old[entry * 3 + 2], entry);
}

/** A float's bits, which are the same for 0 and -0. @inline */
function bitsOf(value: f32): u32 {
  return select(0, reinterpret<u32>(value), value === 0);
}

export function beginTable(expected: u32): void {
  makeSlots(expected);
  triples = Span.of<u32>(capacity * 3);
  count = 0;
}

export function tableCount(): u32 {
  return count;
}

export function tableTriples(): Span<u32> {
  return triples;
}

/** Overwrites the start of `words` with the number of each triple in it. */
export function numberTriples(words: Span<u32>, total: u32): void {
  for (let i: u32 = 0; i < total; i++) words[i] = numberOf(words[i * 3], words[i * 3 + 1], words[i * 3 + 2]);
}

/** Numbers the corners of binary STL records by their places. Returns whether any record has a colour. */
export function weldRecords(records: usize, triangles: u32, indices: Span<u32>, colors: Span<u16>): bool {
  let allColors: u32 = 0;
  for (let from: u32 = 0; from < triangles; from += BATCH) {
    allColors |= weldBatch(records, from, min(from + BATCH, triangles), indices, colors);
  }
  return allColors !== 0;
}

/** @inline */
function cornerOf(records: usize, triangle: u32, side: u32): Span<f32> {
  return changetype<Span<f32>>(records + triangle * STL_RECORD_BYTES + STL_CORNERS_OFFSET + side * POINT_BYTES);
}

function weldBatch(records: usize, from: u32, to: u32, indices: Span<u32>, colors: Span<u16>): u32 {
  for (let triangle = from; triangle < to; triangle++) {
    for (let side: u32 = 0; side < 3; side++) prefetch(cornerOf(records, triangle, side));
  }
  let allColors: u32 = 0;
  for (let triangle = from; triangle < to; triangle++) {
    for (let side: u32 = 0; side < 3; side++) {
      const point = cornerOf(records, triangle, side);
      indices[triangle * 3 + side] = numberOf(bitsOf(point[0]), bitsOf(point[1]), bitsOf(point[2]));
    }
    colors[triangle] = load<u16>(records + triangle * STL_RECORD_BYTES + STL_COLOR_OFFSET);
    allColors |= colors[triangle];
  }
  return allColors;
}

/** Numbers points by their places, once an origin has been taken from them. */
export function weldPoints(points: Span<f64>, total: u32, x: f64, y: f64, z: f64, indices: Span<u32>): void {
  for (let i: u32 = 0; i < total; i++) {
    const a = bitsOf(f32(points[i * 3] - x));
    const b = bitsOf(f32(points[i * 3 + 1] - y));
    indices[i] = numberOf(a, b, bitsOf(f32(points[i * 3 + 2] - z)));
  }
}

/** Makes a table over positions that are already there, for `findFirstAtPlace`. */
export function beginPlaces(positions: Span<f32>, vertexCount: u32): void {
  makeSlots(vertexCount);
  triples = changetype<Span<u32>>(positions);
}

/** Notes, for each of some vertices, the first so far that is where it is. */
export function findFirstAtPlace(from: u32, to: u32, firsts: Span<u32>): void {
  for (let start = from; start < to; start += BATCH) placeBatch(start, min(start + BATCH, to), firsts);
}

function placeBatch(from: u32, to: u32, firsts: Span<u32>): void {
  for (let at = from * 3; at < to * 3; at++) triples[at] = bitsOf(reinterpret<f32>(triples[at]));
  for (let vertex = from; vertex < to; vertex++)
    prefetch(changetype<Span<f32>>(changetype<usize>(triples) + vertex * POINT_BYTES));
  for (let vertex = from; vertex < to; vertex++) {
    firsts[vertex] = findOrNote(triples[vertex * 3], triples[vertex * 3 + 1], triples[vertex * 3 + 2], vertex);
  }
}
