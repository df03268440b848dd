// One tile of the picture or of a shadow map, from its bins to its pixels.
import { BLOCK_PIXELS, TILE_CELLS, TileGrid, Workspace } from './generated/structs';
import { packetsEnd } from './packets';
import { requestBlock, requestWholeBlock } from './requests';
import { blockHasFragments, resolveBlended, resolveOpaque } from './resolve';
import { clear, highHalves, lowHalves } from './simd';
import { cellPixelsShift, frameState, grid, sweep, useGrid, workspace } from './thread';
import { backdrop, hasFragments, rasteriseTile, tileLeft, tileTop } from './visibility';

/** Four pixels in `workspace.pixels`. The store kernel puts their texels at the start. */
const QUAD_BYTES = 64;

export function drawTile(item: u32): void {
  useGrid(0);
  const rasterised = rasteriseTile(frameState.bandStart * grid.tileColumns + item);
  const blank = !rasterised && !changetype<usize>(frameState.sky);
  if (!rasterised && !blank) clear(workspace.ids, Workspace.idsBytes);
  const side = TILE_CELLS << cellPixelsShift;
  const width = min(side, i32(grid.width) - tileLeft);
  const height = min(side, i32(grid.height) - tileTop);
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
  if (hasFragments && blockHasFragments(left, top)) resolveBlended(left, top);
  else if (packetsEnd > workspace.packets) resolveOpaque();
  else return false;
  return true;
}

/** Encodes the block and copies it to the band. With a `quadStep` of 0, the first four pixels stand for all. */
function copyBlock(left: i32, top: i32, width: i32, height: i32, quadStep: usize): void {
  const pixels = workspace.pixels;
  const pixelBytes = frameState.texelBytes;
  sweep(frameState.store, pixels, pixels + (quadStep ? Workspace.pixelsBytes : QUAD_BYTES), QUAD_BYTES);
  const bandTop = frameState.bandStart * (TILE_CELLS << cellPixelsShift);
  const rowBytes = usize(i32(grid.width) * pixelBytes);
  let target = frameState.pixels + (tileTop + top - bandTop) * rowBytes + (tileLeft + left) * pixelBytes;
  for (let y = 0; y < height; y++, target += rowBytes) {
    const quads = pixels + y * (BLOCK_PIXELS / 4) * quadStep;
    if (width === BLOCK_PIXELS && pixelBytes === 4) {
      for (let quad = 0; quad < BLOCK_PIXELS / 4; quad++)
        v128.store(target + quad * 16, v128.load(quads + quad * quadStep));
      continue;
    }
    for (let x = 0; x < width; x++) {
      const source = quads + (x >> 2) * quadStep + (x & 3) * pixelBytes;
      for (let word = 0; word < pixelBytes; word += 4)
        store<u32>(target + x * pixelBytes + word, load<u32>(source + word));
    }
  }
}

/** Shadow maps have the same size, which is a whole number of tiles. */
export function drawShadowTile(item: u32): void {
  const tileCount = changetype<TileGrid>(frameState.grids).tileCount;
  useGrid(item / tileCount);
  if (!rasteriseTile(item % tileCount)) clear(workspace.depths, Workspace.depthsBytes);
  const rowBytes = usize(i32(grid.width) * 4);
  let cells = workspace.depths;
  for (let row = 0; row < TILE_CELLS; row++) {
    const start = grid.shadowMap + (tileTop + row * 2) * rowBytes + tileLeft * 4;
    for (let target = start; target < start + TILE_CELLS * 8; target += 16, cells += 32) {
      v128.store(target, lowHalves(v128.load(cells), v128.load(cells, 16)));
      v128.store(target + rowBytes, highHalves(v128.load(cells), v128.load(cells, 16)));
    }
  }
}
