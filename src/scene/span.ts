// How far meshes reach along a direction. Instances of one mesh are compared by a box and a sphere around it, so that
// only those at the edge of a scene have their vertices read (branch and bound).
import { type Bounds, boundsOfPositions, centerOf, isEmpty, spanAlong } from './bounds.ts';
import type { Vector3 } from './checks.ts';
import type { Matrix4 } from './matrix.ts';
import { minus, times } from './vector.ts';

/** Packed points, and the way from them to world space. Instances share their array. */
export interface PlacedPoints {
  readonly points: Float32Array;
  readonly matrix: Matrix4;
}

/** The least and greatest of dot(direction, point - anchor) over the points in world space. */
export type Span = (direction: Vector3) => [least: number, greatest: number];

/** A box, and a sphere about its centre. */
interface BoundingVolume {
  readonly center: Vector3;
  readonly half: Vector3;
  readonly radius: number;
}

interface Instance extends PlacedPoints {
  readonly volume: BoundingVolume;
}

/** Fewer points than this are read as quickly as they are bounded. */
const FEW_POINTS = 32;
/** After reading this many points for one direction, the other instances count by their volumes. About 50 ms. */
const MOST_POINTS_READ = 2 ** 25;

/** Where there is no finite point, the least lies above the greatest. */
export function spanOf(parts: readonly PlacedPoints[], anchor: Vector3): Span {
  const { singles, instances } = splitInstances(parts);
  return (direction) => {
    let least = -furthestOf(instances, times(direction, -1), anchor);
    let greatest = furthestOf(instances, direction, anchor);
    for (const { points, matrix } of singles) {
      const offset = offsetAlong(matrix, direction, anchor);
      if (!Number.isFinite(offset)) continue;
      const span = spanAlong(points, ...inLocalSpace(matrix, direction));
      least = Math.min(least, span[0] + offset);
      greatest = Math.max(greatest, span[1] + offset);
    }
    // Adding 0 turns -0 into 0.
    return [least + 0, greatest];
  };
}

/** In world space. Nothing where there is no finite point. */
export function boundsOfParts(parts: readonly PlacedPoints[]): Bounds | undefined {
  const span = spanOf(parts, [0, 0, 0]);
  const [x, y, z] = [span([1, 0, 0]), span([0, 1, 0]), span([0, 0, 1])];
  const bounds: Bounds = { min: [x[0], y[0], z[0]], max: [x[1], y[1], z[1]] };
  return isEmpty(bounds) ? undefined : bounds;
}

function splitInstances(parts: readonly PlacedPoints[]): { singles: PlacedPoints[]; instances: Instance[] } {
  const uses = new Map<Float32Array, number>();
  for (const { points } of parts) uses.set(points, (uses.get(points) ?? 0) + 1);
  const volumes = new Map<Float32Array, BoundingVolume>();
  for (const [points, count] of uses)
    if (count > 1 && points.length > FEW_POINTS * 3) volumes.set(points, volumeOf(points));
  const singles: PlacedPoints[] = [];
  const instances: Instance[] = [];
  for (const part of parts) {
    const volume = volumes.get(part.points);
    if (volume) instances.push({ points: part.points, matrix: part.matrix, volume });
    else singles.push(part);
  }
  return { singles, instances };
}

function volumeOf(points: Float32Array): BoundingVolume {
  const box = boundsOfPositions(points);
  const center = centerOf(box);
  const [x, y, z] = center;
  let furthest = 0;
  for (let at = 0; at < points.length; at += 3) {
    const squared = (points[at] - x) ** 2 + (points[at + 1] - y) ** 2 + (points[at + 2] - z) ** 2;
    if (squared > furthest && squared < Infinity) furthest = squared;
  }
  return { center, half: minus(box.max, center), radius: Math.sqrt(furthest) };
}

/** Reads the instances that may reach furthest first, until no other could reach further. */
function furthestOf(instances: readonly Instance[], direction: Vector3, anchor: Vector3): number {
  const limits = instances.map((instance) => reachOfVolume(instance, direction, anchor));
  const first = limits.reduce((best, limit, i) => (limit > limits[best] ? i : best), 0);
  if (!(limits[first] > -Infinity)) return -Infinity;
  let pointsRead = 0;
  const known = new Map<Float32Array, { local: Vector3; reach: number }>();
  const reachOf = ({ points, matrix }: Instance): number => {
    const local = inLocalSpace(matrix, direction);
    const last = known.get(points);
    // Instances that differ only by a translation reach equally far from their origins.
    const isSame = last?.local.every((value, axis) => value === local[axis]);
    const reach = last && isSame ? last.reach : spanAlong(points, ...local)[1];
    if (last && !isSame) pointsRead += points.length / 3;
    known.set(points, { local, reach });
    return reach + offsetAlong(matrix, direction, anchor);
  };

  let furthest = reachOf(instances[first]);
  const rivals = [...limits.keys()].filter((i) => limits[i] > furthest).sort((a, b) => limits[b] - limits[a]);
  for (const i of rivals) {
    if (limits[i] <= furthest) break;
    if (pointsRead > MOST_POINTS_READ) return limits[i];
    furthest = Math.max(furthest, reachOf(instances[i]));
  }
  return furthest;
}

/** No point of the instance lies further along the direction. */
function reachOfVolume({ matrix, volume }: Instance, direction: Vector3, anchor: Vector3): number {
  const { center, half, radius } = volume;
  const [x, y, z] = inLocalSpace(matrix, direction);
  const byBox = Math.abs(x) * half[0] + Math.abs(y) * half[1] + Math.abs(z) * half[2];
  const bySphere = Math.sqrt(x * x + y * y + z * z) * radius;
  const middle = x * center[0] + y * center[1] + z * center[2] + offsetAlong(matrix, direction, anchor);
  const reach = middle + Math.min(byBox, bySphere);
  return Number.isFinite(reach) ? reach : -Infinity;
}

/** The direction that measures stored points as `d` measures them in world space. */
function inLocalSpace(m: Matrix4, d: Vector3): Vector3 {
  return [
    d[0] * m[0] + d[1] * m[1] + d[2] * m[2],
    d[0] * m[4] + d[1] * m[5] + d[2] * m[6],
    d[0] * m[8] + d[1] * m[9] + d[2] * m[10],
  ];
}

function offsetAlong(m: Matrix4, d: Vector3, anchor: Vector3): number {
  return d[0] * (m[12] - anchor[0]) + d[1] * (m[13] - anchor[1]) + d[2] * (m[14] - anchor[2]);
}
