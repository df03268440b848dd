import type { MapSlot, MaterialOptions } from '../../scene/material.ts';
import { RADIANS_PER_DEGREE } from '../../scene/matrix.ts';
import { type Picture, Texture, type TextureOptions, type Wrap } from '../../scene/texture.ts';
import type { Asset } from './asset.ts';
import { faultAt } from './faults.ts';
import { decodeKtx2, isKtx2 } from './ktx2.ts';
import { fileNameOf, loadImage } from './resources.ts';
import {
  type ImageJson,
  nameOf,
  type SamplerJson,
  type TextureInfoJson,
  type TextureJson,
  type TextureTransformJson,
} from './schema.ts';

// OpenGL's numbers.
const NEAREST = 9728;
const LINEAR = 9729;
const WRAPS: Record<number, Wrap> = { 10497: 'repeat', 33071: 'clamp', 33648: 'mirror' };

/** A picture, and the way that the file lays it on the surface. */
export interface LoadedTexture {
  readonly name: string;
  readonly picture: Picture;
  readonly sampler: SamplerJson;
  readonly info: TextureInfoJson;
}

/** A material whose pictures are decoded, and which extensions may still change. */
export interface MaterialDraft {
  readonly options: MaterialOptions;
  readonly maps: Partial<Record<MapSlot, LoadedTexture>>;
}

/** Gives nothing, with a warning, where the picture cannot be had. */
export type TextureLoader = (info: TextureInfoJson | undefined) => Promise<LoadedTexture | undefined>;

/** Each image is decoded once, when it is first asked for. */
export function textureLoader(asset: Asset): TextureLoader {
  const { textures = [], images = [], samplers = [] } = asset.json;
  const pictures = new Map<unknown, Promise<Picture | undefined>>();
  return async (info) => {
    if (!info) return undefined;
    const texture = textures[info.index];
    const source = sourceOf(texture);
    if (source === undefined) {
      asset.context.warn(`textures[${info.index}] has no image in a format that is supported`);
      return undefined;
    }
    const image = images[source];
    const name = nameOf(image) || (fileNameOf(image) ?? '');
    const key = image.bufferView ?? image.uri;
    if (!pictures.has(key)) pictures.set(key, decode(asset, image, source, name || 'the picture'));
    const picture = await pictures.get(key);
    return picture && { name, picture, info, sampler: texture.sampler === undefined ? {} : samplers[texture.sampler] };
  };
}

/** Of a texture's images, the best to draw with. KTX2 is for staying compressed on a GPU, so it comes last. */
function sourceOf({ source, extensions: offered = {} }: TextureJson): number | undefined {
  return (
    offered.EXT_texture_webp?.source ?? source ?? offered.EXT_texture_avif?.source ?? offered.KHR_texture_basisu?.source
  );
}

async function decode(asset: Asset, image: ImageJson, index: number, name: string): Promise<Picture | undefined> {
  const { views, file, context } = asset;
  try {
    const bytes = await loadImage(image, views, file);
    return await (isKtx2(bytes) ? decodeKtx2(bytes, name, context.budget) : context.decodePicture(bytes, name));
  } catch (error) {
    context.signal?.throwIfAborted();
    const fault = faultAt(`images[${index}]`, error);
    if (fault.code === 'limit') throw fault;
    context.warn(fault.message);
    return undefined;
  }
}

/** The n of the `TEXCOORD_n` that a texture reads. */
export function texCoordOf({ texCoord = 0, extensions }: TextureInfoJson): number {
  return extensions?.KHR_texture_transform?.texCoord ?? texCoord;
}

export function makeTexture({ name, picture, sampler, info }: LoadedTexture, uvSet: number): Texture {
  const transform = info.extensions?.KHR_texture_transform;
  return new Texture(picture, {
    name,
    uvSet,
    wrapU: WRAPS[sampler.wrapS ?? 0] ?? 'repeat',
    wrapV: WRAPS[sampler.wrapT ?? 0] ?? 'repeat',
    filter: sampler.magFilter === NEAREST ? 'nearest' : 'linear',
    mipmaps: sampler.minFilter !== NEAREST && sampler.minFilter !== LINEAR,
    ...(transform && flipped(transform)),
  });
}

/**
 * A transform of glTF's coordinates, whose V runs down, as one of ours.
 * The scale and the angle carry over, and the offset is where our origin, glTF's (0, 1), ends up.
 */
export function flipped({
  offset: [u, v] = [0, 0],
  scale = [1, 1],
  rotation = 0,
}: TextureTransformJson): TextureOptions {
  return {
    scale,
    rotation: rotation / RADIANS_PER_DEGREE,
    offset: [u + Math.sin(rotation) * scale[1], 1 - (v + Math.cos(rotation) * scale[1])],
  };
}
