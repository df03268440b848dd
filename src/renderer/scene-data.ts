import type { Frame } from '../frame/frame.ts';
import { pointInView } from '../frame/lens.ts';
import type { Vector3 } from '../scene/index.ts';
import { unit } from '../scene/vector.ts';
import { fromOctahedron } from '../shading/views.ts';
import type { CameraData, SceneData } from './types.ts';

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
  for (let pixel = 0; pixel < count; pixel++) {
    const id = pixels[pixel * 4 + 3];
    if (id === 0) continue;
    const depth = pixels[pixel * 4 + 2];
    const x = (((pixel % width) + 0.5) / width) * 2 - 1;
    const y = 1 - ((Math.floor(pixel / width) + 0.5) / height) * 2;
    const position = pointInView(lens, x, y, depth);
    const normal = unit(fromOctahedron([pixels[pixel * 4], pixels[pixel * 4 + 1]]) as Vector3);
    data.ids[pixel] = id;
    data.depth[pixel] = depth / scale;
    for (let axis = 0; axis < 3; axis++) {
      data.normals[pixel * 3 + axis] = normal[axis];
      data.positions[pixel * 3 + axis] = eye[axis] + position[axis] / scale;
    }
  }
  return { width, height, nodes, camera: cameraData(frame), ...data };
}

function cameraData({ width, height, viewpoint: { eye, scale, lens } }: Frame): CameraData {
  const focal = (height / 2 / lens.spread[1]) * (lens.perspective ? 1 : scale);
  return {
    projection: lens.perspective ? 'perspective' : 'orthographic',
    ...{ width, height, fx: focal, fy: focal, cx: width / 2, cy: height / 2 },
    near: lens.near / scale,
    far: lens.far / scale,
    position: eye,
    cameraToWorld: [...lens.right, 0, ...lens.up, 0, ...lens.back, 0, ...eye, 1],
  };
}
