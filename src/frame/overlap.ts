import { cornersOf } from '../scene/bounds.ts';
import type { Vector3 } from '../scene/index.ts';
import { crossProduct, dotProduct, minus, plus, times } from '../scene/vector.ts';
import type { Frustum } from './frustum.ts';

/** A box or a frustum, as eight corners in the order of `cornersOf`: bits 0, 1 and 2 of the index pick the side. */
export type Hexahedron = readonly Vector3[];

const AXES = [1, 2, 4];

/** The part of a view between two depths. */
export function sliceOfView(frustum: Frustum, near: number, far: number): Hexahedron {
  return cornersOf({ min: [-1, -1, near], max: [1, 1, far] }).map((corner) => pointInView(frustum, ...corner));
}

/** The point at a depth whose place in the window is (x, y), each from -1 to 1. */
function pointInView(frustum: Frustum, x: number, y: number, depth: number): Vector3 {
  const { eye, right, up, back, center, spread } = frustum;
  const widening = frustum.perspective ? depth : 1;
  const across = times(right, (center[0] + x * spread[0]) * widening);
  const upward = times(up, (center[1] + y * spread[1]) * widening);
  return plus(plus(eye, times(back, -depth)), plus(across, upward));
}

/** The corners of what two of them share: the ends of each one's edges, cut to the other. */
export function sharedCorners(a: Hexahedron, b: Hexahedron): Vector3[] {
  return [...edgesInside(a, b), ...edgesInside(b, a)];
}

function edgesInside(corners: Hexahedron, other: Hexahedron): Vector3[] {
  const sides = AXES.flatMap((axis) => [0, axis].map((side) => heightOverSide(other, side, axis)));
  const edges = AXES.flatMap((axis) => corners.flatMap((start, i) => (i & axis ? [] : [[start, corners[i | axis]]])));
  return edges.flatMap(([start, end]) => {
    let [enters, leaves] = [0, 1];
    for (const height of sides) {
      const [first, last] = [height(start), height(end)];
      if (first < 0 && last < 0) return [];
      if (first < 0) enters = Math.max(enters, first / (first - last));
      if (last < 0) leaves = Math.min(leaves, first / (first - last));
    }
    return enters > leaves ? [] : [enters, leaves].map((share) => plus(start, times(minus(end, start), share)));
  });
}

/** Above 0 on the inside of the face through `corner` that the edges along `axis` leave. */
function heightOverSide(corners: Hexahedron, corner: number, axis: number): (point: Vector3) => number {
  const from = (index: number): Vector3 => minus(corners[corner ^ index], corners[corner]);
  const [first, second] = AXES.filter((other) => other !== axis);
  const normal = crossProduct(from(first), from(second));
  const inward = Math.sign(dotProduct(normal, from(axis)));
  return (point) => dotProduct(normal, minus(point, corners[corner])) * inward;
}
