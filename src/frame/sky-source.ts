// Reads a sky's pictures, in whichever layout they come, along directions.
import { CatchlightError, type ColorSpace, type Sky, type SkyPicture, srgbToLinear } from '../scene/index.ts';

export interface SkySource {
  /** The width of an equirectangular map with the same detail. */
  readonly width: number;
  /** Writes the linear colour in the unit direction (x, y, z), which is at (u, v) in an equirectangular map. */
  read(out: Float32Array, at: number, x: number, y: number, z: number, u: number, v: number): void;
}

/** A square of a picture that holds one face of a cube. */
interface Face {
  readonly picture: SkyPicture;
  readonly left: number;
  readonly top: number;
  readonly width: number;
  readonly height: number;
  readonly upsideDown?: boolean;
}

/** The column and row of +X, -X, +Y, -Y, +Z and -Z. */
const WIDE_CROSS = [
  [2, 1],
  [0, 1],
  [1, 0],
  [1, 2],
  [1, 1],
  [3, 1],
];
const TALL_CROSS = [...WIDE_CROSS.slice(0, 5), [1, 3]];

export function skySource({ picture, faces }: Sky, space: ColorSpace): SkySource {
  const decoded = Float32Array.from({ length: 256 }, (_, byte) =>
    space === 'srgb' ? srgbToLinear(byte / 255) : byte / 255,
  );
  const whole = (picture: SkyPicture): Face => ({
    picture,
    left: 0,
    top: 0,
    width: picture.width,
    height: picture.height,
  });
  if (faces || !picture) return cubeSource((faces ?? []).map(whole), 1, decoded);

  const aspect = picture.width / picture.height;
  const near = (target: number): boolean => Math.abs(aspect / target - 1) < 0.02;
  if (near(4 / 3) || near(3 / 4)) {
    const side = Math.floor(Math.min(picture.width, picture.height) / 3);
    const cells = (aspect > 1 ? WIDE_CROSS : TALL_CROSS).map(([column, row]) => {
      return { picture, left: column * side, top: row * side, width: side, height: side, upsideDown: row === 3 };
    });
    // A cross is drawn as it is seen from inside, with its middle straight ahead, along -Z.
    return cubeSource(cells, -1, decoded);
  }
  if (aspect < 1.5) {
    const expected = 'a cross of 4 by 3 or 3 by 4 faces, or a panorama about twice as wide as it is high';
    throw new CatchlightError(
      'invalid-argument',
      `the sky's picture is ${picture.width}x${picture.height}, and must be ${expected}`,
    );
  }
  const panorama = whole(picture);
  return { width: picture.width, read: (out, at, _x, _y, _z, u, v) => readBilinear(out, at, panorama, u, v, decoded) };
}

/** Faces lie as in a cube map of OpenGL or WebGPU. */
function cubeSource(faces: readonly Face[], zSign: number, decoded: Float32Array): SkySource {
  const read: SkySource['read'] = (out, at, x, y, forward) => {
    const z = forward * zSign;
    const major = Math.max(Math.abs(x), Math.abs(y), Math.abs(z));
    const sample = (index: number, right: number, down: number): void => {
      const scale = (faces[index].upsideDown ? -0.5 : 0.5) / major;
      readBilinear(out, at, faces[index], 0.5 + right * scale, 0.5 + down * scale, decoded);
    };
    if (major === Math.abs(x)) sample(x > 0 ? 0 : 1, x > 0 ? -z : z, -y);
    else if (major === Math.abs(y)) sample(y > 0 ? 2 : 3, x, y > 0 ? z : -z);
    else sample(z > 0 ? 4 : 5, z > 0 ? x : -x, -y);
  };
  return { width: faces[0].width * 4, read };
}

function readBilinear(out: Float32Array, at: number, face: Face, u: number, v: number, decoded: Float32Array): void {
  const { data, width: rowLength } = face.picture;
  const x = Math.min(Math.max(u * face.width - 0.5, 0), face.width - 1);
  const y = Math.min(Math.max(v * face.height - 0.5, 0), face.height - 1);
  const across = x - Math.floor(x);
  const down = y - Math.floor(y);
  const first = ((face.top + Math.floor(y)) * rowLength + face.left + Math.floor(x)) * 4;
  const right = across > 0 ? 4 : 0;
  const below = down > 0 ? rowLength * 4 : 0;
  const linear = data instanceof Float32Array;
  for (let channel = 0; channel < 3; channel++) {
    const i = first + channel;
    const topLeft = linear ? data[i] : decoded[data[i]];
    const topRight = linear ? data[i + right] : decoded[data[i + right]];
    const bottomLeft = linear ? data[i + below] : decoded[data[i + below]];
    const bottomRight = linear ? data[i + below + right] : decoded[data[i + below + right]];
    const top = topLeft + (topRight - topLeft) * across;
    const bottom = bottomLeft + (bottomRight - bottomLeft) * across;
    out[at + channel] = top + (bottom - top) * down;
  }
}
