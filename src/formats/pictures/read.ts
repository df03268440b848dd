import type { LoadBudget } from '../../scene/budget.ts';
import { CatchlightError, type HdrPicture, linearToSrgb, type Picture } from '../../scene/index.ts';
import type { LoadContext, SourceFile } from '../context.ts';
import { corrupt } from '../faults.ts';
import { rememberPicture } from '../scene-file/sources.ts';

/** Decodes what browsers and sharp both know. It calls `admitPicture` first. */
export type PictureCodec = (bytes: Uint8Array, name: string, budget: LoadBudget) => Promise<Picture>;

const SIGNATURE_BYTES = 12;
/** PNG, JPEG, GIF, WebP, TIFF and AVIF. Nothing else reaches the codec, which would also run SVG. */
const CODEC_SIGNATURE = /^(\x89PNG|\xff\xd8\xff|GIF8|RIFF....WEBP|II\*\0|MM\0\*|....ftypavi[fs])/s;

async function decode(
  bytes: Uint8Array,
  name: string,
  budget: LoadBudget,
  codec: PictureCodec,
): Promise<Picture | HdrPicture> {
  if (bytes.length === 0) throw corrupt(name, undefined, 'the file is empty');
  const signature = String.fromCharCode(...bytes.subarray(0, SIGNATURE_BYTES));
  if (CODEC_SIGNATURE.test(signature)) return codec(bytes, name, budget);
  if (signature.startsWith('#?')) return (await import('./radiance.ts')).decodeRadiance(bytes, name, budget);
  if (signature.startsWith('v/1\x01')) return (await import('./exr.ts')).decodeExr(bytes, name, budget);
  if (signature.startsWith('BM')) return (await import('./bmp.ts')).decodeBmp(bytes, name, budget);
  const { isTga, decodeTga } = await import('./tga.ts');
  if (isTga(bytes)) return decodeTga(bytes, name, budget);
  const formats = 'PNG, JPEG, WebP, GIF, TIFF, AVIF, BMP, TGA, Radiance or OpenEXR';
  throw new CatchlightError('unknown-format', `${name}: this is not a ${formats} picture`);
}

function isHdr(picture: Picture | HdrPicture): picture is HdrPicture {
  return picture.data instanceof Float32Array;
}

/** Decodes a picture of any format to 8 bits. Light above 1 is clipped. */
export async function decodePicture(
  bytes: Uint8Array,
  name: string,
  budget: LoadBudget,
  codec: PictureCodec,
): Promise<Picture> {
  const picture = await decode(bytes, name, budget, codec);
  if (!isHdr(picture)) return picture;
  const data = new Uint8ClampedArray(picture.data.length);
  for (let i = 0; i < data.length; i++) data[i] = linearToSrgb(picture.data[i]) * 255;
  return { ...picture, data };
}

/** Reads a picture, and keeps the range of a Radiance or OpenEXR file. */
export async function readPicture(file: SourceFile, context: LoadContext): Promise<Picture | HdrPicture> {
  return rememberPicture(await decode(await file.bytes(), file.name, context.budget, context.decodePicture), file);
}

/** Reads a picture as 8 bits, for a texture. */
export async function readTexturePicture(file: SourceFile, context: LoadContext): Promise<Picture> {
  return rememberPicture(await context.decodePicture(await file.bytes(), file.name), file);
}
