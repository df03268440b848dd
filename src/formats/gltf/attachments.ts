// What a node can carry besides a mesh.
import { Camera } from '../../scene/camera.ts';
import { Light } from '../../scene/light.ts';
import { RADIANS_PER_DEGREE } from '../../scene/matrix.ts';
import { Node } from '../../scene/node.ts';
import type { Accessors } from './accessors.ts';
import { type Cursor, distance, float, type JsonObject, object, oneOf } from './rules.ts';
import { type InstancesJson, type LightJson, nameOf } from './schema.ts';

/** In degrees. */
export const WIDEST_CONE = 90;
const DEFAULT_OUTER_CONE = Math.PI / 4;

const projection = oneOf(['perspective', 'orthographic']);
const perspective = object({ znear: float, zfar: distance }, { yfov: float });
const orthographic = object({ znear: float, zfar: distance }, { ymag: float });

/** `cursor` is at the camera. */
export function readCamera(source: JsonObject, cursor: Cursor, holderName: string): Camera {
  const name = nameOf(source) || holderName;
  if (cursor.enter('type', source.type, projection) === 'orthographic') {
    const { ymag, znear = 0, zfar } = cursor.enter('orthographic', source.orthographic, orthographic);
    const height = 2 * Math.abs(ymag);
    return new Camera({ name, projection: 'orthographic', height, near: Math.max(znear, 0), far: zfar });
  }
  const { yfov, znear, zfar } = cursor.enter('perspective', source.perspective, perspective);
  return new Camera({ name, fov: yfov / RADIANS_PER_DEGREE, near: znear || undefined, far: zfar });
}

export function readLight(source: LightJson, holderName: string): Light {
  const { type, color = [1, 1, 1], intensity = 1, range, spot = {} } = source;
  const light = new Light({
    name: nameOf(source) || holderName,
    type,
    color,
    intensity,
    direction: [0, 0, -1],
    range: (type !== 'directional' && range) || undefined,
  });
  if (type === 'spot') {
    light.angle = Math.min((spot.outerConeAngle ?? DEFAULT_OUTER_CONE) / RADIANS_PER_DEGREE, WIDEST_CONE);
    light.innerAngle = Math.min((spot.innerConeAngle ?? 0) / RADIANS_PER_DEGREE, light.angle);
  }
  return light;
}

export function countInstances({ attributes = {} }: InstancesJson, accessors: Accessors): number {
  const [first] = Object.values(attributes);
  return first === undefined ? 0 : accessors.declared(first).count;
}

/** An empty node in the place of each instance. */
export function readInstances(instances: InstancesJson, accessors: Accessors): Node[] {
  const count = countInstances(instances, accessors);
  const [positions, turns, scales] = Object.entries({ TRANSLATION: 3, ROTATION: 4, SCALE: 3 }).map(([name, size]) => {
    const index = instances.attributes?.[name];
    return index === undefined ? undefined : accessors.at(index).checkShape(name, [size], count).floats;
  });
  return Array.from({ length: count }, (_, i) => {
    const node = new Node();
    if (positions) node.setPosition(positions[3 * i], positions[3 * i + 1], positions[3 * i + 2]);
    if (turns) node.quaternion = [turns[4 * i], turns[4 * i + 1], turns[4 * i + 2], turns[4 * i + 3]];
    if (scales) node.scale = [scales[3 * i], scales[3 * i + 1], scales[3 * i + 2]];
    return node;
  });
}
