// Finds out why a picture shows nothing. Only `isUniform` and `whyNothingToSee` are meant to be quick.
import { crossComponent } from '../formats/geometry/polygons.ts';
import type { Renderer, RenderOptions } from '../renderer/types.ts';
import type { Camera } from '../scene/camera.ts';
import type { Vector3 } from '../scene/checks.ts';
import { DEFAULT_MATERIAL, type Material } from '../scene/material.ts';
import { RADIANS_PER_DEGREE, transformPoint } from '../scene/matrix.ts';
import { type MeshNode, meshMatrix, meshNodes, positionsInUse } from '../scene/measure.ts';
import type { Node } from '../scene/node.ts';
import type { Scene } from '../scene/scene.ts';
import type { HdrPicture, Picture } from '../scene/texture.ts';
import { dotProduct, minus } from '../scene/vector.ts';

const ALPHA = 3;
const TRANSPARENT = 'every surface in view is fully transparent';

/** Whether every pixel is like the first of `sample`. It stops at the first pixel that differs. */
export function isUniform(picture: Picture | HdrPicture, sample = picture): boolean {
  const [words, first] = [wordsOf(picture), wordsOf(sample)];
  const wordsPerPixel = picture.data.BYTES_PER_ELEMENT;
  for (let i = 0; i < wordsPerPixel; i++) if (words[i] !== first[i]) return false;
  for (let i = wordsPerPixel; i < words.length; i++) if (words[i] !== words[i - wordsPerPixel]) return false;
  return true;
}

function wordsOf({ data }: Picture | HdrPicture): Int32Array {
  return new Int32Array(data.buffer, data.byteOffset, data.byteLength / Int32Array.BYTES_PER_ELEMENT);
}

/** Why no camera could see anything of a scene as it stands, if that is so. `guides` do not count. */
export function whyNothingToSee(scene: Scene, guides: readonly Node[] = []): string | undefined {
  const ignored = new Set(guides);
  const nodes = meshNodes(scene).filter((node) => !ignored.has(node));
  if (nodes.length === 0) {
    const hasMesh = scene.descendants().some((node) => node.mesh?.primitiveCount && !ignored.has(node));
    return hasMesh ? 'everything is hidden, or scaled to nothing' : 'there is nothing to draw';
  }
  if (!nodes.some(hasExtent)) return 'no triangle has any area';
  return nodes.every(({ material }) => material?.opacity === 0 && material.alphaMode !== 'opaque')
    ? TRANSPARENT
    : undefined;
}

/**
 * Why a picture of one colour shows nothing, or `undefined` where the subject or a sky fills it.
 * It draws the scene again, with one possible cause after another taken away.
 */
export async function whyBlank(
  renderer: Renderer,
  scene: Scene,
  options: RenderOptions & { camera: Camera },
): Promise<string | undefined> {
  // A white surface vanishes under an even sky, and that picture is right.
  if (scene.sky?.visible && scene.background !== 'transparent') return undefined;
  const { camera } = options;
  const coveredShare = async (): Promise<number> => {
    const { data } = await renderer.render(scene, { ...options, background: 'transparent', ground: false });
    let covered = 0;
    for (let at = ALPHA; at < data.length; at += 4) if (data[at] > 0) covered++;
    return covered / (data.length / 4);
  };
  const share = await coveredShare();
  if (share === 1) return undefined;
  if (share > 0) return 'all that is in view has the colour of the background';
  const fault = whyNothingToSee(scene);
  if (fault) return fault;

  const twoSided = (own: Material): Material => own.clone({ doubleSided: true });
  if (await withMaterials(scene, twoSided, coveredShare)) return 'only the backs of one-sided faces are in view';
  const plain = DEFAULT_MATERIAL.clone({ vertexColors: false });
  if (await withMaterials(scene, () => plain, coveredShare)) return TRANSPARENT;
  if (await withoutClipping(camera, coveredShare)) return "all that is in view is outside the camera's near and far";
  return hasVertexInView(scene, camera, scene.settings.size[0] / scene.settings.size[1])
    ? 'all that is in view is edge-on, or smaller than a pixel'
    : 'the camera looks away from all that there is';
}

async function withMaterials<T>(scene: Scene, change: (own: Material) => Material, work: () => Promise<T>): Promise<T> {
  const originals = new Map(meshNodes(scene).map((node) => [node, node.material]));
  const changed = new Map([...new Set(originals.values())].map((own) => [own, change(own ?? DEFAULT_MATERIAL)]));
  for (const [node, own] of originals) node.material = changed.get(own);
  try {
    return await work();
  } finally {
    for (const [node, own] of originals) node.material = own;
  }
}

async function withoutClipping<T>(camera: Camera, work: () => Promise<T>): Promise<T> {
  const { near, far } = camera;
  Object.assign(camera, { near: undefined, far: undefined });
  try {
    return await work();
  } finally {
    Object.assign(camera, { near, far });
  }
}

/** Lines and points have a width of their own. Triangles need an area, in world space. */
function hasExtent(node: MeshNode): boolean {
  const { topology, positions, indices } = node.mesh;
  if (topology !== 'triangles') return true;
  const toWorld = node.worldMatrix.with(12, 0).with(13, 0).with(14, 0);
  const corners = new Float32Array(9);
  for (let first = 0; first < indices.length; first += 3) {
    for (let i = 0; i < 3; i++) corners.set(transformPoint(toWorld, pointAt(positions, indices[first + i])), 3 * i);
    if ([0, 1, 2].some((axis) => crossComponent(corners, 0, 3, 6, axis, (axis + 1) % 3))) return true;
  }
  return false;
}

function hasVertexInView(scene: Scene, camera: Camera, aspect: number): boolean {
  const { eye, right, up, back } = camera.pose;
  const slope = Math.tan((camera.fov * RADIANS_PER_DEGREE) / 2);
  const isInView = (point: Vector3): boolean => {
    const offset = minus(point, eye);
    const depth = -dotProduct(offset, back);
    const halfHeight = camera.projection === 'orthographic' ? camera.height / 2 : depth * slope;
    const [across, upward] = [Math.abs(dotProduct(offset, right)), Math.abs(dotProduct(offset, up))];
    return depth > 0 && across <= halfHeight * aspect && upward <= halfHeight;
  };
  return meshNodes(scene).some((node) => {
    const [positions, toWorld] = [positionsInUse(node.mesh), meshMatrix(node)];
    for (let vertex = 0; vertex < positions.length / 3; vertex++) {
      if (isInView(transformPoint(toWorld, pointAt(positions, vertex)))) return true;
    }
    return false;
  });
}

function pointAt(positions: Float32Array, vertex: number): Vector3 {
  return [positions[3 * vertex], positions[3 * vertex + 1], positions[3 * vertex + 2]];
}
