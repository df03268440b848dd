import type { Frame } from '../frame/frame.ts';
import type { CameraData, SceneData } from './types.ts';

/** A pixel of the data view. */
const PIXEL = { u: 0, v: 1, depth: 2, id: 3, length: 4 } as const;

/** Spreads the data view's four floats for each pixel over arrays of their own, in world space. */
export function unpackSceneData(frame: Frame, pixels: Float32Array): SceneData {
  const { width, height, nodes } = frame;
  const { eye, scale, lens } = frame.viewpoint;
  const count = width * height;
  const data = {
    depth: new Float32Array(count),
    normals: new Float32Array(count * 3),
    positions: new Float64Array(count * 3),
    ids: new Uint32Array(count),
  };
  const { right, up, back, spread } = lens;
  for (let row = 0, pixel = 0; row < height; row++) {
    const y = (1 - ((row + 0.5) / height) * 2) * spread[1];
    for (let column = 0; column < width; column++, pixel++) {
      const at = pixel * PIXEL.length;
      const id = pixels[at + PIXEL.id];
      if (id === 0) continue;
      const depth = pixels[at + PIXEL.depth];
      const x = (((column + 0.5) / width) * 2 - 1) * spread[0];
      const widening = lens.perspective ? depth : 1;
      data.ids[pixel] = id;
      data.depth[pixel] = depth / scale;
      writeNormal(data.normals, pixel * 3, pixels[at + PIXEL.u], pixels[at + PIXEL.v]);
      for (let axis = 0; axis < 3; axis++) {
        const offset = (right[axis] * x + up[axis] * y) * widening - back[axis] * depth;
        data.positions[pixel * 3 + axis] = eye[axis] + offset / scale;
      }
    }
  }
  return { width, height, nodes, camera: cameraData(frame), ...data };
}

/** Unfolds the octahedron. The evaluator could do it, but takes a second over a million pixels. */
function writeNormal(normals: Float32Array, at: number, u: number, v: number): void {
  const z = 1 - Math.abs(u) - Math.abs(v);
  const fold = Math.max(-z, 0);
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
