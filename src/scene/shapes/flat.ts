// Shapes with flat faces. Each is centred on the origin, and a picture covers each face once.
import { type Check, positive, type Vector2, type Vector3, vector2, vector3 } from '../checks.ts';
import type { Mesh } from '../mesh.ts';
import { crossProduct, plus, times, unit } from '../vector.ts';
import { madeFrom, segmentCount, withDefaults } from './parameters.ts';
import { meshOf, type Patch } from './patch.ts';

export interface PlaneOptions {
  /** Along X and Z. [1] */
  size?: number | Vector2;
  /** Quads along each side. [1] */
  segments?: number;
}

export interface BoxOptions {
  /** Along X, Y and Z. [1] */
  size?: number | Vector3;
  /** Quads along each edge. [1] */
  segments?: number;
}

/** A rectangle that faces +Y. The top of its picture is towards -Z. */
export function plane(options: PlaneOptions = {}): Mesh {
  const { size, segments } = withDefaults(options, { size: [1, sides(vector2)], segments: [1, segmentCount(1)] });
  const [x, z] = typeof size === 'number' ? [size, size] : size;
  return madeFrom('plane', options, meshOf(rectangle([0, 0, 0], [x, 0, 0], [0, 0, -z], segments)));
}

export function box(options: BoxOptions = {}): Mesh {
  const { size, segments } = withDefaults(options, { size: [1, sides(vector3)], segments: [1, segmentCount(1)] });
  const [x, y, z] = typeof size === 'number' ? [size, size, size] : size;
  const faces = [1, -1].flatMap((side) => [
    rectangle([(side * x) / 2, 0, 0], [0, 0, -side * z], [0, y, 0], segments),
    rectangle([0, (side * y) / 2, 0], [x, 0, 0], [0, 0, -side * z], segments),
    rectangle([0, 0, (side * z) / 2], [side * x, 0, 0], [0, y, 0], segments),
  ]);
  return madeFrom('box', options, meshOf(...faces));
}

function rectangle(center: Vector3, across: Vector3, upward: Vector3, segments: number): Patch {
  const normal = crossProduct(unit(across), unit(upward));
  // From whole numbers, so that faces which count an edge from opposite ends agree on it to the last bit.
  const fromMiddle = (step: number): number => (2 * step - segments) / (2 * segments);
  return {
    columns: segments,
    rows: segments,
    vertexAt: (column, row) => ({
      position: plus(center, plus(times(across, fromMiddle(column)), times(upward, fromMiddle(row)))),
      normal,
      uv: [column / segments, row / segments],
    }),
  };
}

function sides<T extends readonly number[]>(vector: Check<T>): Check<number | T> {
  return (value, name) => {
    for (const side of typeof value === 'number' ? [value] : vector(value, name)) positive(side, name);
    return value;
  };
}
