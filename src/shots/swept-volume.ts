// Swept volumes: point clouds of everywhere that a moving subject goes, so that one camera can frame a whole sequence.
import { boundsOfPositions, cornersOf } from '../scene/bounds.ts';
import { bulkOf } from '../scene/bulk.ts';
import type { Vector3 } from '../scene/checks.ts';
import { Mesh } from '../scene/mesh.ts';
import type { Scene } from '../scene/scene.ts';
import type { PlacedPoints } from '../scene/span.ts';

/** Past this many points in all, only some of the moments are looked at. */
const MOST_POINTS = 4_000_000;
const RINGS = 64;
const POINTS_PER_RING = 48;

/** The vertices of the scene's bulk in world space, at each of the moments. Leaves the scene at the last that it looked at. */
export function sweptThrough(scene: Scene, moments: readonly number[], origin: Vector3, whole?: boolean): Mesh {
  const pointsNow = (): readonly PlacedPoints[] => withInstancesBoxed(bulkOf(scene, whole).parts);
  const stride = Math.ceil((pointCount(pointsNow()) * moments.length) / MOST_POINTS) || 1;
  const parts: Float32Array[] = [];
  for (let i = 0; i < moments.length; i += stride) {
    scene.time = moments[i];
    for (const part of pointsNow()) parts.push(worldPoints(part, origin));
  }
  const positions = new Float32Array(parts.reduce((sum, part) => sum + part.length, 0));
  let filled = 0;
  for (const part of parts) {
    positions.set(part, filled);
    filled += part.length;
  }
  return new Mesh({ topology: 'points', positions, origin });
}

/** Rings around the shape that points make as they turn about the upright line through their origin. */
export function revolved({ positions, bounds, origin }: Mesh): Mesh {
  const bottom = bounds.min[1];
  const step = (bounds.max[1] - bottom) / (RINGS - 1);
  const radii = new Float64Array(RINGS).fill(-1);
  for (let i = 0; i < positions.length; i += 3) {
    const ring = step > 0 ? Math.round((positions[i + 1] - bottom) / step) : 0;
    const radius = Math.sqrt(positions[i] ** 2 + positions[i + 2] ** 2);
    if (radius > radii[ring]) radii[ring] = radius;
  }
  const points: number[] = [];
  for (const [ring, radius] of radii.entries()) {
    if (radius < 0) continue;
    for (let i = 0; i < POINTS_PER_RING; i++) {
      const angle = (2 * Math.PI * i) / POINTS_PER_RING;
      points.push(radius * Math.sin(angle), bottom + ring * step, radius * Math.cos(angle));
    }
  }
  return new Mesh({ topology: 'points', positions: points, origin });
}

function pointCount(parts: readonly PlacedPoints[]): number {
  return parts.reduce((sum, { points }) => sum + points.length / 3, 0);
}

/** Where there are too many points, each instance of a mesh but the first stands for the corners of its box. */
function withInstancesBoxed(parts: readonly PlacedPoints[]): readonly PlacedPoints[] {
  if (pointCount(parts) <= MOST_POINTS) return parts;
  const boxes = new Map<Float32Array, Float32Array>();
  return parts.map(({ points, matrix }) => {
    const box = boxes.get(points);
    if (!box) boxes.set(points, Float32Array.from(cornersOf(boundsOfPositions(points)).flat()));
    return { points: box ?? points, matrix };
  });
}

function worldPoints({ points: local, matrix: m }: PlacedPoints, origin: Vector3): Float32Array {
  const world = new Float32Array(local.length);
  for (let axis = 0; axis < 3; axis++) {
    const offset = m[12 + axis] - origin[axis];
    for (let i = 0; i < local.length; i += 3) {
      world[i + axis] = m[axis] * local[i] + m[4 + axis] * local[i + 1] + m[8 + axis] * local[i + 2] + offset;
    }
  }
  return world;
}
