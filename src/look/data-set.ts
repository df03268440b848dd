import type { CameraData, SceneData } from '../renderer/types.ts';
import { type Bounds, boundsOfPoints } from '../scene/bounds.ts';
import type { Vector3 } from '../scene/checks.ts';
import type { Picture } from '../scene/texture.ts';
import { dotProduct, times } from '../scene/vector.ts';

export const DATA_CHANNELS = ['depth', 'normals', 'positions', 'ids'] as const;
export type DataChannel = (typeof DATA_CHANNELS)[number];

/** What a data set needs to know beside the arrays. Matrices are lists of rows, as NumPy reads them. */
export interface DataDescription extends Omit<CameraData, 'cameraToWorld'> {
  intrinsics: number[][];
  /** The camera looks along its -Z, with +Y up, as in OpenGL and Blender. */
  cameraToWorld: number[][];
  /** To axes with +Z forward and +Y down, as in OpenCV. */
  extrinsics: number[][];
  /** The nodes that are seen, each with its colour in the picture of ids. */
  objects: { id: number; name: string; color: Vector3 }[];
}

/** Odd, so that no two ids share a colour, and near 2^24 over the golden ratio, so that neighbours differ. */
const ID_SCRAMBLE = 0x9e3779;
/** The farthest depth stays brighter than the black of the background. */
const DARKEST_DEPTH = 32;

export function describeData({ camera, ids, nodes }: SceneData): DataDescription {
  const { fx, fy, cx, cy, position, cameraToWorld: m } = camera;
  const axis = (column: number): Vector3 => [m[4 * column], m[4 * column + 1], m[4 * column + 2]];
  const openCvAxes = [axis(0), times(axis(1), -1), times(axis(2), -1)];
  const seen = new Uint8Array(nodes.length + 1);
  for (let i = 0; i < ids.length; i++) seen[ids[i]] = 1;
  return {
    ...camera,
    intrinsics: [
      [fx, 0, cx],
      [0, fy, cy],
      [0, 0, 1],
    ],
    cameraToWorld: [0, 1, 2, 3].map((row) => [m[row], m[4 + row], m[8 + row], m[12 + row]]),
    extrinsics: [...openCvAxes.map((row) => [...row, -dotProduct(row, position)]), [0, 0, 0, 1]],
    objects: nodes.flatMap(({ name }, i) => (seen[i + 1] ? [{ id: i + 1, name, color: colorOfId(i + 1) }] : [])),
  };
}

/** One channel as an 8-bit picture, with nothing blended at edges, and black where nothing is drawn. */
export function dataPicture(data: SceneData, channel: DataChannel): Picture<Uint8Array> {
  const { width, height, ids } = data;
  const level = LEVELS[channel](data);
  const rgba = new Uint8Array(width * height * 4);
  for (let pixel = 0; pixel < ids.length; pixel++) {
    rgba[pixel * 4 + 3] = 255;
    if (ids[pixel] === 0) continue;
    for (let component = 0; component < 3; component++) rgba[pixel * 4 + component] = level(pixel, component) + 0.5;
  }
  return { width, height, data: rgba };
}

/** For each channel, the value from 0 to 255 of a pixel's red, green or blue. */
const LEVELS: Record<DataChannel, (data: SceneData) => (pixel: number, component: number) => number> = {
  depth({ depth, ids }) {
    const { min, max } = boundsOfSeen(ids, (pixel) => depth[pixel]);
    const scale = (255 - DARKEST_DEPTH) / (max[0] - min[0] || 1);
    return (pixel) => 255 - (depth[pixel] - min[0]) * scale;
  },
  normals({ normals }) {
    return (pixel, axis) => (normals[pixel * 3 + axis] + 1) * 127.5;
  },
  positions({ positions, ids }) {
    const { min, max } = boundsOfSeen(ids, (pixel, axis) => positions[pixel * 3 + axis]);
    const scale = 255 / (Math.max(max[0] - min[0], max[1] - min[1], max[2] - min[2]) || 1);
    return (pixel, axis) => (positions[pixel * 3 + axis] - min[axis]) * scale;
  },
  ids({ ids }) {
    return (pixel, component) => componentOfId(ids[pixel], component);
  },
};

function boundsOfSeen(ids: Uint32Array, valueAt: (pixel: number, axis: number) => number): Bounds {
  const points = new Float64Array(ids.length * 3);
  let length = 0;
  for (let pixel = 0; pixel < ids.length; pixel++) {
    if (ids[pixel] !== 0) for (let axis = 0; axis < 3; axis++) points[length++] = valueAt(pixel, axis);
  }
  return boundsOfPoints(points.subarray(0, length));
}

function componentOfId(id: number, component: number): number {
  return (Math.imul(id, ID_SCRAMBLE) >> (8 * component)) & 255;
}

function colorOfId(id: number): Vector3 {
  return [componentOfId(id, 0), componentOfId(id, 1), componentOfId(id, 2)];
}
