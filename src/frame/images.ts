// The images that backends hold, and the passes that compute one from others.
import { type Picture, srgbToLinear } from '../scene/index.ts';
import type { ImageKernel } from '../shading/filters/kernel.ts';
import { BYTE_TABLE_WORDS, pictureKernel } from '../shading/filters/pictures.ts';
import type { TexelFormat } from '../shading/texel-formats.ts';

export interface Size {
  readonly width: number;
  readonly height: number;
}

export interface Image extends Size {
  /** A backend keeps one image under each name, for as long as frames use it. */
  readonly name: string;
  readonly format: TexelFormat;
  /** How many mip levels it has. */
  readonly levels: number;
  /** The first level, where a picture's bytes are that as they stand. */
  readonly picture?: Picture;
  /** The passes that make the rest. A backend runs them once, when it first meets the image. */
  bake?(): ImagePass[];
}

export interface ImageLevel {
  readonly image: Image;
  readonly level: number;
}

/** Runs a kernel for each texel of its output. */
export interface ImagePass {
  readonly kind: 'image';
  readonly kernel: ImageKernel;
  readonly inputs: readonly ImageLevel[];
  /** At most MOST_UNIFORMS. */
  readonly uniforms?: readonly number[];
  /** The parts of the kernel's buffer, one after the other. */
  readonly buffer?: readonly ArrayBufferView[];
  readonly output: ImageLevel;
  /** The output's rows, where it does not make all. Those before them hold a multiple of four texels. */
  readonly rows?: readonly [first: number, end: number];
}

export const MOST_UNIFORMS = 20;
export const MOST_INPUTS = 8;

/** A large picture goes through a backend's buffer in strips of about this size. */
const STRIP_BYTES = 8 * 2 ** 20;

export function namedImage(name: string, [width, height]: readonly number[], format: TexelFormat, levels = 1): Image {
  return { name, width, height, format, levels };
}

export function levelOf(image: Image, level = 0): ImageLevel {
  return { image, level };
}

/** Each level is half the last, rounded down, until one texel is left. */
export function sizeOf({ image: { width, height }, level }: ImageLevel): Size {
  return { width: width >> level || 1, height: height >> level || 1 };
}

export function mipCount({ width, height }: Size): number {
  return 32 - Math.clz32(Math.max(width, height));
}

export function bufferBytes({ buffer = [] }: ImagePass): number {
  return buffer.reduce((sum, part) => sum + part.byteLength, 0);
}

/** The linear value of each byte, which the buffer of a kernel that reads pictures starts with. */
export function byteTable(isSrgb: boolean): Float32Array {
  return new Float32Array(BYTE_TABLE_WORDS).map((_, byte) => (isSrgb ? srgbToLinear(byte / 255) : byte / 255));
}

/** The passes that fill an image's first level from a picture, which is stretched if it has another size. */
export function picturePasses(
  picture: Picture<ArrayBufferView & { BYTES_PER_ELEMENT: number }>,
  image: Image,
  { isSrgb = false, premultiplies = false, gain = 1 },
): ImagePass[] {
  const { width, height, data } = picture;
  const stretches = width !== image.width || height !== image.height;
  const kernel = pictureKernel({ holdsFloats: data.BYTES_PER_ELEMENT > 1, stretches, premultiplies });
  const table = byteTable(isSrgb);
  const rowBytes = data.byteLength / height;
  const rowsPerRow = height / image.height;
  const step = 4 * Math.ceil(STRIP_BYTES / (4 * rowBytes * rowsPerRow));
  return Array.from({ length: Math.ceil(image.height / step) }, (_, strip): ImagePass => {
    const rows = [strip * step, Math.min((strip + 1) * step, image.height)] as const;
    const top = Math.max(Math.floor(rows[0] * rowsPerRow) - Number(stretches), 0);
    const bottom = Math.min(Math.ceil(rows[1] * rowsPerRow) + Number(stretches), height);
    const texels = new Uint8Array(data.buffer, data.byteOffset + top * rowBytes, (bottom - top) * rowBytes);
    const uniforms = [width, height, top, gain];
    return { kind: 'image', kernel, inputs: [], uniforms, buffer: [table, texels], output: levelOf(image), rows };
  });
}
