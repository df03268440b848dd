// Finds the floor that a scene stands on. It is left out of the depth maps, which then need to span only the rest.
import { boundsOfPoints, isEmpty } from '../../scene/bounds.ts';
import type { Bounds } from '../../scene/index.ts';
import { minus } from '../../scene/vector.ts';
import type { DrawList } from '../draw-list.ts';
import type { Draw } from '../draws.ts';
import { lowestVertex } from '../ground.ts';

/** A draw, and the box around its instances in world space. */
export interface Placed {
  readonly draw: Draw;
  readonly box: Bounds;
}

export interface Floor {
  readonly draws: ReadonlySet<Draw>;
  /** Its top is the floor's level. */
  readonly box: Bounds;
}

/** As shares of its shorter side: the thickest that a slab may be, and that a mesh of any detail may be. */
const THICKEST_SLAB = 0.15;
const FLAT = 1e-3;
const MOST_SLAB_TRIANGLES = 500;
/** What stands on a floor reaches below its top by at most this share of its own height. */
const DEEPEST_FOOT = 0.15;
/** A floor covers at least this share of the area under the rest. */
const LEAST_COVER = 0.8;

export function boxAround(placed: readonly Placed[]): Bounds {
  return boundsOfPoints(placed.flatMap(({ box }) => [...box.min, ...box.max]));
}

const sizeOf = ({ min, max }: Bounds): readonly number[] => minus(max, min);
const footprintOf = (box: Bounds): number => sizeOf(box)[0] * sizeOf(box)[2];

function isSlab({ draw: { mesh, packed }, box }: Placed): boolean {
  const [width, height, depth] = sizeOf(box);
  const thickest = mesh.primitiveCount <= MOST_SLAB_TRIANGLES ? THICKEST_SLAB : FLAT;
  return packed.features.alpha !== 'blend' && height <= Math.min(width, depth) * thickest;
}

/** The widest slab, and those that are level with it, where everything else is on top of them. */
export function findFloor(list: DrawList, placed: readonly Placed[]): Floor | undefined {
  const slabs = placed.filter(isSlab);
  if (slabs.length === 0) return undefined;
  const widest = slabs.reduce((best, slab) => (footprintOf(slab.box) > footprintOf(best.box) ? slab : best));
  const highest = widest.box.max[1] + Math.sqrt(footprintOf(widest.box)) * FLAT;
  const parts = slabs.filter(({ box }) => box.max[1] <= highest);
  const draws = new Set(parts.map(({ draw }) => draw));
  const others = placed.filter(({ draw }) => !draws.has(draw));
  const [box, rest] = [boxAround(parts), boxAround(others)];
  if (isEmpty(rest)) return undefined;
  const deepest = highest - sizeOf(rest)[1] * DEEPEST_FOOT - (highest - widest.box.max[1]) * 2;
  const dipping = others.filter(({ box }) => box.min[1] < deepest).map(({ draw }) => draw);
  const standsOnIt = dipping.length === 0 || lowestVertex(list, dipping) >= deepest;
  return standsOnIt && footprintOf(box) >= footprintOf(rest) * LEAST_COVER ? { draws, box } : undefined;
}
