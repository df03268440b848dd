// Cuts the picture and the shadow maps into tiles, and gives each tile its bins.
import type { RasterPass, ShadowPass } from '../frame/passes.ts';
import { FRAME, SHADOW_VIEW } from '../shading/layouts.ts';
import type { Heap } from './heap.ts';
import { Bin, TILE_CELLS, TileGrid } from './structs.ts';

/** A TileGrid, but for its bins. */
export interface Grid extends Record<'width' | 'height' | 'antialias' | 'tileColumns' | 'tileCount', number> {
  readonly viewProjection: Float32Array;
  readonly shadowChannel?: Float32Array;
  readonly shadowMap?: number;
}

export function tilePixels(antialias: boolean): number {
  return antialias ? TILE_CELLS : 2 * TILE_CELLS;
}

export function tilesAcross(pixels: number, antialias: boolean): number {
  return Math.ceil(pixels / tilePixels(antialias));
}

export function shadowMapBytes({ size }: ShadowPass['maps']): number {
  return size ** 2 * Float32Array.BYTES_PER_ELEMENT;
}

export function cameraGrid({ output: { width, height }, antialias }: RasterPass, uniforms: Float32Array): Grid {
  return gridOf(width, height, antialias, uniforms.subarray(FRAME.at.viewProjection));
}

/** One for each of the maps that start at an address. */
export function shadowGrids(maps: ShadowPass['maps'], shadowMaps: number): Grid[] {
  const { count, size, views } = maps;
  return Array.from({ length: count }, (_, i) => {
    const view = views.subarray(i * SHADOW_VIEW.floats);
    return {
      ...gridOf(size, size, false, view.subarray(SHADOW_VIEW.at.viewProjection)),
      shadowChannel: view.subarray(SHADOW_VIEW.at.shadowChannel).subarray(0, SHADOW_VIEW.sizes.shadowChannel),
      shadowMap: shadowMaps + i * shadowMapBytes(maps),
    };
  });
}

/** Writes grids of one size, and gives their address and how many bins they have in all. */
export function writeGrids(
  name: string,
  grids: readonly Grid[],
  heap: Heap,
  sliceCount: number,
): Record<'grids' | 'bins', number> {
  const binsEach = grids[0].tileCount * sliceCount;
  const first = heap.reserve(`${name} bins`, grids.length * binsEach * Bin.bytes);
  const records = grids.map((grid, i) => ({ ...grid, bins: first + i * binsEach * Bin.bytes }));
  return { grids: heap.put('grids', TileGrid.pack(records)), bins: grids.length * binsEach };
}

function gridOf(width: number, height: number, antialias: boolean, fromMatrix: Float32Array): Grid {
  const tileColumns = tilesAcross(width, antialias);
  const tileCount = tileColumns * tilesAcross(height, antialias);
  const viewProjection = fromMatrix.subarray(0, FRAME.sizes.viewProjection);
  return { width, height, antialias: Number(antialias), tileColumns, tileCount, viewProjection };
}
