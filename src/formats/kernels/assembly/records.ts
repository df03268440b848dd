// The rows of a binary PLY file, as doubles.
import { FLOAT32, INT8, INT16, INT32, INT64, SCALAR, UINT8, UINT16, UINT32 } from '../layouts';
import { Span } from './memory';

/** By type. */
const TYPE_BYTES = memory.data<u8>([1, 1, 2, 2, 4, 4, 8, 4, 8]);

let isBigEndian = false;
let columns: u32 = 0;
let rowsEnd: usize = 0;

/**
 * Unpacks up to `most` rows for as long as they are whole and have equally many values, and returns their number.
 * `types` has, for each property, the type of its list's length and the type of its values.
 */
export function unpackRows(
  start: usize,
  end: usize,
  types: Span<i32>,
  properties: u32,
  bigEndian: bool,
  most: u32,
  values: usize,
): u32 {
  isBigEndian = bigEndian;
  rowsEnd = start;
  let rows: u32 = 0;
  for (let target = values; rows < most; rows++, target += columns * sizeof<f64>()) {
    const rowStart = rowsEnd;
    const count = unpackRow(end, types, properties, changetype<Span<f64>>(target));
    if (rows === 0) columns = count;
    if (count > 0 && count === columns) continue;
    rowsEnd = rowStart;
    break;
  }
  return rows;
}

export function unpackedColumns(): u32 {
  return columns;
}

export function unpackedEnd(): usize {
  return rowsEnd;
}

/** Returns the number of values, or 0 where the row goes past `end`. A negative length is left to the caller. */
function unpackRow(end: usize, types: Span<i32>, properties: u32, target: Span<f64>): u32 {
  let at = rowsEnd;
  let filled: u32 = 0;
  for (let property: u32 = 0; property < properties; property++) {
    const lengthType = types[property * 2];
    const type = types[property * 2 + 1];
    let length: f64 = 1;
    if (lengthType !== SCALAR) {
      if (end - at < bytesOf(lengthType)) return 0;
      length = valueAt(at, lengthType);
      target[filled++] = length;
      at += bytesOf(lengthType);
    }
    if (length * bytesOf(type) > f64(end - at)) return 0;
    for (let left = i32(length); left > 0; left--, at += bytesOf(type)) target[filled++] = valueAt(at, type);
  }
  rowsEnd = at;
  return filled;
}

/** @inline */
function bytesOf(type: i32): usize {
  return load<u8>(TYPE_BYTES + type);
}

/** @inline */
function valueAt(at: usize, type: i32): f64 {
  const bits = isBigEndian ? bswap(load<u64>(at)) >> (64 - bytesOf(type) * 8) : load<u64>(at);
  if (type === FLOAT32) return reinterpret<f32>(u32(bits));
  if (type === INT32) return i32(bits);
  if (type === UINT8) return u8(bits);
  if (type === UINT32) return u32(bits);
  if (type === UINT16) return u16(bits);
  if (type === INT16) return i16(bits);
  if (type === INT8) return i8(bits);
  return type === INT64 ? f64(i64(bits)) : reinterpret<f64>(bits);
}
