// Readers store a polygon as a fan from its first corner. Here the fans that fold over are cut again.
import { inSlices } from '../blocks.ts';
import type { LoadContext } from '../context.ts';
import { List } from './list.ts';

/** Up to this many corners, ear clipping is quick, and it makes more of an outline that crosses itself. */
const MOST_EARS = 512;
/** Charges time to the memory budget: a self-intersecting outline takes time for each pair of corners. */
const BYTES_PER_PAIR = 1 / 16;

/** The polygons of more than three corners among a list of triangles. */
export class Polygons {
  readonly #fans = new List(Uint32Array);

  /** For each polygon, where its fan starts among the corners, and its number of sides. */
  get fans(): Uint32Array {
    return this.#fans.view();
  }

  /** Notes `count` polygons that follow one another. */
  add(firstCorner: number, sides: number, count: number): void {
    const at = this.#fans.extend(count * 2);
    for (let i = 0; i < count; i++) {
      this.#fans.array[at + i * 2] = firstCorner + i * (sides - 2) * 3;
      this.#fans.array[at + i * 2 + 1] = sides;
    }
  }

  /** Rearranges the concave ones in `indices`, and alike in `others`, which also have an entry for each corner. */
  async recut(
    positions: Float32Array,
    indices: Uint32Array,
    others: Uint32Array[],
    context: LoadContext,
  ): Promise<void> {
    const { fans } = this;
    const folded: number[] = [];
    await inSlices(fans.length / 2, context, (from, to) => {
      for (let i = from; i < to; i++) if (foldsOver(positions, indices, fans[i * 2], fans[i * 2 + 1])) folded.push(i);
    });
    if (folded.length === 0) return;
    const [{ default: earcut }, { sweepTriangles }] = await Promise.all([import('earcut'), import('./sweep-line.ts')]);
    for (const i of folded) {
      const sides = fans[i * 2 + 1];
      context.budget.spend(sides ** 2 * BYTES_PER_PAIR, `a concave polygon of ${sides} corners`);
      const outline = outlineOf(fans[i * 2], sides);
      const flat = flatten(positions, indices, outline);
      const triangles = outline.length > MOST_EARS ? sweepTriangles(flat) : earcut(flat);
      const order = withEveryTriangle(triangles, flat).map((side) => outline[side]);
      for (const list of [indices, ...others]) {
        list.set(
          order.map((corner) => list[corner]),
          outline[0],
        );
      }
      await context.pause();
    }
  }
}

/** Whether two of the fan's triangles face opposite ways. */
function foldsOver(positions: Float32Array, indices: Uint32Array, first: number, sides: number): boolean {
  const a = indices[first] * 3;
  let sumX = 0;
  let sumY = 0;
  let sumZ = 0;
  for (let corner = first; corner < first + (sides - 2) * 3; corner += 3) {
    const b = indices[corner + 1] * 3;
    const c = indices[corner + 2] * 3;
    const x = crossComponent(positions, a, b, c, 1, 2);
    const y = crossComponent(positions, a, b, c, 2, 0);
    const z = crossComponent(positions, a, b, c, 0, 1);
    if (x * sumX + y * sumY + z * sumZ < 0) return true;
    sumX += x;
    sumY += y;
    sumZ += z;
  }
  return false;
}

/** Twice the signed area of a triangle, seen in the plane of the axes `u` and `v`. */
export function crossComponent(
  points: ArrayLike<number>,
  a: number,
  b: number,
  c: number,
  u: number,
  v: number,
): number {
  const forward = (points[b + u] - points[a + u]) * (points[c + v] - points[a + v]);
  return forward - (points[b + v] - points[a + v]) * (points[c + u] - points[a + u]);
}

/** The corners of a fan that go once round its polygon. */
function outlineOf(first: number, sides: number): number[] {
  return Array.from({ length: sides }, (_, side) => (side < 2 ? first + side : first + (side - 2) * 3 + 2));
}

/** The outline in the plane of the two axes where it is largest, running counter-clockwise. */
function flatten(positions: Float32Array, indices: Uint32Array, outline: number[]): number[] {
  const points = outline.map((corner) => indices[corner] * 3);
  const areas = [0, 1, 2].map((u) =>
    points.reduce(
      (sum, b, i) => sum + crossComponent(positions, points[0], points.at(i - 1) ?? b, b, u, (u + 1) % 3),
      0,
    ),
  );
  const sizes = areas.map(Math.abs);
  const axis = sizes.indexOf(Math.max(...sizes));
  const [u, v] = areas[axis] > 0 ? [axis, (axis + 1) % 3] : [(axis + 1) % 3, axis];
  return points.flatMap((point) => [positions[point + u], positions[point + v]]);
}

/** Winds the triangles as their outline is, and adds empty ones for the corners that were needless. */
function withEveryTriangle(triangles: number[], flat: number[]): number[] {
  for (let i = 0; i < triangles.length; i += 3) {
    const [a, b, c] = triangles.slice(i, i + 3);
    if (crossComponent(flat, a * 2, b * 2, c * 2, 0, 1) < 0) triangles.splice(i, 3, a, c, b);
  }
  return Array.from({ length: (flat.length / 2 - 2) * 3 }, (_, i) => triangles[i] ?? 0);
}
