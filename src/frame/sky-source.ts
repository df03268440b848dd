// Tells the layout of a sky's pictures.
import { CatchlightError, type SkyPicture } from '../scene/index.ts';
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

const GAIN = 1 / SKY_UNIT;

const holdsFloats = ({ data }: SkyPicture): boolean => data.BYTES_PER_ELEMENT > 1;

/** `pictures` are the six faces of a cube, or one cross or panorama. */
export function skySource(pictures: readonly SkyPicture[], isSrgb: boolean): SkySource {
  const [picture] = pictures;
  if (pictures.length > 1) return facesSource(pictures, isSrgb);
  const aspect = picture.width / picture.height;
  const near = (target: number): boolean => Math.abs(aspect / target - 1) < 0.02;
  if (near(4 / 3) || near(3 / 4)) return crossSource(picture, isSrgb);
  if (aspect >= 1.5)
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
