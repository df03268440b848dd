// Pictures for the textures, the skies and the picture loaders.
import sharp from 'sharp';

const TGA = { header: 18, trueColor: 2, bits: 24, typeAt: 2, widthAt: 12, heightAt: 14, bitsAt: 16 };
/** Radiance's shared exponent for values from 0 to 2. */
const EXPONENT = 129;

/** Coloured waves with some grain, which compress about as a photograph does. Twice as wide as high. */
function waves(pixels) {
  const height = Math.round(Math.sqrt(pixels / 2));
  const width = 2 * height;
  const data = Buffer.alloc(width * height * 3);
  for (let at = 0; at < data.length; at++) {
    const [x, y] = [(at / 3) % width, at / 3 / width];
    const wave = Math.sin((x / width) * (40 + 17 * (at % 3))) * Math.sin((y / height) * 23);
    data[at] = 140 + 90 * wave + ((at * at) % 13);
  }
  return { data, raw: { width, height, channels: 3 } };
}

function tga({ data, raw }) {
  const header = Buffer.alloc(TGA.header);
  header[TGA.typeAt] = TGA.trueColor;
  header[TGA.bitsAt] = TGA.bits;
  header.writeUInt16LE(raw.width, TGA.widthAt);
  header.writeUInt16LE(raw.height, TGA.heightAt);
  return Buffer.concat([header, data]);
}

function radiance({ data, raw }) {
  const body = Buffer.alloc(raw.width * raw.height * 4, EXPONENT);
  for (let at = 0; at < data.length; at++) body[at + Math.floor(at / 3)] = data[at];
  return Buffer.concat([Buffer.from(`#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y ${raw.height} +X ${raw.width}\n`), body]);
}

const bySharp =
  (format, options) =>
  ({ data, raw }) =>
    sharp(data, { raw }).toFormat(format, options).toBuffer();

export const PICTURE_WRITERS = {
  png: bySharp('png'),
  jpg: bySharp('jpeg'),
  webp: bySharp('webp', { effort: 0 }),
  tga,
  hdr: radiance,
};

export const pictureFile = (kind, pixels) => PICTURE_WRITERS[kind](waves(pixels));
