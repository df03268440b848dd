// Builds a texture's mip levels, filtered in linear light.
import { MipLevel, Mipmap } from './generated/structs';
import { add, mix, mul, splat } from './simd';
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

/** Each texel is a bilinear sample at its centre, which is the mean of four where the sizes are even. */
function shrinkRow(source: MipLevel, level: MipLevel, row: i32, roots: bool): void {
  const squared = roots ? i32x4(-1, -1, -1, 0) : i32x4.splat(0);
  const y = (f32(row) + 0.5) * (f32(source.height) / f32(level.height)) - 0.5;
  const above = rowOf(source, i32(y));
  const below = rowOf(source, min(i32(y) + 1, source.height - 1));
  const down = splat(y - floor(y));
  const ratio = f32(source.width) / f32(level.width);
  const target = rowOf(level, row);
  for (let column = 0; column < level.width; column++) {
    const x = (f32(column) + 0.5) * ratio - 0.5;
    const left = i32(x) * 4;
    const right = min(i32(x) + 1, source.width - 1) * 4;
    const across = splat(x - floor(x));
    const top = mix(readTexel(above + left, squared), readTexel(above + right, squared), across);
    const bottom = mix(readTexel(below + left, squared), readTexel(below + right, squared), across);
    writeTexel(target + column * 4, mix(top, bottom, down), squared);
  }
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
