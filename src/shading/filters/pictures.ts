// Reads pictures, in whichever layout they come, into images. The pass's buffer starts with the linear value of each
// byte, as 256 floats, and the pictures' RGBA texels follow.
import {
  abs,
  add,
  addInt,
  and,
  andBits,
  atLeast,
  div,
  each,
  type Float,
  floatOf,
  greater,
  type Int,
  max,
  mul,
  mulInt,
  negate,
  not,
  shiftRight,
  signOf,
  sub,
  toInt,
  type Vec2,
  type Vec3,
  type Vec4,
  where,
  whereInt,
  xyz,
} from '../../language/index.ts';
import { sampleBilinear } from '../sampler.ts';
import { unpackBytes } from '../texel-formats.ts';
import { directionOfTexel } from './equirectangular.ts';
import type { ImageKernel, KernelInputs } from './kernel.ts';

export const BYTE_TABLE_WORDS = 256;

/** A picture in the buffer, or a square of one that holds a face of a cube. */
export interface SourceArea {
  /** The word at which its first texel starts. */
  readonly start: number;
  readonly rowLength: number;
  readonly width: number;
  readonly height: number;
  readonly holdsFloats: boolean;
  readonly upsideDown?: boolean;
}

function loadTexel({ word }: KernelInputs, start: Int, index: Int, holdsFloats: boolean): Vec4 {
  const first = addInt(start, holdsFloats ? mulInt(index, 4) : index);
  const bytes = word(first);
  const channel = (i: number): Int => word(holdsFloats ? addInt(first, i) : andBits(shiftRight(bytes, i * 8), 255));
  return [
    floatOf(channel(0)),
    floatOf(channel(1)),
    floatOf(channel(2)),
    holdsFloats ? 1 : mul(unpackBytes(bytes)[3], 1 / 255),
  ];
}

function indexOf([column, row]: Vec2, rowLength: Int): Int {
  return addInt(mulInt(toInt(row), rowLength), toInt(column));
}

export interface PictureReading {
  readonly holdsFloats: boolean;
  /** Whether the image has another size than the picture. */
  readonly stretches: boolean;
  readonly premultiplies: boolean;
}

/** Its uniforms are the picture's width and height, the first of its rows that the buffer holds, and a gain. */
export function pictureKernel({ holdsFloats, stretches, premultiplies }: PictureReading): ImageKernel {
  return {
    key: `picture ${[holdsFloats, stretches, premultiplies]}`,
    run(inputs) {
      const [width, height, firstRow, gain] = inputs.uniforms;
      const load = ([column, row]: Vec2): Vec4 => {
        const index = indexOf([column, sub(row, firstRow)], toInt(width));
        const texel = loadTexel(inputs, BYTE_TABLE_WORDS, index, holdsFloats);
        return [...mul(xyz(texel), premultiplies ? mul(texel[3], gain) : gain), texel[3]];
      };
      const at = div(add(inputs.pixel, 0.5), inputs.size);
      return stretches ? sampleBilinear({ size: [width, height], load }, ['clamp', 'clamp'], at) : load(inputs.pixel);
    },
  };
}

/** The faces are +X, -X, +Y, -Y, +Z and -Z, as in a cube map of OpenGL, and hold texels of one kind. Its uniform is a gain. */
export function cubeKernel(faces: readonly SourceArea[], zSign: number): ImageKernel {
  return {
    key: `cube ${JSON.stringify(faces)} ${zSign}`,
    run(inputs) {
      const [x, y, z] = mul(directionOfTexel(inputs.pixel, inputs.size), [1, 1, zSign] as Vec3);
      const major = max(...each([x, y, z], abs));
      const onX = atLeast(abs(x), major);
      const onY = and(not(onX), atLeast(abs(y), major));
      const along = where(onX, x, where(onY, y, z));
      const ofFace = <T>(choose: (mask: typeof onX, a: T, b: T) => T, field: (face: SourceArea) => T): T => {
        const onAxis = (first: number): T => choose(greater(along, 0), field(faces[first]), field(faces[first + 1]));
        return choose(onX, onAxis(0), choose(onY, onAxis(2), onAxis(4)));
      };
      const sign = signOf(along);
      const right = where(onX, negate(mul(z, sign)), where(onY, x, mul(x, sign)));
      const down = where(onY, mul(z, sign), negate(y));
      const scale = div(
        ofFace<Float>(where, ({ upsideDown }) => (upsideDown ? -0.5 : 0.5)),
        major,
      );
      const [start, rowLength] = [ofFace(whereInt, (face) => face.start), ofFace(whereInt, (face) => face.rowLength)];
      const size: Vec2 = [ofFace<Float>(where, (face) => face.width), ofFace<Float>(where, (face) => face.height)];
      const load = (texel: Vec2): Vec4 => loadTexel(inputs, start, indexOf(texel, rowLength), faces[0].holdsFloats);
      const at = add(mul([right, down], scale), 0.5);
      return mul(sampleBilinear({ size, load }, ['clamp', 'clamp'], at), inputs.uniforms[0]);
    },
  };
}
