// Finds an order of whole objects that is back to front in every pixel, where there is one that is quick to prove.
import { radiusOf, type Vector3 } from '../scene/index.ts';
import { times } from '../scene/vector.ts';
import { areConvex } from './convex.ts';
import type { Draw } from './draws.ts';
import type { Frame } from './frame.ts';
import { BOX } from './instances.ts';

/** Each object is a draw of its own, so more than this are quicker in their batches. */
const MOST_OBJECTS = 256;
/** Boxes nearer to each other than this share of the scene's radius count as touching. */
const LEAST_GAP = 1e-5;

interface Item {
  readonly draw: Draw;
  readonly box: Float64Array;
}

/** Items that no plane across an axis parts, and where they end along it. */
interface Slab {
  readonly items: Item[];
  end: number;
}

/** The instances of some draws, one in each, back to front. They have to be convex, and parted by planes along the axes. */
export function backToFront({ instances, viewpoint }: Frame, draws: readonly Draw[]): Draw[] | undefined {
  const count = draws.reduce((sum, draw) => sum + draw.count, 0);
  if (count > MOST_OBJECTS || !areConvex(draws.map(({ mesh }) => mesh))) return undefined;
  const gap = radiusOf(instances.bounds) * LEAST_GAP;
  const items = draws.flatMap((draw) =>
    Array.from({ length: draw.count }, (_, i): Item => {
      const first = draw.first + i;
      return { draw: { ...draw, first, count: 1 }, box: instances.boxAround(first, first + 1).slice() };
    }),
  );
  // Parallel rays come from an eye that is endlessly far back.
  const { perspective, back } = viewpoint.lens;
  return ordered(items, perspective ? viewpoint.eye : times(back, Number.MAX_VALUE), gap);
}

function ordered(items: readonly Item[], eye: Vector3, gap: number): Draw[] | undefined {
  if (items.length < 2) return items.map(({ draw }) => draw);
  for (const [axis, place] of eye.entries()) {
    const slabs = slabsAlong(items, axis, gap);
    if (slabs.length === 1) continue;
    // No ray meets slabs on both sides of the eye. A slab that holds the eye comes last.
    const before = slabs.filter(({ end }) => end < place);
    const farthestFirst = [...before, ...slabs.slice(before.length).reverse()];
    const parts = farthestFirst.map((slab) => ordered(slab.items, eye, gap));
    return parts.every((part) => part !== undefined) ? parts.flat() : undefined;
  }
  return undefined;
}

function slabsAlong(items: readonly Item[], axis: number, gap: number): Slab[] {
  const slabs: Slab[] = [];
  for (const item of items.toSorted((a, b) => a.box[BOX.min + axis] - b.box[BOX.min + axis])) {
    const [start, end] = [item.box[BOX.min + axis], item.box[BOX.max + axis]];
    const last = slabs.at(-1);
    if (!last || start > last.end + gap) {
      slabs.push({ items: [item], end });
      continue;
    }
    last.items.push(item);
    last.end = Math.max(last.end, end);
  }
  return slabs;
}
