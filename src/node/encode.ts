import { between, oneOf, positive } from '../scene/checks.ts';
import { CatchlightError, invalid } from '../scene/errors.ts';
import { checkPicture, type Picture } from '../scene/texture.ts';
import { encodePng } from './png.ts';

export const PICTURE_FORMATS = ['png', 'jpeg', 'webp'] as const;
export type PictureFormat = (typeof PICTURE_FORMATS)[number];

export interface EncodeOptions {
  /** For JPEG and WebP, 1 to 100. At 100, WebP is lossless. */
  quality?: number;
  /** Frames per second of an animated WebP. */
  fps?: number;
  /** The name of the program, for the file's metadata. */
  software?: string;
}

const DEFAULT_QUALITY = 90;
const DEFAULT_FPS = 25;
/** On rendered pictures, sharp's default of 4 takes twice as long for a file that is 3 to 5% smaller. */
const WEBP_EFFORT = 2;
const LONGEST_WEBP_SIDE = 16_383;
const LONGEST_WEBP_DELAY_MS = 65_535;

export function encodePicture(picture: Picture, format: PictureFormat, options?: EncodeOptions): Promise<Uint8Array> {
  const encoders = { png: encodePng, jpeg: encodeJpeg, webp: encodeWebp };
  return encoders[oneOf(PICTURE_FORMATS)(format, 'format')](picture, options);
}

/** JPEG has no alpha, so what is transparent becomes white. */
export async function encodeJpeg(picture: Picture, options: EncodeOptions = {}): Promise<Uint8Array> {
  const { quality } = checkEncodeOptions(options);
  const image = await sharpOf([picture], options);
  return image.flatten({ background: '#ffffff' }).jpeg({ quality }).toBuffer();
}

/** Several pictures of one size make an animation that loops. */
export async function encodeWebp(
  pictures: Picture | readonly Picture[],
  options: EncodeOptions = {},
): Promise<Uint8Array> {
  const { quality, fps } = checkEncodeOptions(options);
  const frames = [pictures].flat();
  const image = await sharpOf(frames, options);
  checkWebpSize(frames[0].width, frames[0].height);
  // Delays are whole milliseconds. Rounding the times, and not the delays, keeps the total right.
  const startOf = (frame: number): number => Math.round((frame * 1000) / fps);
  const delay = frames.map((_, frame) => Math.min(startOf(frame + 1) - startOf(frame), LONGEST_WEBP_DELAY_MS));
  return image.webp({ quality, lossless: quality === 100, effort: WEBP_EFFORT, delay, loop: 0 }).toBuffer();
}

export function checkWebpSize(width: number, height: number): void {
  const side = Math.max(width, height);
  if (side > LONGEST_WEBP_SIDE) {
    throw new CatchlightError('limit', `the picture's longer side is ${side}, and WebP holds ${LONGEST_WEBP_SIDE}`);
  }
}

export function checkEncodeOptions({ quality, fps }: EncodeOptions): { quality: number; fps: number } {
  return {
    quality: Math.round(between(1, 100)(quality ?? DEFAULT_QUALITY, 'quality')),
    fps: positive(fps ?? DEFAULT_FPS, 'fps'),
  };
}

async function sharpOf(frames: readonly Picture[], { software }: EncodeOptions): Promise<import('sharp').Sharp> {
  const { width, height } = checkPicture(frames[0], 'the picture');
  for (const frame of frames) {
    const size = `${checkPicture(frame, 'each frame').width}x${frame.height}`;
    if (size !== `${width}x${height}`) invalid('the size of each frame', `${width}x${height}`, size);
  }
  const stacked = Buffer.concat(frames.map(({ data }) => new Uint8Array(data.buffer, data.byteOffset, data.length)));
  const { default: sharp } = await import('sharp');
  const raw = { width, height: height * frames.length, channels: 4, pageHeight: height } as const;
  const image = sharp(stacked, { raw, limitInputPixels: false });
  return software ? image.withExif({ IFD0: { Software: software } }) : image;
}
