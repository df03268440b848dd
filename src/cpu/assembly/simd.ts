// Short names for arithmetic on four floats. The build turns the tag `@inline` into AssemblyScript's decorator.

/** @inline */
export function splat(value: f32): v128 {
  return f32x4.splat(value);
}

/** @inline */
export function add(a: v128, b: v128): v128 {
  return f32x4.add(a, b);
}

/** @inline */
export function sub(a: v128, b: v128): v128 {
  return f32x4.sub(a, b);
}

/** @inline */
export function mul(a: v128, b: v128): v128 {
  return f32x4.mul(a, b);
}

/** @inline */
export function mix(a: v128, b: v128, amount: v128): v128 {
  return add(a, mul(sub(b, a), amount));
}

/** The first lane in all four. @inline */
export function xxxx(a: v128): v128 {
  return v128.shuffle<u32>(a, a, 0, 0, 0, 0);
}

/** @inline */
export function yyyy(a: v128): v128 {
  return v128.shuffle<u32>(a, a, 1, 1, 1, 1);
}

/** @inline */
export function zzzz(a: v128): v128 {
  return v128.shuffle<u32>(a, a, 2, 2, 2, 2);
}

/** @inline */
export function wwww(a: v128): v128 {
  return v128.shuffle<u32>(a, a, 3, 3, 3, 3);
}

/** (a.x, b.x, a.y, b.y). @inline */
export function zipLow(a: v128, b: v128): v128 {
  return v128.shuffle<u32>(a, b, 0, 4, 1, 5);
}

/** (a.z, b.z, a.w, b.w). @inline */
export function zipHigh(a: v128, b: v128): v128 {
  return v128.shuffle<u32>(a, b, 2, 6, 3, 7);
}

/** (a.x, a.y, b.x, b.y). @inline */
export function lowHalves(a: v128, b: v128): v128 {
  return v128.shuffle<u32>(a, b, 0, 1, 4, 5);
}

/** (a.z, a.w, b.z, b.w). @inline */
export function highHalves(a: v128, b: v128): v128 {
  return v128.shuffle<u32>(a, b, 2, 3, 6, 7);
}

/** @inline */
export function intX(a: v128): i32 {
  return i32x4.extract_lane(a, 0);
}

/** @inline */
export function intY(a: v128): i32 {
  return i32x4.extract_lane(a, 1);
}

/** @inline */
export function floatZ(a: v128): f32 {
  return f32x4.extract_lane(a, 2);
}

/** The least lane, in all four. @inline */
export function leastLane(a: v128): v128 {
  const halves = f32x4.pmin(a, v128.shuffle<u32>(a, a, 2, 3, 0, 1));
  return f32x4.pmin(halves, v128.shuffle<u32>(halves, halves, 1, 0, 3, 2));
}

/** @inline */
export function greatestLane(a: v128): v128 {
  return f32x4.neg(leastLane(f32x4.neg(a)));
}

/** @inline */
export function allEqual(a: v128, b: v128): bool {
  return !v128.any_true(v128.xor(a, b));
}

/** Zeroes a multiple of 64 bytes. For small sizes it beats `memory.fill`, which leaves WebAssembly. @inline */
export function clear(start: usize, bytes: usize): void {
  const zero = i32x4.splat(0);
  for (let at = start, end = start + bytes; at < end; at += 64) {
    v128.store(at, zero);
    v128.store(at, zero, 16);
    v128.store(at, zero, 32);
    v128.store(at, zero, 48);
  }
}

/** Of the first three lanes, as are `cross` and `length`. @inline */
export function dot(a: v128, b: v128): f32 {
  const products = mul(a, b);
  return f32x4.extract_lane(products, 0) + f32x4.extract_lane(products, 1) + f32x4.extract_lane(products, 2);
}

/** @inline */
export function cross(a: v128, b: v128): v128 {
  return yzx(sub(mul(a, yzx(b)), mul(yzx(a), b)));
}

/** @inline */
export function length(a: v128): f32 {
  return sqrt(dot(a, a));
}

/** Each of the first three lanes takes the next one's value. @inline */
export function yzx(a: v128): v128 {
  return v128.shuffle<u32>(a, a, 1, 2, 0, 1);
}
