// `node write-ktx2.js PICTURE OUTPUT etc1s|uastc`. It is a program of its own, because the encoder prints as it works.
import { readFileSync, writeFileSync } from 'node:fs';
import { encodeToKTX2 } from 'ktx2-encoder';
import sharp from 'sharp';

const [picture, output, coding] = process.argv.slice(2);
const LEAST_EFFORT = { compressionLevel: 0, uastcLDRQualityLevel: 0, generateMipmap: false };

async function imageDecoder(bytes) {
  const { data, info } = await sharp(bytes).ensureAlpha().raw().toBuffer({ resolveWithObject: true });
  return { data, width: info.width, height: info.height };
}

const options = { ...LEAST_EFFORT, isUASTC: coding === 'uastc', imageDecoder };
writeFileSync(output, await encodeToKTX2(readFileSync(picture), options));
