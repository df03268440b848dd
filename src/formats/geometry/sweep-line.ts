// Triangulates a polygon in about n log n steps, by cutting it into monotone pieces along a sweep line and triangulating
// those as they grow (de Berg et al., Computational Geometry, chapter 3). Ear clipping takes n squared.
type Side = 'left' | 'right';

/** The corners of a monotone piece that have no triangle yet. All but the first lie along one side. */
interface Chain {
  corners: number[];
  side?: Side;
}

/** A stretch of the sweep line that is inside the polygon. */
interface Region {
  /** The corner that its left edge comes down from. */
  top: number;
  chain: Chain;
  /** Where two regions have merged, the piece to the right of that corner. The next corner parts the two. */
  merged?: Chain;
}

/** How far corners move inwards, as a share of the largest coordinate: far less than a 32-bit float can tell. */
const INSET = 2 ** -36;

/**
 * Takes a counter-clockwise outline as x, y pairs, and gives three of its corners for each triangle.
 * An outline that crosses itself gives some triangles, of no particular shape.
 */
export function sweepTriangles(flat: readonly number[]): number[] {
  const at = (corner: number, axis: number): number => flat.at(corner * 2 + axis) as number;
  const all = Array.from({ length: flat.length / 2 }, (_, corner) => corner);
  const distinct = all.filter((corner) => at(corner, 0) !== at(corner - 1, 0) || at(corner, 1) !== at(corner - 1, 1));
  const points = inset(distinct.flatMap((corner) => [at(corner, 0), at(corner, 1)]));
  return new Sweep(points).run().map((corner) => distinct[corner]);
}

/** Parts the corners and edges that touch, as those of the cut that leads to a hole do. */
function inset(flat: readonly number[]): Float64Array {
  const step = INSET * flat.reduce((largest, value) => Math.max(largest, Math.abs(value)), 0);
  const points = Float64Array.from(flat);
  for (let from = 0; from < flat.length; from += 2) {
    const to = (from + 2) % flat.length;
    const [x, y] = [flat[to] - flat[from], flat[to + 1] - flat[from + 1]];
    const scale = step / Math.hypot(x, y);
    for (const end of [from, to]) {
      points[end] -= y * scale;
      points[end + 1] += x * scale;
    }
  }
  return points;
}

/** Goes from the top down. Counter-clockwise, left edges then lead to the next corner and right edges to the previous. */
class Sweep {
  readonly #points: Float64Array;
  readonly #count: number;
  /** From left to right. */
  readonly #regions: Region[] = [];
  /** By the corner that a region's left edge leads down to. */
  readonly #byLeftEnd = new Map<number, Region>();
  readonly #triangles: number[] = [];

  constructor(points: Float64Array) {
    this.#points = points;
    this.#count = points.length / 2;
  }

  run(): number[] {
    const points = this.#points;
    const order = Array.from({ length: this.#count }, (_, corner) => corner);
    order.sort((a, b) => points[b * 2 + 1] - points[a * 2 + 1] || points[a * 2] - points[b * 2]);
    const isPassed = new Uint8Array(this.#count);
    for (const corner of order) {
      this.#pass(corner, isPassed[this.#next(corner)] === 1);
      isPassed[corner] = 1;
    }
    return this.#triangles;
  }

  #pass(corner: number, endsRightEdge: boolean): void {
    const own = this.#byLeftEnd.get(corner);
    this.#byLeftEnd.delete(corner);
    const isConvex = this.#turn((corner || this.#count) - 1, corner, this.#next(corner)) > 0;
    if (own && !endsRightEdge) {
      this.#extend(own, corner, 'left');
      this.#startLeftEdge(own, corner);
      return;
    }
    if (own) this.#regions.splice(this.#placeOf(own, corner), 1);
    const place = this.#regionsLeftOf(corner);
    const left: Region | undefined = this.#regions[place - 1];
    if (own) {
      this.#extend(own, corner, 'left');
      if (isConvex || !left) return;
      this.#extend(left, corner, 'right');
      left.merged = own.chain;
    } else if (endsRightEdge) {
      if (left) this.#extend(left, corner, 'right');
    } else {
      const region = { top: corner, chain: isConvex || !left ? { corners: [corner] } : this.#split(left, corner) };
      this.#regions.splice(place, 0, region);
      this.#startLeftEdge(region, corner);
    }
  }

  #startLeftEdge(region: Region, corner: number): void {
    region.top = corner;
    this.#byLeftEnd.set(this.#next(corner), region);
  }

  /** Adds a corner on one of a region's edges. Of two merged pieces, that ends the one on its own side. */
  #extend(region: Region, corner: number, side: Side): void {
    const { chain, merged } = region;
    this.#add(chain, corner, side);
    if (!merged) return;
    this.#add(merged, corner, side);
    region.chain = side === 'left' ? merged : chain;
    region.merged = undefined;
  }

  /** Joins a corner inside a region to the lowest before it. The region keeps the left piece, and the right is returned. */
  #split(region: Region, corner: number): Chain {
    const { chain, merged } = region;
    const fresh = { corners: chain.corners.slice(-1) };
    const [left, right] = merged ? [chain, merged] : chain.side === 'left' ? [fresh, chain] : [chain, fresh];
    this.#add(left, corner, 'right');
    this.#add(right, corner, 'left');
    region.chain = left;
    region.merged = undefined;
    return right;
  }

  /** Cuts off the triangles that the new corner can see. From the other side, that is all of them. */
  #add(chain: Chain, corner: number, side: Side): void {
    const { corners } = chain;
    const latest = corners[corners.length - 1];
    const isAcross = chain.side !== side;
    while (corners.length > 1) {
      const [upper, lower] = corners.slice(-2);
      if (!isAcross && this.#turn(upper, lower, corner) * (side === 'left' ? 1 : -1) <= 0) break;
      this.#triangles.push(upper, lower, corner);
      corners.pop();
    }
    if (isAcross) corners[0] = latest;
    corners.push(corner);
    chain.side = side;
  }

  #regionsLeftOf(corner: number): number {
    let [low, high] = [0, this.#regions.length];
    while (low < high) {
      const middle = (low + high) >> 1;
      const { top } = this.#regions[middle];
      if (this.#turn(top, this.#next(top), corner) > 0) low = middle + 1;
      else high = middle;
    }
    return low;
  }

  /** The search starts where the region is, unless the outline crosses itself. */
  #placeOf(region: Region, corner: number): number {
    const place = this.#regions.indexOf(region, Math.max(this.#regionsLeftOf(corner) - 1, 0));
    return place < 0 ? this.#regions.indexOf(region) : place;
  }

  #next(corner: number): number {
    return (corner + 1) % this.#count;
  }

  /** Above 0 where the way through the three corners turns left. */
  #turn(a: number, b: number, c: number): number {
    const points = this.#points;
    const [x, y] = [points[a * 2], points[a * 2 + 1]];
    return (points[b * 2] - x) * (points[c * 2 + 1] - y) - (points[b * 2 + 1] - y) * (points[c * 2] - x);
  }
}
