// What a node can carry besides a mesh.
import type { Camera as GltfCamera, Node as GltfNode } from '@gltf-transform/core';
import type { Light as GltfLight, InstancedMesh } from '@gltf-transform/extensions';
import { Camera } from '../../scene/camera.ts';
import { Light } from '../../scene/light.ts';
import { RADIANS_PER_DEGREE } from '../../scene/matrix.ts';
import { Node } from '../../scene/node.ts';
import { checkShape, floatsOf } from './accessors.ts';

const WIDEST_CONE = 90;

export function readCamera(camera: GltfCamera, holder: GltfNode): Camera {
  const name = camera.getName() || holder.getName();
  const near = camera.getZNear();
  if (camera.getType() === 'orthographic') {
    const height = 2 * Math.abs(camera.getYMag());
    return new Camera({ name, projection: 'orthographic', height, near: Math.max(near, 0), far: camera.getZFar() });
  }
  const far = Number.isFinite(camera.getZFar()) ? camera.getZFar() : undefined;
  return new Camera({ name, fov: camera.getYFov() / RADIANS_PER_DEGREE, near: near || undefined, far });
}

export function readLight(light: GltfLight, holder: GltfNode): Light {
  const type = light.getType();
  const result = new Light({
    name: light.getName() || holder.getName(),
    type,
    color: light.getColor(),
    intensity: light.getIntensity(),
    direction: [0, 0, -1],
    range: (type !== 'directional' && light.getRange()) || undefined,
  });
  if (type === 'spot') {
    result.angle = Math.min(light.getOuterConeAngle() / RADIANS_PER_DEGREE, WIDEST_CONE);
    result.innerAngle = Math.min(light.getInnerConeAngle() / RADIANS_PER_DEGREE, result.angle);
  }
  return result;
}

export function countInstances(instances: InstancedMesh): number {
  return instances.listAttributes()[0]?.getCount() ?? 0;
}

/** An empty node in the place of each instance. */
export function readInstances(instances: InstancedMesh): Node[] {
  const count = countInstances(instances);
  const [positions, turns, scales] = Object.entries({ TRANSLATION: 3, ROTATION: 4, SCALE: 3 }).map(([name, size]) => {
    const accessor = instances.getAttribute(name);
    return accessor && floatsOf(checkShape(name, accessor, [size], count));
  });
  return Array.from({ length: count }, (_, i) => {
    const node = new Node();
    if (positions) node.setPosition(positions[3 * i], positions[3 * i + 1], positions[3 * i + 2]);
    if (turns) node.quaternion = [turns[4 * i], turns[4 * i + 1], turns[4 * i + 2], turns[4 * i + 3]];
    if (scales) node.scale = [scales[3 * i], scales[3 * i + 1], scales[3 * i + 2]];
    return node;
  });
}
