/*! Holds the Basis Universal transcoder: copyright Binomial LLC, Apache License 2.0. */
import start, { type Basis } from 'three/addons/libs/basis/basis_transcoder.js';
import wasmBinary from 'three/addons/libs/basis/basis_transcoder.wasm';
import type { Picture } from '../../scene/texture.ts';

/** The transcoder's number for four bytes to a pixel. */
const RGBA32 = 13;
const DEFAULT_CHANNEL = -1;

let transcoder: Promise<Basis> | undefined;

async function startTranscoder(): Promise<Basis> {
  const basis = await start({ wasmBinary });
  basis.initializeBasis();
  return basis;
}

/** The largest level of a KTX2 file, or nothing where the file is damaged or is not ETC1S or UASTC. */
export async function transcode(bytes: Uint8Array): Promise<Picture | undefined> {
  transcoder ??= startTranscoder();
  // Given a Buffer, the transcoder would call its deprecated constructor.
  const file = new (await transcoder).KTX2File(new Uint8Array(bytes.buffer, bytes.byteOffset, bytes.length));
  try {
    if (!file.isValid() || !file.startTranscoding()) return undefined;
    const [width, height] = [file.getWidth(), file.getHeight()];
    const data = new Uint8Array(width * height * 4);
    const done = file.transcodeImage(data, 0, 0, 0, RGBA32, 0, DEFAULT_CHANNEL, DEFAULT_CHANNEL);
    return done ? { width, height, data } : undefined;
  } catch (error) {
    // After a trap, its memory cannot be trusted.
    transcoder = undefined;
    throw error;
  } finally {
    file.close();
    file.delete();
  }
}
