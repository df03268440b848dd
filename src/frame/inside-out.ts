import { centerOf } from '../scene/bounds.ts';
import type { Mesh, Vector3 } from '../scene/index.ts';
import { crossProduct, dotProduct, lengthOf, minus, plus } from '../scene/vector.ts';

/** A shell counts as closed where its openings add up to less than this share of its area. */
const OPENING = 1e-5;

/**
 * Whether a mesh is a closed shell whose triangles all face its middle, such as a dome around a scene. Where it is
 * one-sided the camera sees into it, and so must the lights, or all that shows of it would be dark.
 */
export function isInsideOut({ positions, indices, bounds }: Mesh): boolean {
  const middle = centerOf(bounds);
  const cornerAt = (index: number): Vector3 => {
    const at = indices[index] * 3;
    return [positions[at], positions[at + 1], positions[at + 2]];
  };
  let [total, opening]: [number, Vector3] = [0, [0, 0, 0]];
  for (let i = 0; i < indices.length; i += 3) {
    const corner = cornerAt(i);
    const area = crossProduct(minus(cornerAt(i + 1), corner), minus(cornerAt(i + 2), corner));
    if (lengthOf(area) > 0 && !(dotProduct(area, minus(middle, corner)) > 0)) return false;
    [total, opening] = [total + lengthOf(area), plus(opening, area)];
  }
  return lengthOf(opening) < total * OPENING;
}
