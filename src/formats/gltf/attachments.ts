// What a node can carry besides a mesh.
import type { GLTF, Camera as GltfCamera } from '@gltf-transform/core';
import type { Light as GltfLight } from '@gltf-transform/extensions';
import { Camera } from '../../scene/camera.ts';
import { Light } from '../../scene/light.ts';
import { RADIANS_PER_DEGREE } from '../../scene/matrix.ts';
import { Node } from '../../scene/node.ts';
import type { Accessors } from './accessors.ts';

const WIDEST_CONE = 90;

interface Instances {
  readonly attributes?: Partial<Record<string, number>>;
}

interface NodeExtensions {
  readonly EXT_mesh_gpu_instancing?: Instances;
  readonly KHR_lights_punctual?: { readonly light: number };
  readonly KHR_node_visibility?: { readonly visible?: boolean };
}

export function extensionsOf(node: GLTF.INode): NodeExtensions {
  return node.extensions ?? {};
}

export function readCamera(camera: GltfCamera, holderName: string): Camera {
  const name = camera.getName() || holderName;
  const near = camera.getZNear();
  if (camera.getType() === 'orthographic') {
    const height = 2 * Math.abs(camera.getYMag());
    return new Camera({ name, projection: 'orthographic', height, near: Math.max(near, 0), far: camera.getZFar() });
  }
  const far = Number.isFinite(camera.getZFar()) ? camera.getZFar() : undefined;
  return new Camera({ name, fov: camera.getYFov() / RADIANS_PER_DEGREE, near: near || undefined, far });
}

export function readLight(light: GltfLight, holderName: string): Light {
  const type = light.getType();
  const result = new Light({
    name: light.getName() || holderName,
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

export function countInstances({ attributes = {} }: Instances, accessors: Accessors): number {
  const [first] = Object.values(attributes);
  return first === undefined ? 0 : accessors.at(first).count;
}

/** An empty node in the place of each instance. */
export function readInstances(instances: Instances, accessors: Accessors): Node[] {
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
