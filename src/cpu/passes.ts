// Cuts the picture and the shadow maps into tiles, and gives each tile its bins.
import type { Frame } from '../frame/frame.ts';
import { FRAME, SHADOW_VIEW } from '../shading/layouts.ts';
import type { Heap } from './heap.ts';
import { Bin, Pass, TILE_CELLS } from './structs.ts';

export interface Passes {
  /** The address of the first Pass. */
  readonly passes: number;
  readonly count: number;
  /** How many bins they have in all. */
  readonly bins: number;
}

type Tiling = Record<'width' | 'height' | 'antialias' | 'tileColumns' | 'tileCount', number>;

export function tilePixels(antialias: boolean): number {
  return antialias ? TILE_CELLS : 2 * TILE_CELLS;
}

export function tilesAcross(pixels: number, antialias: boolean): number {
  return Math.ceil(pixels / tilePixels(antialias));
}

export function shadowMapBytes({ shadows }: Frame): number {
  return shadows.size ** 2 * Float32Array.BYTES_PER_ELEMENT;
}

/** The camera's pass, and then one for each of the shadow maps that start at the address `shadowMaps`. */
export function writePasses(frame: Frame, heap: Heap, sliceCount: number, shadowMaps: number): Passes {
  const { shadows } = frame;
  const picture = tiling(frame.width, frame.height, frame.antialias);
  const map = tiling(shadows.size, shadows.size, false);
  const binsBeforeMap = (index: number): number => (picture.tileCount + index * map.tileCount) * sliceCount;
  const bins = binsBeforeMap(shadows.count);
  const binsAt = heap.reserve('bins', bins * Bin.bytes);

  const camera = { ...picture, viewProjection: matrixAt(frame.uniforms, FRAME.at.viewProjection), bins: binsAt };
  const lights = Array.from({ length: shadows.count }, (_, i) => ({
    ...map,
    viewProjection: matrixAt(shadows.views, i * SHADOW_VIEW.floats + SHADOW_VIEW.at.viewProjection),
    bins: binsAt + binsBeforeMap(i) * Bin.bytes,
    shadowMap: shadowMaps + i * shadowMapBytes(frame),
  }));
  return { passes: heap.put('passes', Pass.pack([camera, ...lights])), count: 1 + shadows.count, bins };
}

function tiling(width: number, height: number, antialias: boolean): Tiling {
  const tileColumns = tilesAcross(width, antialias);
  const tileCount = tileColumns * tilesAcross(height, antialias);
  return { width, height, antialias: Number(antialias), tileColumns, tileCount };
}

function matrixAt(floats: Float32Array, start: number): Float32Array {
  return floats.subarray(start, start + FRAME.sizes.viewProjection);
}
