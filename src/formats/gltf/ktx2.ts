import type { LoadBudget } from '../../scene/budget.ts';
import type { Picture } from '../../scene/texture.ts';
import { admitPicture } from '../pictures/admit.ts';
import { refuse } from './faults.ts';

const SIGNATURE = [0xab, 0x4b, 0x54, 0x58, 0x20, 0x32, 0x30, 0xbb];
const HEADER = { widthAt: 20, heightAt: 24, bytes: 80 };
/** For each pixel: the transcoder's own copy, which its memory never gives back, and ours. */
const TRANSCODING_BYTES = 8;

export function isKtx2(bytes: Uint8Array): boolean {
  return bytes.length >= HEADER.bytes && SIGNATURE.every((byte, i) => bytes[i] === byte);
}

export async function decodeKtx2(bytes: Uint8Array, name: string, budget: LoadBudget): Promise<Picture> {
  const header = new DataView(bytes.buffer, bytes.byteOffset, HEADER.bytes);
  const [width, height] = [HEADER.widthAt, HEADER.heightAt].map((at) => header.getUint32(at, true));
  admitPicture({ width, height }, name, budget, TRANSCODING_BYTES);
  const { transcode } = await import('#codecs/basis');
  return (await transcode(bytes)) ?? refuse(name, 'is damaged, or is a KTX2 file that holds neither ETC1S nor UASTC');
}
