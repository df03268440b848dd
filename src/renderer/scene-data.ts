import type { Frame } from '../frame/frame.ts';
import { times } from '../scene/vector.ts';
import type { CameraData, SceneData } from './types.ts';

/** A pixel of the data view. */
const PIXEL = { u: 0, v: 1, depth: 2, id: 3, length: 4 } as const;

type Channels = Pick<SceneData, 'depth' | 'normals' | 'positions' | 'ids'>;

/** Spreads the data view's four floats for each pixel over arrays of their own, in world space. */
export function unpackSceneData(frame: Frame, pixels: Float32Array): SceneData {
  const { width, height, nodes } = frame;
  const count = width * height;
  const data = {
    depth: new Float32Array(count),
    normals: new Float32Array(count * 3),
    positions: new Float64Array(count * 3),
    ids: new Uint32Array(count),
  };
  for (let row = 0; row < height; row++) unpackRow(frame, pixels, row, data);
  return { width, height, nodes, camera: cameraData(frame), ...data };
}

function unpackRow({ width, height, viewpoint }: Frame, pixels: Float32Array, row: number, data: Channels): void {
  const { depth: depths, normals, positions, ids } = data;
  const { right, up, back, spread, perspective } = viewpoint.lens;
  const [eyeX, eyeY, eyeZ] = viewpoint.eye;
  const [rightX, rightY, rightZ] = times(right, spread[0]);
  const [upX, upY, upZ] = times(up, (1 - ((row + 0.5) / height) * 2) * spread[1]);
  const [backX, backY, backZ] = back;
  const unit = 1 / viewpoint.scale;
  const columnWidth = 2 / width;
  for (let column = 0, pixel = row * width; column < width; column++, pixel++) {
    const at = pixel * PIXEL.length;
    const id = pixels[at + PIXEL.id];
    if (id === 0) continue;
    const depth = pixels[at + PIXEL.depth] * unit;
    const x = (column + 0.5) * columnWidth - 1;
    const widening = perspective ? depth : unit;
    ids[pixel] = id;
    depths[pixel] = depth;
    writeNormal(normals, pixel * 3, pixels[at + PIXEL.u], pixels[at + PIXEL.v]);
    positions[pixel * 3] = eyeX + ((rightX * x + upX) * widening - backX * depth);
    positions[pixel * 3 + 1] = eyeY + ((rightY * x + upY) * widening - backY * depth);
    positions[pixel * 3 + 2] = eyeZ + ((rightZ * x + upZ) * widening - backZ * depth);
  }
}

/** Unfolds the octahedron. The evaluator could do it, but takes a second over a million pixels. */
function writeNormal(normals: Float32Array, at: number, u: number, v: number): void {
  const z = 1 - Math.abs(u) - Math.abs(v);
  const fold = z < 0 ? -z : 0;
  const x = u < 0 ? u + fold : u - fold;
  const y = v < 0 ? v + fold : v - fold;
  const inverseLength = 1 / Math.sqrt(x * x + y * y + z * z);
  normals[at] = x * inverseLength;
  normals[at + 1] = y * inverseLength;
  normals[at + 2] = z * inverseLength;
}

function cameraData({ width, height, viewpoint: { eye, scale, lens, cameraToWorld } }: Frame): CameraData {
  const focal = (height / 2 / lens.spread[1]) * (lens.perspective ? 1 : scale);
  return {
    projection: lens.perspective ? 'perspective' : 'orthographic',
    width,
    height,
    fx: focal,
    fy: focal,
    cx: width / 2,
    cy: height / 2,
    near: lens.near / scale,
    far: lens.far / scale,
    position: eye,
    cameraToWorld,
  };
}
