import type { Texture as GltfImage, TextureInfo } from '@gltf-transform/core';
import type { Transform } from '@gltf-transform/extensions';
import { RADIANS_PER_DEGREE } from '../../scene/matrix.ts';
import { type Picture, Texture, type TextureOptions, type Wrap } from '../../scene/texture.ts';
import type { LoadContext } from '../context.ts';
import type { Asset, Image } from './document.ts';
import { faultAt } from './faults.ts';
import { decodeKtx2, isKtx2 } from './ktx2.ts';

const NEAREST = 9728;
const WRAPS: Record<number, Wrap> = { 10497: 'repeat', 33071: 'clamp', 33648: 'mirror' };

/** Gives an image's pixels, or nothing, with a warning, where they cannot be had. */
export type PictureSource = (image: GltfImage) => Promise<Picture | undefined>;

/** Each image is decoded once, when it is first asked for. */
export function pictureSource({ document, images }: Asset, context: LoadContext): PictureSource {
  const sources = new Map(
    document
      .getRoot()
      .listTextures()
      .map((image, i) => [image, images[i]]),
  );
  const pictures = new Map<unknown, Promise<Picture | undefined>>();
  return (image) => {
    const source = sources.get(image) as Image;
    const picture = pictures.get(source.key) ?? decode(source, image.getName(), context);
    pictures.set(source.key, picture);
    return picture;
  };
}

async function decode(image: Image, name: string, context: LoadContext): Promise<Picture | undefined> {
  try {
    const bytes = await image.bytes();
    const shown = name || 'the picture';
    return await (isKtx2(bytes) ? decodeKtx2(bytes, shown) : context.decodePicture(bytes, shown));
  } catch (error) {
    context.signal?.throwIfAborted();
    const fault = faultAt(image.place, error);
    if (fault.code === 'limit') throw fault;
    context.warn(fault.message);
    return undefined;
  }
}

/** The n of the `TEXCOORD_n` that a texture reads. */
export function texCoordOf(info: TextureInfo): number {
  return info.getExtension<Transform>('KHR_texture_transform')?.getTexCoord() ?? info.getTexCoord();
}

export function makeTexture(picture: Picture, info: TextureInfo, options: TextureOptions): Texture {
  const transform = info.getExtension<Transform>('KHR_texture_transform');
  return new Texture(picture, {
    ...options,
    wrapU: WRAPS[info.getWrapS()],
    wrapV: WRAPS[info.getWrapT()],
    filter: info.getMagFilter() === NEAREST ? 'nearest' : 'linear',
    ...(transform && flipped(transform)),
  });
}

/**
 * A transform of glTF's coordinates, whose V runs down, as one of ours.
 * The scale and the angle carry over, and the offset is where our origin, glTF's (0, 1), ends up.
 */
function flipped(transform: Transform): TextureOptions {
  const [u, v] = transform.getOffset();
  const scale = transform.getScale();
  const angle = transform.getRotation();
  return {
    scale,
    rotation: angle / RADIANS_PER_DEGREE,
    offset: [u + Math.sin(angle) * scale[1], 1 - (v + Math.cos(angle) * scale[1])],
  };
}
