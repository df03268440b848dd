import { checkLimit } from '../../scene/limits.ts';
import type { Picture } from '../../scene/texture.ts';
import { refuse } from './faults.ts';

const SIGNATURE = [0xab, 0x4b, 0x54, 0x58, 0x20, 0x32, 0x30, 0xbb];
const HEADER = { widthAt: 20, heightAt: 24, bytes: 80 };

export function isKtx2(bytes: Uint8Array): boolean {
  return bytes.length >= HEADER.bytes && SIGNATURE.every((byte, i) => bytes[i] === byte);
}

export async function decodeKtx2(bytes: Uint8Array, name: string): Promise<Picture> {
  const header = new DataView(bytes.buffer, bytes.byteOffset, HEADER.bytes);
  const longerSide = Math.max(header.getUint32(HEADER.widthAt, true), header.getUint32(HEADER.heightAt, true));
  checkLimit('pixels', longerSide, `the longer side of ${name}`);
  const { transcode } = await import('#codecs/basis');
  return (await transcode(bytes)) ?? refuse(name, 'is damaged, or is a KTX2 file that holds neither ETC1S nor UASTC');
}
