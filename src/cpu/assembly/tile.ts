// One tile of the picture or of a shadow map, from its bins to its pixels.
import { BLOCK_PIXELS, Pass, TILE_CELLS, Workspace } from './generated/structs';
import { packetsEnd } from './packets';
import { requestBlock, requestWholeBlock } from './requests';
import { blockHasLayers, resolveLayers, resolveOpaque } from './resolve';
import { clear, highHalves, lowHalves } from './simd';
import { cellPixelsShift, job, pass, sweep, usePass, workspace } from './thread';
import { backdrop, hasLayers, rasteriseTile, tileLeft, tileTop } from './visibility';

/** Four pixels in `workspace.pixels`. The present kernel puts their sixteen bytes at the start. */
const QUAD_BYTES = 64;
const FLOAT_PIXEL_BYTES = 16;

export function drawTile(item: u32): void {
  usePass(0);
  const rasterised = rasteriseTile(job.bandStart * pass.tileColumns + item);
  const blank = !rasterised && !changetype<usize>(job.sky);
  if (!rasterised && !blank) clear(workspace.ids, Workspace.idsBytes);
  const side = TILE_CELLS << cellPixelsShift;
  const width = min(side, i32(pass.width) - tileLeft);
  const height = min(side, i32(pass.height) - tileTop);
  for (let top = 0; top < height; top += BLOCK_PIXELS) {
    for (let left = 0; left < width; left += BLOCK_PIXELS) {
      const drawn = !blank && shadeBlock(left, top);
      if (!drawn) clear(workspace.pixels, QUAD_BYTES);
      copyBlock(left, top, min(BLOCK_PIXELS, width - left), min(BLOCK_PIXELS, height - top), drawn ? QUAD_BYTES : 0);
    }
  }
}

/** Returns false where the block is all background. */
function shadeBlock(left: i32, top: i32): bool {
  if (backdrop) requestWholeBlock(left, top, backdrop);
  else requestBlock(left, top);
  if (hasLayers && blockHasLayers(left, top)) resolveLayers(left, top);
  else if (packetsEnd > workspace.packets) resolveOpaque();
  else return false;
  return true;
}

/** Encodes the block and copies it to the band. With a `quadStep` of 0, the first four pixels stand for all. */
function copyBlock(left: i32, top: i32, width: i32, height: i32, quadStep: usize): void {
  const pixels = workspace.pixels;
  const pixelBytes = job.present ? 4 : FLOAT_PIXEL_BYTES;
  if (job.present) sweep(job.present, pixels, pixels + (quadStep ? Workspace.pixelsBytes : QUAD_BYTES), QUAD_BYTES);
  const bandTop = job.bandStart * (TILE_CELLS << cellPixelsShift);
  const rowBytes = usize(i32(pass.width) * pixelBytes);
  let target = job.pixels + (tileTop + top - bandTop) * rowBytes + (tileLeft + left) * pixelBytes;
  for (let y = 0; y < height; y++, target += rowBytes) {
    const quads = pixels + y * (BLOCK_PIXELS / 4) * quadStep;
    if (width === BLOCK_PIXELS && job.present) {
      for (let quad = 0; quad < BLOCK_PIXELS / 4; quad++)
        v128.store(target + quad * 16, v128.load(quads + quad * quadStep));
      continue;
    }
    for (let x = 0; x < width; x++) {
      const source = quads + (x >> 2) * quadStep + (x & 3) * pixelBytes;
      if (job.present) store<u32>(target + x * pixelBytes, load<u32>(source));
      else v128.store(target + x * pixelBytes, v128.load(source));
    }
  }
}

/** Shadow maps have the same size, which is a whole number of tiles. */
export function drawShadowTile(item: u32): void {
  const tileCount = changetype<Pass>(job.passes + Pass.BYTES).tileCount;
  usePass(1 + item / tileCount);
  if (!rasteriseTile(item % tileCount)) clear(workspace.depths, Workspace.depthsBytes);
  const rowBytes = usize(i32(pass.width) * 4);
  let cells = workspace.depths;
  for (let row = 0; row < TILE_CELLS; row++) {
    const start = pass.shadowMap + (tileTop + row * 2) * rowBytes + tileLeft * 4;
    for (let target = start; target < start + TILE_CELLS * 8; target += 16, cells += 32) {
      v128.store(target, lowHalves(v128.load(cells), v128.load(cells, 16)));
      v128.store(target + rowBytes, highHalves(v128.load(cells), v128.load(cells, 16)));
    }
  }
}
