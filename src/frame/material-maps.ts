// What a material's maps come to: how see-through they are, the images that backends hold, and where they lie.
import type { MapSlot, Picture, Texture } from '../scene/index.ts';
import { RADIANS_PER_DEGREE } from '../scene/matrix.ts';
import { pictureVersion } from '../scene/texture.ts';
import { type CoverageTest, mipmapKernel } from '../shading/filters/mipmap.ts';
import { PLACEMENT } from '../shading/layouts.ts';
import type { MaterialFeatures } from '../shading/shader.ts';
import { type Image, type ImagePass, levelOf, mipCount, picturePasses, sizeOf } from './images.ts';
import { Memo } from './memo.ts';

export type Alpha = MaterialFeatures['alpha'];
export type Textures = ReadonlyMap<MapSlot, Texture>;

export const ALPHA_CHANNEL = 3;
const GREEN_CHANNEL = 1;

/** How a picture is stored for one slot. */
export interface MapUse {
  readonly isSrgb: boolean;
  readonly premultiplied: boolean;
  readonly mipmaps: boolean;
  /** Set where the coarser levels hold coverage. */
  readonly alphaTest?: { readonly channel: number; readonly cutoff: number };
}

/** Whether every fourth value from `channel` on is `full`, is either that or 0, or is anything between. */
export function scanAlpha(values: ArrayLike<number>, channel: number, full: number): Alpha {
  let kind: Alpha = 'opaque';
  for (let i = channel; i < values.length; i += 4) {
    if (values[i] >= full) continue;
    if (values[i] > 0) return 'blend';
    kind = 'mask';
  }
  return kind;
}

/** Knows each version of each picture. Textures that share a picture share its images. */
export class Pictures {
  readonly #alphas = new Memo<Picture, Alpha>();
  readonly #images = new Memo<Picture, Image>();
  #imageCount = 0;

  alphaOf(picture: Picture, channel = ALPHA_CHANNEL): Alpha {
    return this.#alphas.get(picture, pictureVersion(picture), () => scanAlpha(picture.data, channel, 255), channel);
  }

  /** The channel of an opacity map that holds the opacity. */
  opacityChannel(picture: Picture): number {
    return this.alphaOf(picture) === 'opaque' ? GREEN_CHANNEL : ALPHA_CHANNEL;
  }

  imageOf(picture: Picture, use: MapUse): Image {
    const make = (): Image => mapImage(`texture ${++this.#imageCount}`, picture, use);
    return this.#images.get(picture, pictureVersion(picture), make, JSON.stringify(use));
  }
}

function mapImage(name: string, picture: Picture, { isSrgb, premultiplied, mipmaps, alphaTest }: MapUse): Image {
  const image: Image = {
    name,
    width: picture.width,
    height: picture.height,
    format: isSrgb ? 'rgba8unorm-srgb' : 'rgba8unorm',
    levels: mipmaps ? mipCount(picture) : 1,
    picture: premultiplied ? undefined : picture,
    bake: () => [
      ...(premultiplied ? picturePasses(picture, image, { isSrgb, premultiplies: true }) : []),
      ...mipmapPasses(image, alphaTest && { channel: alphaTest.channel, premultiplied }, alphaTest?.cutoff),
    ],
  };
  return image;
}

/** The passes that make each of an image's coarser levels from the one before. */
export function mipmapPasses(image: Image, test?: CoverageTest, cutoff = 0): ImagePass[] {
  return Array.from({ length: image.levels - 1 }, (_, level): ImagePass => {
    const finer = levelOf(image, level);
    const { width, height } = sizeOf(finer);
    const kernel = mipmapKernel(width, height, level === 0 ? test : undefined);
    return { kind: 'image', kernel, inputs: [finer], uniforms: [cutoff], output: levelOf(image, level + 1) };
  });
}

export function packPlacement({ offset, scale, rotation, picture }: Texture): Float32Array {
  const [cos, sin] = [Math.cos(rotation * RADIANS_PER_DEGREE), Math.sin(rotation * RADIANS_PER_DEGREE)];
  return PLACEMENT.pack({
    x: [cos * scale[0], -sin * scale[1], offset[0]],
    y: [-sin * scale[0], -cos * scale[1], 1 - offset[1]],
    size: [picture.width, picture.height],
  });
}
