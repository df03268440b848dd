import { corrupt, messageOf } from '../formats/faults.ts';
import { admitPicture } from '../formats/pictures/admit.ts';
import type { LoadBudget } from '../scene/budget.ts';
import type { Picture } from '../scene/texture.ts';

/** Decodes to 8-bit RGBA. As in glTF, colour profiles and orientation tags are ignored: a texture's numbers are data. */
export async function decodeWithSharp(bytes: Uint8Array, name: string, budget: LoadBudget): Promise<Picture> {
  const { default: sharp } = await import('sharp');
  const refuse = (error: unknown): never => {
    throw corrupt(name, undefined, `the picture cannot be decoded (${messageOf(error).trim().split('\n')[0]})`);
  };
  const image = sharp(bytes, { limitInputPixels: false, ignoreIcc: true, failOn: 'error' });
  const { width, height } = await image.metadata().catch(refuse);
  admitPicture({ width, height }, name, budget);
  const data = await image.toColourspace('srgb').ensureAlpha().raw({ depth: 'uchar' }).toBuffer().catch(refuse);
  return { width, height, data: new Uint8Array(data.buffer, data.byteOffset, data.length) };
}
