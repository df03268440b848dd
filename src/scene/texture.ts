import { type Check, finite, flag, oneOf, type Vector2, vector2 } from './checks.ts';
import { invalid } from './errors.ts';
import { checkLimit } from './limits.ts';
import { assign, clock, Tracked, track } from './tracked.ts';

/** RGBA pixels with straight alpha, top row first. A browser's `ImageData` is one. */
export interface Picture<Data = Uint8Array | Uint8ClampedArray> {
  readonly width: number;
  readonly height: number;
  readonly data: Data;
}

/** RGBA pixels in linear light, which may exceed 1. */
export type HdrPicture = Picture<Float32Array>;

export const WRAPS = ['repeat', 'clamp', 'mirror'] as const;
export type Wrap = (typeof WRAPS)[number];

export function checkPicture<T extends Picture<ArrayLike<number>>>(value: T, name: string): T {
  const sized = [value?.width, value?.height].every((side) => Number.isInteger(side) && side > 0);
  const whole = sized && value.data?.length === value.width * value.height * 4;
  if (!whole) invalid(name, 'a picture whose data holds width * height * 4 numbers', value);
  checkLimit('pixels', Math.max(value.width, value.height), `the longer side of ${name}`);
  return value;
}

const pictureVersions = new WeakMap<object, number>();

/** When a picture's pixels last changed. Textures that share a picture share its upload. */
export function pictureVersion(picture: Picture | HdrPicture): number {
  return pictureVersions.get(picture) ?? 0;
}

export function markPictureChanged(picture: Picture | HdrPicture): void {
  pictureVersions.set(picture, clock.now);
}

export type TextureOptions = Partial<
  Pick<
    Texture,
    'name' | 'wrapU' | 'wrapV' | 'filter' | 'mipmaps' | 'anisotropic' | 'offset' | 'scale' | 'rotation' | 'uvSet'
  >
>;

/**
 * A picture and the way that it lies on a surface. UV (0, 0) is the picture's bottom left.
 * The picture is read at `offset + rotate(scale * uv)`.
 *
 * @example
 * const stripes = { width: 2, height: 1, data: Uint8Array.of(0, 0, 0, 255, 255, 255, 255, 255) };
 * material.map = new Texture(stripes, { scale: [8, 1], filter: 'nearest' });
 */
export class Texture extends Tracked {
  name = '';
  declare picture: Picture;
  declare wrapU: Wrap;
  declare wrapV: Wrap;
  /** `'linear'` is trilinear. `'nearest'` shows square texels when the picture is enlarged. */
  declare filter: 'linear' | 'nearest';
  /** When false, the full picture is read however small it is drawn, so that no part of an atlas bleeds into another. */
  declare mipmaps: boolean;
  /** Whether it stays sharp at a slant, which takes more samples. Unless it is set, the colour maps of `ggx` materials do. */
  declare anisotropic: boolean | undefined;
  declare offset: Vector2;
  declare scale: Vector2;
  /** Degrees, counter-clockwise. */
  declare rotation: number;
  /** 0 reads the mesh's `uvs`, and 1 to 3 its `uvs2` to `uvs4`. */
  declare uvSet: number;

  constructor(picture: Picture, options: TextureOptions = {}) {
    super();
    assign(this, { ...options, picture });
  }

  /** Call after writing into `picture.data`. */
  pixelsChanged(): void {
    this.changed();
    markPictureChanged(this.picture);
  }
}

const bytePicture: Check<Picture> = (value, name) =>
  checkPicture(value, name).data.BYTES_PER_ELEMENT === 1
    ? value
    : invalid(name, 'held in a Uint8Array or a Uint8ClampedArray', value.data.constructor.name);

const uvSet: Check<number> = (value, name) =>
  [0, 1, 2, 3].includes(value) ? value : invalid(name, '0, 1, 2 or 3', value);

track(Texture, {
  picture: [{ width: 1, height: 1, data: Uint8Array.of(255, 255, 255, 255) }, bytePicture],
  wrapU: ['repeat', oneOf(WRAPS)],
  wrapV: ['repeat', oneOf(WRAPS)],
  filter: ['linear', oneOf(['linear', 'nearest'])],
  mipmaps: [true, flag],
  anisotropic: [undefined, flag],
  offset: [[0, 0], vector2],
  scale: [[1, 1], vector2],
  rotation: [0, finite],
  uvSet: [0, uvSet],
});
