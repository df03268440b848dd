// The image that holds the blocker pyramids of a frame's soft shadows, and the passes that fill it.
import type { Vector2 } from '../scene/index.ts';
import { COARSER_BLOCKERS, FIRST_BLOCKERS, FIRST_REDUCTION, levelSide, levelTop } from '../shading/filters/blockers.ts';
import { PASS_INPUTS } from '../shading/pass-inputs.ts';
import { type Image, type ImagePass, levelOf, namedImage } from './images.ts';

/** Each level doubles the penumbra, and the last is wider than any map. */
export const MOST_BLOCKER_LEVELS = 11;
/** WebGPU's guaranteed side of a texture, less the room for borders. */
const WIDEST_IMAGE = 7900;

/** Views stand side by side, and under tinted glass each channel has a shelf of them. */
export interface BlockerPyramids {
  /** They are of the first `count` shadow views. */
  readonly count: number;
  readonly levels: number;
  /** Of the first level, without its border. */
  readonly side: number;
  readonly shelves: number;
  /** Each view's `shear`. */
  readonly shears: Float32Array;
}

export function pyramidSide(mapSize: number): number {
  return Math.ceil(mapSize / FIRST_REDUCTION);
}

/** The largest maps whose pyramids fit into one image. */
export function largestSoftMap(count: number, shelves: number): number {
  const border = levelSide(0, 1) as number;
  return FIRST_REDUCTION * Math.min(WIDEST_IMAGE / count - border - 1, WIDEST_IMAGE / shelves / 2);
}

export function shelfHeight({ side, levels }: BlockerPyramids): number {
  return levelTop(side, levels, 2 ** -levels) as number;
}

/** The top left of a view's pyramid on the first shelf. */
export function pyramidLeft({ side }: BlockerPyramids, view: number): number {
  return view * (levelSide(side, 1) as number);
}

export function blockerPasses(
  pyramids: BlockerPyramids,
  maps: { readonly size: number; readonly channelStep: number },
): { passes: ImagePass[]; output: Image } {
  const { count, levels, side, shelves } = pyramids;
  // With whole packets in a row, a pass may start at any row.
  const size = [Math.ceil(pyramidLeft(pyramids, count) / 4) * 4, shelves * shelfHeight(pyramids)];
  const image = namedImage('the blockers', size, PASS_INPUTS.blockers.format);
  const passOf = (level: number, shelf: number): ImagePass => {
    const placeOf = (at: number): Vector2 => [
      shelf * shelfHeight(pyramids) + (levelTop(side, at, 2 ** -at) as number),
      levelSide(side, 2 ** -at) as number,
    ];
    const [top, height] = placeOf(level);
    const common = { kind: 'image', output: levelOf(image), rows: [top, top + height] } as const;
    return level === 0
      ? {
          ...common,
          kernel: FIRST_BLOCKERS,
          buffer: [pyramids.shears],
          inputs: [],
          uniforms: [side, top, maps.size, shelf * maps.channelStep, count],
        }
      : { ...common, kernel: COARSER_BLOCKERS, inputs: [levelOf(image)], uniforms: [side, top, ...placeOf(level - 1)] };
  };
  const passes = Array.from({ length: levels * shelves }, (_, i) => passOf(Math.floor(i / shelves), i % shelves));
  return { passes, output: image };
}
