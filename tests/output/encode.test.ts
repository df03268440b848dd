import { inflateSync } from 'node:zlib';
import fc from 'fast-check';
import sharp from 'sharp';
import { describe, expect, test } from 'vitest';
import { encodeJpeg, encodePng, encodeWebp } from '../../src/node/index.ts';

const decode = (bytes) => sharp(bytes, { animated: true }).ensureAlpha().raw().toBuffer();

function noise(width, height, seed, opaque) {
  // The odd offset is how pixels lie in a Buffer from Node's pool.
  const data = new Uint8Array(width * height * 4 + 1).subarray(1);
  for (let i = 0, state = seed; i < data.length; i++) {
    state = (Math.imul(state, 1_103_515_245) + 12_345) | 0;
    data[i] = opaque && i % 4 === 3 ? 255 : state >>> 16;
  }
  return { width, height, data };
}

const plain = (rgba, side = 16) => ({
  width: side,
  height: side,
  data: Uint8Array.from({ length: side * side * 4 }, (_, i) => rgba[i % 4]),
});

describe('PNG', () => {
  test('libpng reads back the same pixels', async () => {
    const side = fc.integer({ min: 1, max: 40 });
    const roundTrip = fc.asyncProperty(side, side, fc.nat(), fc.boolean(), async (...shape) => {
      const picture = noise(...shape);
      expect((await decode(await encodePng(picture))).equals(picture.data)).toBe(true);
    });
    await fc.assert(roundTrip, { seed: 1, numRuns: 60 });
  });

  test.each([true, false])('many bands join into one valid zlib stream (opaque: %s)', async (opaque) => {
    const picture = noise(1001, 900, 7, opaque);
    const png = Buffer.from(await encodePng(picture));
    const start = png.indexOf('IDAT') + 4;
    const lines = inflateSync(png.subarray(start, start + png.readUInt32BE(start - 8)));
    expect(lines.length).toBe(900 * (1 + 1001 * (opaque ? 3 : 4)));
    expect((await decode(png)).equals(picture.data)).toBe(true);
  });

  test('one faint pixel at the very end keeps its alpha', async () => {
    const picture = noise(1001, 900, 7, true);
    picture.data[picture.data.length - 1] = 254;
    expect((await decode(await encodePng(picture))).equals(picture.data)).toBe(true);
  });

  test('data of the wrong length is refused', async () => {
    const picture = { width: 2, height: 2, data: new Uint8Array(12) };
    await expect(encodePng(picture)).rejects.toMatchObject({ code: 'invalid-argument' });
  });
});

test('JPEG turns what is transparent white', async () => {
  const [red] = await decode(await encodeJpeg(plain([0, 0, 0, 0])));
  expect(red).toBeGreaterThan(252);
});

describe('WebP', () => {
  test('is lossless at quality 100', async () => {
    const picture = noise(20, 10, 3, true);
    expect((await decode(await encodeWebp(picture, { quality: 100 }))).equals(picture.data)).toBe(true);
  });

  test('several pictures make an endless animation of the right length', async () => {
    const frames = [0, 100, 200].map((red) => plain([red, 0, 0, 255]));
    const { pages, delay, loop } = await sharp(await encodeWebp(frames, { fps: 30 })).metadata();
    expect({ pages, delay, loop }).toEqual({ pages: 3, delay: [33, 34, 33], loop: 0 });
  });
});
