import { LocalImages } from '../cpu/local-images.ts';
import type { Frame } from '../frame/frame.ts';
import { levelOf, namedImage } from '../frame/images.ts';
import { addInt, floatOf, mulInt, toInt } from '../language/index.ts';
import { times } from '../scene/vector.ts';
import type { ImageKernel } from '../shading/filters/kernel.ts';
import { fromOctahedron } from '../shading/octahedral.ts';
import type { CameraData, SceneData } from './types.ts';

/** A pixel of the data view. */
const PIXEL = { u: 0, v: 1, depth: 2, id: 3, length: 4 } as const;

type Channels = Pick<SceneData, 'depth' | 'normals' | 'positions' | 'ids'>;

/** Normals are decoded for this many pixels at a time. */
const RUN = 2 ** 16;

/** Its buffer is a run of the data view's pixels. */
const DECODE_NORMALS: ImageKernel = {
  key: 'decode normals',
  run({ pixel: [index], word }) {
    const [u, v] = [PIXEL.u, PIXEL.v].map((part) => floatOf(word(addInt(mulInt(toInt(index), PIXEL.length), part))));
    return [...fromOctahedron([u, v]), 0];
  },
};

/** Spreads the data view's four floats for each pixel over arrays of their own, in world space. */
export class DataUnpacker {
  readonly #images = new LocalImages();

  unpack(frame: Frame, pixels: Float32Array): SceneData {
    const { width, height, nodes } = frame;
    const count = width * height;
    const data = {
      depth: new Float32Array(count),
      normals: new Float32Array(count * 3),
      positions: new Float64Array(count * 3),
      ids: new Uint32Array(count),
    };
    for (let row = 0; row < height; row++) unpackRow(frame, pixels, row, data);
    for (let first = 0; first < count; first += RUN) {
      copyNormals(
        this.#decodeNormals(pixels.subarray(first * PIXEL.length, (first + RUN) * PIXEL.length)),
        first,
        data,
      );
    }
    return { width, height, nodes, camera: cameraData(frame), ...data };
  }

  /** Four floats for each pixel. */
  #decodeNormals(pixels: Float32Array): Float32Array {
    const output = levelOf(namedImage('normals', [pixels.length / PIXEL.length, 1], 'rgba32float'));
    this.#images.run([{ kind: 'image', kernel: DECODE_NORMALS, inputs: [], buffer: [pixels], output }]);
    const { buffer, byteOffset } = this.#images.bytesOf(output);
    return new Float32Array(buffer, byteOffset, pixels.length);
  }
}

function copyNormals(decoded: Float32Array, first: number, { normals, ids }: Channels): void {
  for (let from = 0, pixel = first; from < decoded.length; from += 4, pixel++) {
    if (ids[pixel] === 0) continue;
    for (let axis = 0; axis < 3; axis++) normals[pixel * 3 + axis] = decoded[from + axis];
  }
}

function unpackRow({ width, height, cameraView }: Frame, pixels: Float32Array, row: number, data: Channels): void {
  const { depth: depths, positions, ids } = data;
  const { right, up, back, spread, perspective } = cameraView.frustum;
  const [eyeX, eyeY, eyeZ] = cameraView.eye;
  const [rightX, rightY, rightZ] = times(right, spread[0]);
  const [upX, upY, upZ] = times(up, (1 - ((row + 0.5) / height) * 2) * spread[1]);
  const [backX, backY, backZ] = back;
  const unit = 1 / cameraView.scale;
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
    positions[pixel * 3] = eyeX + ((rightX * x + upX) * widening - backX * depth);
    positions[pixel * 3 + 1] = eyeY + ((rightY * x + upY) * widening - backY * depth);
    positions[pixel * 3 + 2] = eyeZ + ((rightZ * x + upZ) * widening - backZ * depth);
  }
}

function cameraData({ width, height, cameraView: { eye, scale, frustum, cameraToWorld } }: Frame): CameraData {
  const focal = (height / 2 / frustum.spread[1]) * (frustum.perspective ? 1 : scale);
  return {
    projection: frustum.perspective ? 'perspective' : 'orthographic',
    width,
    height,
    fx: focal,
    fy: focal,
    cx: width / 2,
    cy: height / 2,
    near: frustum.near / scale,
    far: frustum.far / scale,
    position: eye,
    cameraToWorld,
  };
}
