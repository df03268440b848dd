import type { CameraData, SceneData } from '../renderer/types.ts';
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
  const pixels = new Int32Array(width * height);
  if (channel === 'ids') {
    paintIds(pixels, ids);
  } else if (channel === 'normals') {
    paintRamp(pixels, ids, data.normals, [-1, -1, -1], 255 / 2);
  } else if (channel === 'positions') {
    const spans = [0, 1, 2].map((axis) => spanOfSeen(ids, data.positions, axis));
    const longest = Math.max(...spans.map(([least, greatest]) => greatest - least)) || 1;
    paintRamp(pixels, ids, data.positions, [spans[0][0], spans[1][0], spans[2][0]], 255 / longest);
  } else {
    const [nearest, farthest] = spanOfSeen(ids, data.depth, 0);
    const scale = (DARKEST_DEPTH - 255) / (farthest - nearest || 1);
    const black = nearest - 255 / scale;
    paintRamp(pixels, ids, data.depth, [black, black, black], scale);
  }
  return { width, height, data: new Uint8Array(pixels.buffer) };
}

type Values = Float32Array | Float64Array;

/** A pixel as one word, with red in the lowest byte. */
const OPAQUE_BLACK = 0xff000000 | 0;

/** Paints (value - black) * scale, which must lie from 0 to 255. With one value to a pixel, that makes a grey. */
function paintRamp(pixels: Int32Array, ids: Uint32Array, values: Values, black: Vector3, scale: number): void {
  const size = values.length / ids.length;
  const next = size > 1 ? 1 : 0;
  const [noRed, noGreen, noBlue] = black;
  pixels.fill(OPAQUE_BLACK);
  for (let pixel = 0, at = 0; pixel < ids.length; pixel++, at += size) {
    if (ids[pixel] === 0) continue;
    const red = (values[at] - noRed) * scale + 0.5;
    const green = (values[at + next] - noGreen) * scale + 0.5;
    const blue = (values[at + 2 * next] - noBlue) * scale + 0.5;
    pixels[pixel] = OPAQUE_BLACK | red | (green << 8) | (blue << 16);
  }
}

function paintIds(pixels: Int32Array, ids: Uint32Array): void {
  for (let pixel = 0; pixel < ids.length; pixel++) pixels[pixel] = OPAQUE_BLACK | scrambled(ids[pixel]);
}

function spanOfSeen(ids: Uint32Array, values: Values, component: number): [least: number, greatest: number] {
  const size = values.length / ids.length;
  let least = Infinity;
  let greatest = -Infinity;
  for (let pixel = 0; pixel < ids.length; pixel++) {
    if (ids[pixel] === 0) continue;
    const value = values[pixel * size + component];
    if (value < least) least = value;
    if (value > greatest) greatest = value;
  }
  return [least, greatest];
}

/** Its low three bytes are the id's colour. */
function scrambled(id: number): number {
  return Math.imul(id, ID_SCRAMBLE);
}

function colorOfId(id: number): Vector3 {
  const word = scrambled(id);
  return [word & 255, (word >> 8) & 255, (word >> 16) & 255];
}
