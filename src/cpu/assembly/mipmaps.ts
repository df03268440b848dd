// Builds a texture's mip levels, filtered in linear light.
import { MipLevel, Mipmap } from './generated/structs';
import { add, mul, splat } from './simd';
import { job } from './thread';

export function buildMipmap(item: u32): void {
  const mipmap = changetype<Mipmap>(load<usize>(job.items + item * 4));
  const roots = mipmap.roots !== 0;
  let source = changetype<MipLevel>(mipmap.levels);
  if (roots) for (let row = 0; row < source.height; row++) storeAsRoots(rowOf(source, row), source.width);
  for (let index = 1; index <= i32(mipmap.lastLevel); index++) {
    const level = changetype<MipLevel>(mipmap.levels + index * MipLevel.BYTES);
    for (let row = 0; row < level.height; row++) shrinkRow(source, level, row, roots);
    source = level;
  }
}

/** @inline */
function rowOf(level: MipLevel, row: i32): usize {
  return level.texels + usize(row) * usize(level.width) * 4;
}

function storeAsRoots(row: usize, width: i32): void {
  const table = job.srgbToRoot;
  for (let texel = row; texel < row + width * 4; texel += 4) {
    store<u8>(texel, load<u8>(table + load<u8>(texel)));
    store<u8>(texel, load<u8>(table + load<u8>(texel, 1)), 1);
    store<u8>(texel, load<u8>(table + load<u8>(texel, 2)), 2);
  }
}

/** Each texel is the mean of the area that it covers: two texels each way, or parts of three where a side is odd. */
function shrinkRow(source: MipLevel, level: MipLevel, row: i32, roots: bool): void {
  const squared = roots ? i32x4(-1, -1, -1, 0) : i32x4.splat(0);
  const down = sharesOf(row, source.height);
  const first = rowOf(source, row * 2);
  const rowStep = source.height > 1 ? source.width * 4 : 0;
  const target = rowOf(level, row);
  for (let column = 0; column < level.width; column++) {
    const across = sharesOf(column, source.width);
    const at = first + column * 8;
    const top = blendAcross(at, source.width, across, squared);
    let sum = weigh(down, top, blendAcross(at + rowStep, source.width, across, squared));
    if (hasThird(source.height))
      sum = addThird(sum, down, blendAcross(at + 2 * rowStep, source.width, across, squared));
    writeTexel(target + column * 4, sum, squared);
  }
}

/** @inline */
function blendAcross(at: usize, width: i32, shares: v128, squared: v128): v128 {
  const sum = weigh(shares, readTexel(at, squared), readTexel(at + (width > 1 ? 4 : 0), squared));
  return hasThird(width) ? addThird(sum, shares, readTexel(at + 8, squared)) : sum;
}

/** @inline */
function hasThird(side: i32): bool {
  return side > 1 && (side & 1) === 1;
}

/**
 * The weights of the texels from twice `index` on, along a side of the finer level.
 * @inline
 */
function sharesOf(index: i32, side: i32): v128 {
  const half = side >> 1;
  return hasThird(side)
    ? mul(f32x4(f32(half - index), f32(half), f32(index + 1), 0), splat(1 / f32(side)))
    : splat(0.5);
}

/** @inline */
function weigh(shares: v128, first: v128, second: v128): v128 {
  return add(mul(first, splat(f32x4.extract_lane(shares, 0))), mul(second, splat(f32x4.extract_lane(shares, 1))));
}

/** @inline */
function addThird(sum: v128, shares: v128, third: v128): v128 {
  return add(sum, mul(third, splat(f32x4.extract_lane(shares, 2))));
}

/** @inline */
function readTexel(at: usize, squared: v128): v128 {
  const bytes = v128.load32_zero(at);
  const stored = f32x4.convert_i32x4_s(i32x4.extend_low_i16x8_u(i16x8.extend_low_i8x16_u(bytes)));
  return mul(stored, v128.bitselect(stored, splat(1), squared));
}

/** @inline */
function writeTexel(at: usize, linear: v128, squared: v128): void {
  // Adding 2^23 rounds each lane into its lowest byte.
  const rounded = add(v128.bitselect(f32x4.sqrt(linear), linear, squared), splat(f32(1 << 23)));
  v128.store32_lane(at, i8x16.swizzle(rounded, i32x4.splat(0x0c080400)), 0);
}
