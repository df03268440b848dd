// Reads a sky's pictures, in whichever layout they come, along directions.
import { CatchlightError, type ColorSpace, type Sky, type SkyPicture, srgbToLinear } from '../scene/index.ts';

/** The linear red, green and blue of an equirectangular map, from the top. Each row may be overwritten by the next. */
export type Rows = Iterable<Float32Array>;

export interface SkySource {
  /** The width of an equirectangular map with the same detail. */
  readonly width: number;
  rows(grid: SkyGrid): Rows;
}

/** The directions of an equirectangular map's texels. Its middle lies along -Z. */
export class SkyGrid {
  readonly width: number;
  readonly height: number;
  /** By column, on the horizon. */
  readonly x: Float64Array;
  readonly z: Float64Array;
  /** By row: the height, and the radius of the ring at that height. */
  readonly y: Float64Array;
  readonly ring: Float64Array;

  constructor(width: number) {
    const angles = (length: number, from: number): Float64Array =>
      Float64Array.from({ length }, (_, i) => from + ((i + 0.5) / width) * 2 * Math.PI);
    const [longitudes, colatitudes] = [angles(width, -Math.PI), angles(width / 2, 0)];
    this.width = width;
    this.height = width / 2;
    this.x = longitudes.map(Math.sin);
    this.z = longitudes.map((longitude) => -Math.cos(longitude));
    this.y = colatitudes.map(Math.cos);
    this.ring = colatitudes.map(Math.sin);
  }
}

export const RGB = 3;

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
  return { width: picture.width, rows: (grid) => panoramaRows(picture, grid, decoded) };
}

/** Resamples bilinearly: each of the picture's rows is decoded and stretched once, and the map's lie between them. */
function* panoramaRows(picture: SkyPicture, { width, height }: SkyGrid, decoded: Float32Array): Rows {
  const columns = Float32Array.from({ length: width }, (_, column) => texelAt((column + 0.5) / width, picture.width));
  // One texel longer, for a neighbour that has no weight.
  const own = new Float32Array((picture.width + 1) * RGB);
  const [between, ...stretched] = [0, 1, 2].map(() => new Float32Array(width * RGB));
  const held = [-1, -1];
  const pictureRow = (y: number): Float32Array => {
    const slot = y % 2;
    if (held[slot] === y) return stretched[slot];
    held[slot] = y;
    const texels = picture.data.subarray(y * picture.width * 4, (y + 1) * picture.width * 4);
    if (width === picture.width) return decodeRow(texels, decoded, stretched[slot]);
    return stretch(decodeRow(texels, decoded, own), columns, stretched[slot]);
  };
  for (let row = 0; row < height; row++) {
    const y = texelAt((row + 0.5) / height, picture.height);
    const above = Math.floor(y);
    yield y === above ? pictureRow(y) : mix(pictureRow(above), pictureRow(above + 1), y - above, between);
  }
}

/** Where a share of the way along `count` texels lies, counted from the first one's centre. */
function texelAt(share: number, count: number): number {
  return Math.min(Math.max(share * count - 0.5, 0), count - 1);
}

function decodeRow(texels: SkyPicture['data'], decoded: Float32Array, out: Float32Array): Float32Array {
  const isLinear = texels.BYTES_PER_ELEMENT > 1;
  for (let from = 0, to = 0; from < texels.length; from += 4, to += RGB) {
    out[to] = isLinear ? texels[from] : decoded[texels[from]];
    out[to + 1] = isLinear ? texels[from + 1] : decoded[texels[from + 1]];
    out[to + 2] = isLinear ? texels[from + 2] : decoded[texels[from + 2]];
  }
  return out;
}

function stretch(row: Float32Array, columns: Float32Array, out: Float32Array): Float32Array {
  for (let column = 0, to = 0; column < columns.length; column++, to += RGB) {
    const left = columns[column] | 0;
    const share = columns[column] - left;
    const from = left * RGB;
    out[to] = row[from] * (1 - share) + row[from + RGB] * share;
    out[to + 1] = row[from + 1] * (1 - share) + row[from + RGB + 1] * share;
    out[to + 2] = row[from + 2] * (1 - share) + row[from + RGB + 2] * share;
  }
  return out;
}

function mix(first: Float32Array, second: Float32Array, share: number, out: Float32Array): Float32Array {
  for (let at = 0; at < out.length; at++) out[at] = first[at] * (1 - share) + second[at] * share;
  return out;
}

/** Faces lie as in a cube map of OpenGL or WebGPU. */
function cubeSource(faces: readonly Face[], zSign: number, decoded: Float32Array): SkySource {
  const addRow = (out: Float32Array, grid: SkyGrid, row: number): void => {
    const y = grid.y[row];
    for (let column = 0; column < grid.width; column++) {
      const x = grid.x[column] * grid.ring[row];
      const z = grid.z[column] * grid.ring[row] * zSign;
      const major = Math.max(Math.abs(x), Math.abs(y), Math.abs(z));
      const onX = major === Math.abs(x);
      const onY = !onX && major === Math.abs(y);
      const positive = (onX ? x : onY ? y : z) > 0;
      const face = faces[(onX ? 0 : onY ? 2 : 4) + (positive ? 0 : 1)];
      const sign = positive ? 1 : -1;
      const right = onX ? -z * sign : onY ? x : x * sign;
      const down = onY ? z * sign : -y;
      const scale = (face.upsideDown ? -0.5 : 0.5) / major;
      addBilinear(out, column * RGB, face, 0.5 + right * scale, 0.5 + down * scale, decoded);
    }
  };
  function* rows(grid: SkyGrid): Rows {
    const out = new Float32Array(grid.width * RGB);
    for (let row = 0; row < grid.height; row++) {
      addRow(out.fill(0), grid, row);
      yield out;
    }
  }
  return { width: faces[0].width * 4, rows };
}

function addBilinear(out: Float32Array, at: number, face: Face, u: number, v: number, decoded: Float32Array): void {
  const { data, width: rowLength } = face.picture;
  const x = texelAt(u, face.width);
  const y = texelAt(v, face.height);
  const across = x - (x | 0);
  const down = y - (y | 0);
  const first = ((face.top + (y | 0)) * rowLength + face.left + (x | 0)) * 4;
  const right = across > 0 ? 4 : 0;
  const below = down > 0 ? rowLength * 4 : 0;
  addTexel(out, at, data, first, (1 - across) * (1 - down), decoded);
  addTexel(out, at, data, first + right, across * (1 - down), decoded);
  addTexel(out, at, data, first + below, (1 - across) * down, decoded);
  addTexel(out, at, data, first + below + right, across * down, decoded);
}

function addTexel(
  out: Float32Array,
  at: number,
  data: SkyPicture['data'],
  from: number,
  weight: number,
  decoded: Float32Array,
): void {
  const linear = data.BYTES_PER_ELEMENT > 1;
  out[at] += (linear ? data[from] : decoded[data[from]]) * weight;
  out[at + 1] += (linear ? data[from + 1] : decoded[data[from + 1]]) * weight;
  out[at + 2] += (linear ? data[from + 2] : decoded[data[from + 2]]) * weight;
}
