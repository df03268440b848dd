import type { Vector3 } from './checks.ts';

/** A box along the axes. An empty one has `min` above `max`. */
export interface Bounds {
  readonly min: Vector3;
  readonly max: Vector3;
}

export function isEmpty(bounds: Bounds): boolean {
  return !(bounds.min[0] <= bounds.max[0]);
}

export function centerOf({ min, max }: Bounds): Vector3 {
  return [(min[0] + max[0]) / 2, (min[1] + max[1]) / 2, (min[2] + max[2]) / 2];
}

/** The radius of the sphere through the box's corners. */
export function radiusOf({ min, max }: Bounds): number {
  return Math.hypot(max[0] - min[0], max[1] - min[1], max[2] - min[2]) / 2;
}

export function cornersOf({ min, max }: Bounds): Vector3[] {
  return Array.from({ length: 8 }, (_, i) => [(i & 1 ? max : min)[0], (i & 2 ? max : min)[1], (i & 4 ? max : min)[2]]);
}

/** The box around packed x, y, z triples. A coordinate that is not finite is passed over. */
export function boundsOfPoints(points: ArrayLike<number>): Bounds {
  let [minX, minY, minZ] = [Infinity, Infinity, Infinity];
  let [maxX, maxY, maxZ] = [-Infinity, -Infinity, -Infinity];
  for (let i = 0; i < points.length; i += 3) {
    const x = points[i];
    const y = points[i + 1];
    const z = points[i + 2];
    if (x < minX && x > -Infinity) minX = x;
    if (x > maxX && x < Infinity) maxX = x;
    if (y < minY && y > -Infinity) minY = y;
    if (y > maxY && y < Infinity) maxY = y;
    if (z < minZ && z > -Infinity) minZ = z;
    if (z > maxZ && z < Infinity) maxZ = z;
  }
  return { min: [minX, minY, minZ], max: [maxX, maxY, maxZ] };
}

/** Points in one call of the inner loop. V8 optimises a function better between calls than during one. */
const POINTS_AT_ONCE = 1024;
const span = /* @__PURE__ */ new Float64Array(2);

/** The least and greatest of a x + b y + c z over packed points, where it is finite. */
export function spanAlong(points: Float32Array, a: number, b: number, c: number): [least: number, greatest: number] {
  span[0] = Infinity;
  span[1] = -Infinity;
  for (let start = 0; start < points.length; start += POINTS_AT_ONCE * 3) {
    widenSpan(points, start, Math.min(start + POINTS_AT_ONCE * 3, points.length), a, b, c);
  }
  return [span[0], span[1]];
}

function widenSpan(points: Float32Array, start: number, end: number, a: number, b: number, c: number): void {
  let least = span[0];
  let greatest = span[1];
  for (let i = start; i < end; i += 3) {
    const along = a * points[i] + b * points[i + 1] + c * points[i + 2];
    if (along < least && along > -Infinity) least = along;
    if (along > greatest && along < Infinity) greatest = along;
  }
  span[0] = least;
  span[1] = greatest;
}

/** The box around a mesh's positions. It reuses `spanAlong`, which V8 has usually optimised during framing. */
export function boundsOfPositions(points: Float32Array): Bounds {
  const [x, y, z] = [spanAlong(points, 1, 0, 0), spanAlong(points, 0, 1, 0), spanAlong(points, 0, 0, 1)];
  return { min: [x[0], y[0], z[0]], max: [x[1], y[1], z[1]] };
}
