import { FloatType } from 'three';
import { EXRLoader } from 'three/examples/jsm/loaders/EXRLoader.js';
import { HDRLoader } from 'three/examples/jsm/loaders/HDRLoader.js';
import { describe, expect, test } from 'vitest';
import { encodeExr, encodeHdr, loadPicture } from '../../src/node/index.ts';

const readWith = (Loader, bytes) => new Loader().setDataType(FloatType).parse(Uint8Array.from(bytes).buffer);

/** three.js gives an EXR picture with its bottom row first. */
function readExr(bytes) {
  const { width, height, data } = readWith(EXRLoader, bytes);
  const rows = Array.from({ length: height }, (_, y) => [...data.subarray(y * width * 4, (y + 1) * width * 4)]);
  return { width, height, data: rows.reverse().flat() };
}

/** Opaque noise over twenty powers of two, with a flat band that makes runs. */
function sample(width: number, height: number) {
  const data = new Float32Array(width * height * 4).map((_, i) => {
    const x = (i >> 2) % width;
    return i % 4 === 3 ? 1 : x > 140 && x < 440 ? 0.25 : 2 ** (10 * Math.sin(i * i));
  });
  return { width, height, data };
}

const onePixel = (...rgba: number[]) => ({ width: 1, height: 1, data: Float32Array.from(rgba) });
const SIZES = [
  [1, 1],
  [7, 3],
  [8, 16],
  [600, 37],
];

describe('OpenEXR', () => {
  test.each(SIZES)('%d by %d pixels come back to within half a step', async (width, height) => {
    const picture = sample(width, height);
    const read = readExr(await encodeExr(picture, { software: 'a test' }));
    expect([read.width, read.height, read.data.length]).toEqual([width, height, picture.data.length]);
    expect(read.data.filter((value, i) => !(Math.abs(value / picture.data[i] - 1) <= 2 ** -11))).toEqual([]);
  });

  test('alpha is premultiplied', async () => {
    expect(readExr(await encodeExr(onePixel(8, 1, -2, 0.25))).data).toEqual([2, 0.25, -0.5, 0.25]);
  });

  test('what a half float cannot hold stays finite, and the smallest values are kept', async () => {
    expect(readExr(await encodeExr(onePixel(1e9, Number.NaN, 3 * 2 ** -24, 1))).data).toEqual([
      65_504,
      0,
      3 * 2 ** -24,
      1,
    ]);
  });

  test('a flat picture is compressed', async () => {
    expect((await encodeExr({ width: 256, height: 256, data: new Float32Array(2 ** 18).fill(1) })).length).toBeLessThan(
      5000,
    );
  });
});

describe('Radiance', () => {
  test.each(SIZES)('%d by %d pixels come back to within a step of the brightest channel', async (width, height) => {
    const picture = sample(width, height);
    const bytes = await encodeHdr(picture, { software: 'a test' });
    for (const read of [readWith(HDRLoader, bytes), await loadPicture(bytes)]) {
      expect([read.width, read.height, read.data.length]).toEqual([width, height, picture.data.length]);
      const step = (i: number) => Math.max(...picture.data.subarray(i & ~3, (i & ~3) + 3)) / 128;
      expect([...read.data].filter((value, i) => !(Math.abs(value - picture.data[i]) <= step(i)))).toEqual([]);
    }
  });

  test('what is transparent is laid over black, and negative light is none', async () => {
    expect([...(await encodeHdr(onePixel(8, -1, Number.NaN, 0.25))).subarray(-4)]).toEqual([128, 0, 0, 130]);
    expect([...(await encodeHdr(onePixel(8, 8, 8, 0))).subarray(-4)]).toEqual([0, 0, 0, 0]);
  });

  test('a flat picture is compressed', async () => {
    expect((await encodeHdr({ width: 256, height: 16, data: new Float32Array(2 ** 14).fill(1) })).length).toBeLessThan(
      600,
    );
  });
});
