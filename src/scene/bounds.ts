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
