// A browser tells a picture's size only once it has decoded it, which is too late for the budget.
import type { PictureSize } from './admit.ts';

/** Start-of-frame markers are C0 to CF, but for these three. */
const JPEG = { firstFrame: 0xc0, lastFrame: 0xcf, notFrames: [0xc4, 0xc8, 0xcc], marker: 0xff };
const TIFF = { width: 256, height: 257, short: 3, entryBytes: 12 };
const GIF = { extension: 0x21, hasPalette: 0x80, paletteAt: 13 };
const FOURTEEN_BITS = 0x3fff;
const THREE_BYTES = 0xffffff;

/** The size in the header of a PNG, JPEG, GIF, WebP, TIFF or AVIF file. Nothing where the header is cut short. */
export function declaredSize(bytes: Uint8Array): PictureSize | undefined {
  const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  try {
    const start = tagAt(view, 0);
    if (start === '\x89PNG') return { width: view.getUint32(16), height: view.getUint32(20) };
    if (start === 'GIF8') return gifSize(view);
    if (start === 'RIFF') return webpSize(view);
    if (tagAt(view, 4) === 'ftyp') return avifSize(view, 0, view.byteLength);
    return bytes[0] === JPEG.marker ? jpegSize(view) : tiffSize(view, start.startsWith('II'));
  } catch (error) {
    if (error instanceof RangeError) return undefined;
    throw error;
  }
}

function tagAt(view: DataView, at: number): string {
  return String.fromCharCode(...[0, 1, 2, 3].map((i) => view.getUint8(at + i)));
}

/** Decoders pass over padding and stray bytes between segments, and so does this. */
function jpegSize(view: DataView): PictureSize {
  for (let at = 2; ; ) {
    const kind = view.getUint8(at + 1);
    const isRestart = kind >= 0xd0 && kind <= 0xd8;
    const hasLength = view.getUint8(at) === JPEG.marker && kind > 1 && kind < JPEG.marker && !isRestart;
    if (hasLength && kind >= JPEG.firstFrame && kind <= JPEG.lastFrame && !JPEG.notFrames.includes(kind)) {
      return { width: view.getUint16(at + 7), height: view.getUint16(at + 5) };
    }
    at += hasLength ? 2 + view.getUint16(at + 2) : 1;
  }
}

/** Browsers enlarge the canvas to hold the first frame. */
function gifSize(view: DataView): PictureSize {
  const flags = view.getUint8(10);
  let at = GIF.paletteAt + (flags & GIF.hasPalette ? 3 * (2 << (flags & 7)) : 0);
  while (view.getUint8(at) === GIF.extension) {
    for (at += 2; view.getUint8(at) > 0; ) at += 1 + view.getUint8(at);
    at++;
  }
  const word = (place: number): number => view.getUint16(place, true);
  return {
    width: Math.max(word(6), word(at + 1) + word(at + 5)),
    height: Math.max(word(8), word(at + 3) + word(at + 7)),
  };
}

/** The first chunk is lossless, extended or lossy. */
function webpSize(view: DataView): PictureSize {
  const chunk = tagAt(view, 12);
  if (chunk === 'VP8L') {
    const bits = view.getUint32(21, true);
    return { width: (bits & FOURTEEN_BITS) + 1, height: ((bits >> 14) & FOURTEEN_BITS) + 1 };
  }
  if (chunk === 'VP8X') {
    return { width: (view.getUint32(24, true) & THREE_BYTES) + 1, height: (view.getUint32(26, true) >>> 8) + 1 };
  }
  return { width: view.getUint16(26, true) & FOURTEEN_BITS, height: view.getUint16(28, true) & FOURTEEN_BITS };
}

function tiffSize(view: DataView, isLittleEndian: boolean): PictureSize {
  const directory = view.getUint32(4, isLittleEndian);
  const field = (tag: number): number => {
    let at = directory + 2;
    while (view.getUint16(at, isLittleEndian) !== tag) at += TIFF.entryBytes;
    const isShort = view.getUint16(at + 2, isLittleEndian) === TIFF.short;
    return isShort ? view.getUint16(at + 8, isLittleEndian) : view.getUint32(at + 8, isLittleEndian);
  };
  return { width: field(TIFF.width), height: field(TIFF.height) };
}

/** The boxes that lead to an AVIF file's sizes, and where the contents of each start. */
const AVIF_CONTAINERS = new Map(Object.entries({ meta: 12, iprp: 8, ipco: 8 }));

/** The largest of the sizes, since tiles and thumbnails have theirs too. */
function avifSize(view: DataView, start: number, end: number): PictureSize | undefined {
  let largest: PictureSize | undefined;
  for (let at = start; at < end; at += view.getUint32(at) || Infinity) {
    const type = tagAt(view, at + 4);
    const headerBytes = AVIF_CONTAINERS.get(type);
    if (headerBytes) return avifSize(view, at + headerBytes, at + view.getUint32(at));
    if (type !== 'ispe') continue;
    const size = { width: view.getUint32(at + 12), height: view.getUint32(at + 16) };
    if (!largest || size.width * size.height > largest.width * largest.height) largest = size;
  }
  return largest;
}
