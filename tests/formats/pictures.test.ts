// The files in tests/fixtures/pictures are one picture, as ImageMagick writes it in each format.
import { readdirSync, readFileSync } from 'node:fs';
import fc from 'fast-check';
import sharp from 'sharp';
import { expect, it } from 'vitest';
import { declaredSize } from '../../src/formats/pictures/header.ts';
import { CatchlightError, loadPicture, loadTexture } from '../../src/node/index.ts';
import { expectNear, failure } from './support.ts';

const FOLDER = 'tests/fixtures/pictures';
const NAMES = readdirSync(FOLDER);
const REFERENCE = await sharp(`${FOLDER}/colors.png`).ensureAlpha().raw().toBuffer();
const solid = (background, width = 8) => sharp({ create: { width, height: 1, channels: 3, background } });

it.each(NAMES.filter((name) => !name.startsWith('cmyk')))('reads %s', async (name) => {
  const { picture } = await loadTexture(`${FOLDER}/${name}`);
  const expected = REFERENCE.map((value, i) => (i % 4 === 3 && name.startsWith('alpha') ? 51 : value));
  expect([picture.width, picture.height, ...picture.data]).toEqual([9, 3, ...expected]);
});

it('shows CMYK as a press would print it: duller, with the same hues', async () => {
  const { data } = await loadPicture(`${FOLDER}/cmyk.tif`);
  expectNear(
    data.map((value) => Number(value > 100)),
    REFERENCE.map((value) => Number(value > 100)),
  );
});

it.each([
  ['grey', solid('#555').toColourspace('b-w'), [85, 85, 85, 255]],
  ['16-bit grey with alpha', solid('#555').ensureAlpha(0.2).toColourspace('grey16'), [85, 85, 85, 51]],
  ['16-bit colour', solid('#336699').toColourspace('rgb16'), [51, 102, 153, 255]],
  ['a colour under zero alpha', solid('#336699').ensureAlpha(0), [51, 102, 153, 0]],
])('reads %s', async (_, image, expected) => {
  expectNear((await loadPicture(await image.png().toBuffer())).data.subarray(0, 4), expected, 1);
});

it('reads 16,384 pixels and refuses more', async () => {
  expect((await loadPicture(await solid('#fff', 16_384).png().toBuffer())).width).toBe(16_384);
  const loading = loadPicture(await solid('#fff', 16_385).png().toBuffer(), { name: 'wide.png' });
  expect(await failure(loading)).toBe('limit: the longer side of wide.png is 16385, and the limit is 16384');
});

it('keeps the range of a Radiance picture, and follows its row order', async () => {
  const header = Buffer.from('#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n+Y 2 +X 1\n');
  const { data } = await loadPicture(Buffer.concat([header, Uint8Array.of(128, 64, 0, 135, 9, 9, 9, 0)]));
  expect(data).toEqual(Float32Array.of(0, 0, 0, 1, 64, 32, 0, 1));
});

const radiance = (header, width, ...bytes) =>
  loadPicture(Buffer.concat([Buffer.from(`#?RADIANCE\n${header}\n-Y 1 +X ${width}\n`), Uint8Array.from(bytes)]));

it("divides a Radiance picture by each of its header's exposures", async () => {
  const { data } = await radiance('EXPOSURE=2\nEXPOSURE= 4.0e0\n', 1, 128, 64, 0, 135);
  expect(data).toEqual(Float32Array.of(8, 4, 0, 1));
  expect(await failure(radiance('EXPOSURE=0\n', 1, 128, 64, 0, 135))).toMatch(/EXPOSURE/);
});

it('reads the old runs of a Radiance picture', async () => {
  // 1 pixel, 3 + 2 * 256 repeats, and 1 more.
  const { data } = await radiance('', 517, 128, 0, 0, 129, 1, 1, 1, 3, 1, 1, 1, 2, 0, 128, 0, 129);
  expect([...data]).toEqual([...Array(516).fill([1, 0, 0, 1]).flat(), 0, 1, 0, 1]);
  expect(await failure(radiance('', 4, 128, 0, 0, 129, 1, 1, 1, 9))).toMatch(/a run does not fit/);
  expect(await failure(radiance('', 4, 1, 1, 1, 4))).toMatch(/a run does not fit/);
});

it.each([
  ['png', {}],
  ['jpeg', {}],
  ['jpeg', { progressive: true }],
  ['gif', {}],
  ['webp', {}],
  ['webp', { lossless: true }],
  ['tiff', {}],
  ['avif', {}],
] as const)('finds the size in the header of a %s file %o', async (format, options) => {
  const blank = () => sharp({ create: { width: 300, height: 21, channels: 3, background: '#369' } });
  for (const image of [blank(), blank().ensureAlpha(0.5).withMetadata()]) {
    const bytes = await image.toFormat(format, options).toBuffer();
    expect(declaredSize(bytes)).toEqual({ width: 300, height: 21 });
    expect(declaredSize(bytes.subarray(0, 12))).toBeUndefined();
  }
});

it('refuses SVG, which can run long and name other files', async () => {
  const svg = Buffer.from('<svg xmlns="http://www.w3.org/2000/svg" width="1" height="1"/>');
  expect(await failure(loadPicture(svg))).toMatch(/^unknown-format/);
});

it.each(NAMES.filter((name) => /tga|bmp|hdr|colors.png/.test(name)))(
  'gives a picture or our error for a damaged %s',
  async (name) => {
    const whole = Uint8Array.from(readFileSync(`${FOLDER}/${name}`));
    const attempt = (bytes) =>
      loadPicture(bytes).then(
        ({ width, height, data }) => expect(data.length).toBe(width * height * 4),
        (error) => expect(error).toBeInstanceOf(CatchlightError),
      );
    for (let length = 0; length < whole.length; length++) await attempt(whole.subarray(0, length));
    const change = fc.asyncProperty(fc.nat(Math.min(whole.length, 80) - 1), fc.nat(255), async (at, byte) => {
      await attempt(whole.with(at, byte));
    });
    await fc.assert(change, { seed: 5, numRuns: 200 });
  },
);
