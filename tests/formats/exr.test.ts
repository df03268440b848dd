// The files in tests/fixtures/exr are one gradient, as OpenImageIO writes it with each layout and compression.
import { readdirSync, readFileSync } from 'node:fs';
import fc from 'fast-check';
import { expect, it } from 'vitest';
import { CatchlightError, encodeExr, loadPicture } from '../../src/node/index.ts';
import { failure } from './support.ts';

const FOLDER = 'tests/fixtures/exr';
const NAMES = readdirSync(FOLDER).filter((name) => !name.startsWith('refused'));
const [WIDTH, HEIGHT] = [24, 40];
const bytesOf = (name: string) => Uint8Array.from(readFileSync(`${FOLDER}/${name}`));

/** Red falls to the right, green rises downwards and blue falls. */
function expectedPixel(name: string, index: number) {
  const [across, down] = [(index % WIDTH) / (WIDTH - 1), Math.floor(index / WIDTH) / (HEIGHT - 1)];
  const red = 8 - 6 * across;
  if (name.startsWith('grey')) return [red, red, red, 1];
  return [red, 1 + 3 * down, 1 - 0.75 * down, name.startsWith('alpha') ? 0.5 : 1];
}

it.each(NAMES)('reads %s', async (name) => {
  const { width, height, data } = await loadPicture(`${FOLDER}/${name}`);
  expect([width, height, data.constructor]).toEqual([WIDTH, HEIGHT, Float32Array]);
  const errors = Array.from(data, (value, i) => Math.abs(value / expectedPixel(name, i >> 2)[i % 4] - 1));
  expect(Math.max(...errors)).toBeLessThan(/dwa|b44/.test(name) ? 0.04 : 0.001);
});

it('holds what is no radiance to the nearest that is', async () => {
  const file = bytesOf('half-none.exr');
  // The file ends with the last line's red: infinity, NaN and -1 as halves.
  file.set([0x00, 0x7c, 0x00, 0x7e, 0x00, 0xbc], file.length - 6);
  const { data } = await loadPicture(file);
  expect([data.at(-12), data.at(-8), data.at(-4)]).toEqual([65_504, 0, 0]);
});

it('reads back what encodeExr writes', async () => {
  const picture = { width: 2, height: 1, data: Float32Array.of(1000, 2, 0.25, 1, 4, 0, 1, 0.5) };
  expect(await loadPicture(await encodeExr(picture))).toEqual(picture);
});

it.each([
  ['refused-mixed.exr', /^unsupported: .*both half and float channels/],
  ['refused-depth-only.exr', /^unsupported: .*neither R, G and B nor Y/],
])('refuses %s', async (name, message) => {
  expect(await failure(loadPicture(`${FOLDER}/${name}`))).toMatch(message);
});

it('refuses a small file that declares many pixels, before it looks for them', async () => {
  const file = Buffer.from(bytesOf('half-zip.exr'));
  const window = file.indexOf('dataWindow\0box2i\0') + 21;
  for (const at of [8, 12]) file.writeInt32LE(15_999, window + at);
  expect(await failure(loadPicture(file))).toMatch(/^limit: the 16000x16000 pixels/);
});

it.each(['half-rle', 'half-zip', 'half-piz', 'half-b44a', 'float-pxr24', 'alpha-dwaa', 'tiled', 'two-parts'])(
  'gives a picture or our error for a damaged %s',
  async (name) => {
    const whole = bytesOf(`${name}.exr`);
    const attempt = (bytes: Uint8Array) =>
      loadPicture(bytes).then(
        ({ width, height, data }) => expect(data.filter(Number.isFinite).length).toBe(width * height * 4),
        (error) => expect(error).toBeInstanceOf(CatchlightError),
      );
    for (let length = 0; length < whole.length; length += 7) await attempt(whole.subarray(0, length));
    const change = fc.asyncProperty(fc.nat(whole.length - 1), fc.nat(255), async (at, byte) => {
      await attempt(whole.with(at, byte));
    });
    await fc.assert(change, { seed: 5, numRuns: 300 });
  },
);
