// A glTF node's transform as the position, quaternion and scale that a `Node` has.
import type { Quaternion, Vector3 } from '../../scene/checks.ts';
import { identity } from '../../scene/matrix.ts';
import type { Node } from '../../scene/node.ts';
import { compose } from '../../scene/transform.ts';
import { decompose } from './decompose.ts';
import type { NodeJson } from './schema.ts';

/** Allows for quaternions that are written with few digits. */
const UNIT_TOLERANCE = 0.005;

interface Placement {
  readonly translation?: Vector3;
  readonly rotation?: Quaternion;
  readonly scale?: Vector3;
}

export function place(node: Node, source: NodeJson): void {
  const { translation, rotation, scale } = withUnitRotation(source.matrix ? decompose(source.matrix) : source);
  if (translation) node.position = translation;
  if (scale) node.scale = scale;
  if (rotation) node.quaternion = rotation;
}

/** A quaternion that is not of unit length also stretches. Its author saw that, since viewers use it as it is. */
function withUnitRotation(given: Placement): Placement {
  const { translation = [0, 0, 0], rotation, scale = [1, 1, 1] } = given;
  if (!rotation || Math.abs(Math.hypot(...rotation) - 1) <= UNIT_TOLERANCE) return given;
  const matrix = identity();
  compose(matrix, [...translation, ...rotation, ...scale]);
  return decompose(matrix);
}
