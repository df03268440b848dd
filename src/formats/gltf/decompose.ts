import type { Quaternion, Vector3 } from '../../scene/checks.ts';
import type { Matrix4 } from '../../scene/matrix.ts';
import { axesFrom, crossProduct, dotProduct, lengthOf, times, unit } from '../../scene/vector.ts';

export interface Decomposition {
  readonly translation: Vector3;
  readonly rotation: Quaternion;
  readonly scale: Vector3;
}

/** Takes the matrix T R S apart. A mirror goes into the scale along X. */
export function decompose(m: Readonly<Matrix4>): Decomposition {
  const columns = [0, 4, 8].map((at): Vector3 => [m[at], m[at + 1], m[at + 2]]);
  const [x, y, z] = columns.map(unit);
  const handedness = dotProduct(crossProduct(x, y), z) < 0 ? -1 : 1;
  return {
    translation: [m[12], m[13], m[14]],
    rotation: quaternionOf(completed([times(x, handedness), y, z])),
    scale: [handedness * lengthOf(columns[0]), lengthOf(columns[1]), lengthOf(columns[2])],
  };
}

/** Where a matrix squashes axes to nothing, puts unit axes in their places that make a rotation with the others. */
function completed(axes: readonly Vector3[]): readonly Vector3[] {
  const kept = [0, 1, 2].filter((axis) => axes[axis].some(Boolean));
  if (kept.length === 3) return axes;
  const [next, last] = [1, 2].map((step) => (axis: number) => (axis + step) % 3);
  if (kept.length === 2) {
    return axes.map((own, axis) =>
      kept.includes(axis) ? own : unit(crossProduct(axes[next(axis)], axes[last(axis)])),
    );
  }
  const [only = 2] = kept;
  const { right, up, back } = axesFrom(axes[only]);
  return axes.map((_, axis) => (axis === only ? back : axis === next(only) ? right : up));
}

/** The rotation that has these axes. It starts from the largest component, which keeps it precise (Shepperd 1978). */
function quaternionOf([x, y, z]: readonly Vector3[]): Quaternion {
  const scaled = (parts: Quaternion, largest: number): Quaternion => {
    const factor = 0.5 / Math.sqrt(parts[largest]);
    return [parts[0] * factor, parts[1] * factor, parts[2] * factor, parts[3] * factor];
  };
  const trace = x[0] + y[1] + z[2];
  if (trace > 0) return scaled([y[2] - z[1], z[0] - x[2], x[1] - y[0], 1 + trace], 3);
  if (x[0] > y[1] && x[0] > z[2]) return scaled([1 + 2 * x[0] - trace, x[1] + y[0], z[0] + x[2], y[2] - z[1]], 0);
  if (y[1] > z[2]) return scaled([x[1] + y[0], 1 + 2 * y[1] - trace, y[2] + z[1], z[0] - x[2]], 1);
  return scaled([z[0] + x[2], y[2] + z[1], 1 + 2 * z[2] - trace, x[1] - y[0]], 2);
}
