import { CameraView } from '../frame/camera-view.ts';
import { DrawList } from '../frame/draw-list.ts';
import { RayCaster } from '../rays/ray-caster.ts';
import { isEmpty } from '../scene/bounds.ts';
import { between, direction as checkDirection, instanceOf, vector2, vector3 } from '../scene/checks.ts';
import { Camera, cameraFraming, type Node, Scene, type Vector2, type Vector3 } from '../scene/index.ts';
import { transformDirection, transformPoint } from '../scene/matrix.ts';
import type { MeshNode } from '../scene/measure.ts';
import { crossProduct, dotProduct, minus, plus, times, unit } from '../scene/vector.ts';

/** In world space. The direction may have any length. */
export interface Ray {
  origin: Vector3;
  direction: Vector3;
  /** The distances between which hits count. By default, all that lies ahead. */
  near?: number;
  far?: number;
}

/** The ray through a place in the picture, where the top left pixel's centre is [0.5, 0.5]. */
export interface PixelRay {
  pixel: Vector2;
  /** By default, the scene's own. */
  size?: Vector2;
  camera?: Camera;
}

export interface RayHit {
  node: Node;
  /** The index of the triangle in the node's mesh. */
  triangle: number;
  distance: number;
  position: Vector3;
  /** Of the front side, from the mesh's normals where it has any, and without maps. */
  normal: Vector3;
  /** Whether the ray met the front side. */
  front: boolean;
  uv: Vector2 | undefined;
}

const kept = /* @__PURE__ */ new WeakMap<Scene, { list: DrawList; caster: RayCaster }>();

/**
 * The nearest visible triangle along a ray, from either side and whatever its material. The first call builds the
 * scene's hierarchy, and later ones rebuild what has changed.
 *
 * @example
 * const below = raycast(scene, { origin: [0, 10, 0], direction: [0, -1, 0] });
 * const clicked = raycast(scene, { pixel: [320.5, 240.5], size: [640, 480] });
 */
export function raycast(scene: Scene, ray: Ray | PixelRay): RayHit | undefined {
  instanceOf(Scene, 'a Scene')(scene, 'the scene');
  const { list, caster } = kept.get(scene) ?? { list: new DrawList(scene), caster: new RayCaster() };
  kept.set(scene, { list, caster });
  list.update();
  if (isEmpty(list.bounds)) return undefined;
  const line = ray && 'pixel' in ray ? rayThrough(scene, list, ray) : checkRay(ray);
  const found = caster.cast(list, line);
  return found && describeHit(list.nodes[list.instances.idAt(found.slot) - 1], found.triangle, found.weights, line);
}

function checkRay(ray: Ray | undefined): Required<Ray> {
  return {
    origin: vector3(ray?.origin as Vector3, "the ray's origin"),
    direction: unit(checkDirection(ray?.direction as Vector3, "the ray's direction")),
    near: between(0)(ray?.near ?? 0, "the ray's near"),
    far: between(0, Infinity)(ray?.far ?? Infinity, "the ray's far"),
  };
}

function rayThrough(
  scene: Scene,
  list: DrawList,
  { pixel, size = scene.settings.size, camera }: PixelRay,
): Required<Ray> {
  const [[x, y], [width, height]] = [vector2(pixel, 'pixel'), vector2(size, 'size')];
  const aspect = width / height;
  const chosen = instanceOf(Camera, 'a Camera')(camera ?? scene.camera ?? cameraFraming(scene, { aspect }), 'camera');
  const { eye, scale, frustum } = new CameraView(chosen, aspect, list.bounds, list.hasDistantStrays);
  const { right, up, back, spread, perspective } = frustum;
  const aside = plus(times(right, ((2 * x) / width - 1) * spread[0]), times(up, (1 - (2 * y) / height) * spread[1]));
  const direction = perspective ? unit(minus(aside, back)) : times(back, -1);
  const perDepth = -1 / (dotProduct(direction, back) * scale);
  const origin = perspective ? eye : plus(eye, times(aside, 1 / scale));
  return { origin, direction, near: frustum.near * perDepth, far: frustum.far * perDepth };
}

function describeHit(node: MeshNode, triangle: number, [second, third]: Vector2, { origin, direction }: Ray): RayHit {
  const { mesh, worldMatrix } = node;
  const cornersOf = (array: Float32Array, size: number): Vector3[] =>
    Array.from(mesh.indices.subarray(triangle * 3, triangle * 3 + 3), (vertex) => {
      const [x, y, z = 0] = array.subarray(vertex * size, (vertex + 1) * size);
      return [x, y, z];
    });
  const blended = ([a, b, c]: Vector3[]): Vector3 =>
    plus(a, plus(times(minus(b, a), second), times(minus(c, a), third)));
  const [a, b, c] = cornersOf(mesh.positions, 3);
  const position = transformPoint(worldMatrix, plus(mesh.origin, blended([a, b, c])));
  const face = normalInWorld(node, crossProduct(minus(b, a), minus(c, a)));
  const uv = mesh.uvs && blended(cornersOf(mesh.uvs, 2));
  return {
    node,
    triangle,
    distance: dotProduct(minus(position, origin), direction),
    position,
    normal: mesh.normals ? normalInWorld(node, blended(cornersOf(mesh.normals, 3))) : face,
    front: dotProduct(face, direction) < 0,
    uv: uv && [uv[0], uv[1]],
  };
}

/** By the inverse transpose. */
function normalInWorld({ worldMatrix }: Node, normal: Vector3): Vector3 {
  const [x, y, z] = [0, 1, 2].map((axis) => transformDirection(worldMatrix, [0, 0, 0].with(axis, 1) as never));
  const cofactors = [crossProduct(y, z), crossProduct(z, x), crossProduct(x, y)];
  const turned = cofactors.map((cofactor, axis) => times(cofactor, normal[axis])).reduce(plus);
  return unit(times(turned, dotProduct(x, cofactors[0]) < 0 ? -1 : 1));
}
