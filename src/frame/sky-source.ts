// Tells the layout of a sky's pictures.
import { CatchlightError, type SkyPicture, type Vector2, type Vector3 } from '../scene/index.ts';
import { unit } from '../scene/vector.ts';
import { directionOfTexel } from '../shading/filters/equirectangular.ts';
import { BYTE_TABLE_WORDS, cubeKernel, type SourceArea } from '../shading/filters/pictures.ts';
import { SKY_UNIT } from '../shading/sky.ts';
import { byteTable, type Image, type ImagePass, levelOf, picturePasses } from './images.ts';

export interface SkySource {
  /** The width of an equirectangular map with the same detail. */
  readonly width: number;
  /** The passes that fill the first level of such a map. */
  passes(map: Image): ImagePass[];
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

/** Its width over its height. */
const LEAST_PANORAMA = 1.5;
const GAIN = 1 / SKY_UNIT;

const holdsFloats = ({ data }: SkyPicture): boolean => data.BYTES_PER_ELEMENT > 1;

/** A panorama, or one face of a cube. */
export interface SkyPart {
  readonly picture: SkyPicture;
  /** Where it lies in the picture. */
  readonly corner: Vector2;
  readonly width: number;
  readonly height: number;
  readonly steradians: number;
  /** For a place from 0 to 1, top down. `density` is the solid angle there for each unit of area. */
  at(across: number, down: number): { direction: Vector3; density: number };
}

/** From the table of cube map faces in the OpenGL specification. */
const CUBE_FACES: readonly ((s: number, t: number) => Vector3)[] = [
  (s, t) => [1, -t, -s],
  (s, t) => [-1, -t, s],
  (s, t) => [s, 1, t],
  (s, t) => [s, -1, -t],
  (s, t) => [s, -t, 1],
  (s, t) => [-s, -t, -1],
];

/** The parts of pictures that `skySource` has accepted. */
export function skyParts(pictures: readonly SkyPicture[]): SkyPart[] {
  const [picture] = pictures;
  const { width, height } = picture;
  if (pictures.length > 1)
    return pictures.map((face, i) => ({ ...face, picture: face, corner: [0, 0], ...cubeFace(i, 1, 1) }));
  if (width / height >= LEAST_PANORAMA)
    return [{ picture, corner: [0, 0], width, height, steradians: 4 * Math.PI, at: inPanorama }];
  const side = Math.floor(Math.min(width, height) / 3);
  return (width > height ? WIDE_CROSS : TALL_CROSS).map(([column, row], i) => ({
    picture,
    corner: [column * side, row * side],
    width: side,
    height: side,
    ...cubeFace(i, row === 3 ? -1 : 1, -1),
  }));
}

const inPanorama: SkyPart['at'] = (across, down) => ({
  direction: directionOfTexel([across - 0.5, down - 0.5], [1, 1]) as Vector3,
  density: 2 * Math.PI ** 2 * Math.sin(down * Math.PI),
});

function cubeFace(face: number, upright: number, zSign: number): Pick<SkyPart, 'steradians' | 'at'> {
  return {
    steradians: (4 * Math.PI) / CUBE_FACES.length,
    at(across, down) {
      const [x, y, z] = CUBE_FACES[face]((across * 2 - 1) * upright, (down * 2 - 1) * upright);
      return { direction: unit([x, y, z * zSign]), density: 4 / Math.hypot(x, y, z) ** 3 };
    },
  };
}

/** `pictures` are the six faces of a cube, or one cross or panorama. */
export function skySource(pictures: readonly SkyPicture[], isSrgb: boolean): SkySource {
  const [picture] = pictures;
  if (pictures.length > 1) return facesSource(pictures, isSrgb);
  const aspect = picture.width / picture.height;
  const near = (target: number): boolean => Math.abs(aspect / target - 1) < 0.02;
  if (near(4 / 3) || near(3 / 4)) return crossSource(picture, isSrgb);
  if (aspect >= LEAST_PANORAMA)
    return { width: picture.width, passes: (map) => picturePasses(picture, map, { isSrgb, gain: GAIN }) };
  const expected = 'a cross of 4 by 3 or 3 by 4 faces, or a panorama about twice as wide as it is high';
  const message = `the sky's picture is ${picture.width}x${picture.height}, and must be ${expected}`;
  throw new CatchlightError('invalid-argument', message);
}

function facesSource(given: readonly SkyPicture[], isSrgb: boolean): SkySource {
  const table = byteTable(isSrgb);
  const asFloats = (face: SkyPicture): SkyPicture =>
    holdsFloats(face) ? face : { ...face, data: Float32Array.from(face.data, (byte) => table[byte]) };
  const pictures = given.some(holdsFloats) ? given.map(asFloats) : given;
  let end = BYTE_TABLE_WORDS;
  const faces = pictures.map((picture): SourceArea => {
    const { width, height, data } = picture;
    const start = end;
    end += data.byteLength / 4;
    return { start, rowLength: width, width, height, holdsFloats: holdsFloats(picture) };
  });
  return cubeSource(faces, 1, [table, ...pictures.map(({ data }) => data)]);
}

/** A cross is drawn as it is seen from inside, with its middle straight ahead, along -Z. */
function crossSource(picture: SkyPicture, isSrgb: boolean): SkySource {
  const { width, height, data } = picture;
  const side = Math.floor(Math.min(width, height) / 3);
  const faces = (width > height ? WIDE_CROSS : TALL_CROSS).map(
    ([column, row]): SourceArea => ({
      start: BYTE_TABLE_WORDS + (row * width + column) * side * data.BYTES_PER_ELEMENT,
      rowLength: width,
      width: side,
      height: side,
      holdsFloats: holdsFloats(picture),
      upsideDown: row === 3,
    }),
  );
  return cubeSource(faces, -1, [byteTable(isSrgb), data]);
}

function cubeSource(faces: readonly SourceArea[], zSign: number, buffer: readonly ArrayBufferView[]): SkySource {
  return {
    width: faces[0].width * 4,
    passes: (map) => [
      { kind: 'image', kernel: cubeKernel(faces, zSign), inputs: [], uniforms: [GAIN], buffer, output: levelOf(map) },
    ],
  };
}
