// The bulk of a subject: all of it but strays, such as a scanner's false points or a corner with a corrupt coordinate.
import { type Bounds, centerOf, cornersOf, radiusOf } from './bounds.ts';
import type { Vector3 } from './checks.ts';
import { type Matrix4, transformPoint } from './matrix.ts';
import { hasMesh, type MeshNode, meshMatrix, meshNodes, placedPoints } from './measure.ts';
import { CORNERS } from './mesh.ts';
import type { Node } from './node.ts';
import { areaVector, cornersOfPrimitive, type SampledPrimitive, samplePrimitives } from './samples.ts';
import { boundsOfParts, type PlacedPoints } from './span.ts';
import { lengthOf, minus } from './vector.ts';

/**
 * A stray lies more than `factor` times as far from the middle as `share` of the corners do. To show it would shrink
 * the rest to a few pixels. A far corner may be the tip of a thin part, so the points of a cloud get the tighter limit.
 */
const STRAY = { corner: { share: 0.8, factor: 50 }, point: { share: 0.98, factor: 4 } } as const;
/** Far geometry is kept if its area passes this share of its distance squared, as that of a floor or a moon does. */
const VISIBLE_AREA = 1e-3;
/** A line counts as this share of its length wide. */
const LINE_WIDTH = 0.01;
/** Where the nodes that reach far out have more primitives than this, no strays are looked for. */
const MOST_PRIMITIVES_READ = 2 ** 25;

export interface Bulk {
  readonly parts: readonly PlacedPoints[];
  readonly samples: readonly SampledPrimitive[];
}

/** Where most of a subject is. Vertices past the reach of their kind are strays. */
interface Core {
  readonly middle: Vector3;
  readonly cornerReach: number;
  readonly pointReach: number;
}

/** What can be seen at or below `subject`. With `whole`, strays are kept. */
export function bulkOf(subject: Node, whole = false): Bulk {
  const nodes = meshNodes(subject).filter((node) => !isScaledAway(node));
  const samples = samplePrimitives(nodes);
  const parts = nodes.map(placedPoints);
  const core = whole ? undefined : coreOf(samples);
  return { samples, parts: (core && withoutStrays(nodes, parts, core)) ?? parts };
}

/** The box around what framing shows, in world space: without strays, or nodes that a scale of 0 hides. */
export function bulkBounds(subject: Node): Bounds | undefined {
  return boundsOfParts(bulkOf(subject).parts);
}

/** The box around some nodes without their strays, where they have any. `whole` is around all of them. */
export function boundsWithoutStrays(nodes: readonly MeshNode[], whole: Bounds): Bounds | undefined {
  const core = coreOf(samplePrimitives(nodes));
  if (!core) return undefined;
  const furthest = Math.max(...cornersOf(whole).map((corner) => lengthOf(minus(corner, core.middle))));
  if (nodes.every((node) => furthest <= reachFor(node, core))) return undefined;
  const seen = nodes.filter((node) => hasMesh(node) && !isScaledAway(node));
  const parts = seen.map(placedPoints);
  const kept = withoutStrays(seen, parts, core);
  return kept?.some(({ points }, i) => points !== parts[i].points) ? boundsOfParts(kept) : undefined;
}

/** Triangles need two axes to have an area. */
function isScaledAway({ mesh, worldMatrix: m }: MeshNode): boolean {
  const axes = Number(!!(m[0] || m[1] || m[2])) + Number(!!(m[4] || m[5] || m[6])) + Number(!!(m[8] || m[9] || m[10]));
  return axes < (mesh.topology === 'triangles' ? 2 : 1);
}

function coreOf(samples: readonly SampledPrimitive[]): Core | undefined {
  const corners = samples.flatMap((sample) => sample.corners);
  const sorted = (measure: (corner: Vector3) => number): Float64Array => new Float64Array(corners.map(measure)).sort();
  const median = (axis: number): number => sorted((corner) => corner[axis])[corners.length >> 1];
  const middle: Vector3 = [median(0), median(1), median(2)];
  const distances = sorted((corner) => lengthOf(minus(corner, middle)));
  const [cornerReach, pointReach] = [STRAY.corner, STRAY.point].map(
    ({ share, factor }) => distances[Math.floor(share * corners.length)] * factor,
  );
  return cornerReach > 0 ? { middle, cornerReach, pointReach: Math.min(pointReach, cornerReach) } : undefined;
}

function reachFor({ mesh }: MeshNode, core: Core): number {
  return mesh.topology === 'points' ? core.pointReach : core.cornerReach;
}

/** `undefined` where there are no strays to drop. For an ordinary model, the meshes' bounding boxes prove that. */
function withoutStrays(
  nodes: readonly MeshNode[],
  parts: readonly PlacedPoints[],
  core: Core,
): PlacedPoints[] | undefined {
  const outliers = [...nodes.keys()].filter((i) => mayReachPast(nodes[i], parts[i].matrix, core));
  const primitives = outliers.reduce((sum, i) => sum + nodes[i].mesh.primitiveCount, 0);
  if (primitives === 0 || primitives > MOST_PRIMITIVES_READ) return undefined;
  const kept = [...parts];
  let area = 0;
  let furthest = 0;
  for (const i of outliers) {
    const { matrix, points } = parts[i];
    const distanceOf = distanceMeter(matrix, core.middle);
    const reach = reachFor(nodes[i], core);
    const far = farPrimitives(nodes[i], distanceOf, reach);
    area += far.area;
    furthest = Math.max(furthest, far.furthest);
    kept[i] = { matrix, points: pointsWithin(points, distanceOf, reach) };
  }
  return area > VISIBLE_AREA * furthest ** 2 ? undefined : kept;
}

function mayReachPast(node: MeshNode, m: Matrix4, core: Core): boolean {
  const { bounds } = node.mesh;
  const stretch = Math.sqrt(Math.max(...[0, 4, 8].map((at) => m[at] ** 2 + m[at + 1] ** 2 + m[at + 2] ** 2)));
  const distance = lengthOf(minus(transformPoint(m, centerOf(bounds)), core.middle));
  return distance + radiusOf(bounds) * stretch > reachFor(node, core);
}

/** How far the stored point that starts at `points[at]` is from the middle, in world space. */
type DistanceMeter = (points: Float32Array, at: number) => number;

function distanceMeter(m: Matrix4, middle: Vector3): DistanceMeter {
  return (points, at) => {
    let squared = 0;
    for (let axis = 0; axis < 3; axis++) {
      const turned = m[axis] * points[at] + m[4 + axis] * points[at + 1] + m[8 + axis] * points[at + 2];
      squared += (turned + m[12 + axis] - middle[axis]) ** 2;
    }
    return Math.sqrt(squared);
  };
}

/** Measures the lines and triangles with two corners or more past the reach. A single far corner is a stray. */
function farPrimitives(node: MeshNode, distanceOf: DistanceMeter, reach: number): { area: number; furthest: number } {
  const { positions, indices, topology, primitiveCount } = node.mesh;
  const size = CORNERS[topology];
  const matrix = meshMatrix(node);
  const far = { area: 0, furthest: 0 };
  for (let primitive = 0; size > 1 && primitive < primitiveCount; primitive++) {
    let farCorners = 0;
    let furthest = 0;
    for (let corner = primitive * size; corner < (primitive + 1) * size; corner++) {
      const distance = distanceOf(positions, indices[corner] * 3);
      if (distance > reach) farCorners++;
      furthest = Math.max(furthest, distance);
    }
    if (farCorners < 2 || !Number.isFinite(furthest)) continue;
    const corners = cornersOfPrimitive(node.mesh, primitive, matrix);
    far.area += size === 3 ? lengthOf(areaVector(corners)) : LINE_WIDTH * lengthOf(minus(corners[1], corners[0])) ** 2;
    far.furthest = Math.max(far.furthest, furthest);
  }
  return far;
}

function pointsWithin(points: Float32Array, distanceOf: DistanceMeter, reach: number): Float32Array {
  const kept = new Float32Array(points.length);
  let length = 0;
  for (let at = 0; at < points.length; at += 3) {
    if (distanceOf(points, at) <= reach) for (let axis = 0; axis < 3; axis++) kept[length++] = points[at + axis];
  }
  return length === points.length ? points : kept.subarray(0, length);
}
