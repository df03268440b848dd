import { readFileSync } from 'node:fs';
import { FloatType } from 'three';
import { EXRLoader } from 'three/examples/jsm/loaders/EXRLoader.js';
import { HDRLoader } from 'three/examples/jsm/loaders/HDRLoader.js';
import { describe, expect, test } from 'vitest';
import { encodeExr, loadPicture } from '../../src/node/index.ts';
import { boxFile, workshop } from '../support/command.ts';

describe.each([
  ['exr', EXRLoader],
  ['hdr', HDRLoader],
])('an .%s output', (extension, Loader) => {
  const LINE = `render a.obj -o a.${extension} -s 16 --background transparent`;

  test.each(['', ' --supersample 2'])('keeps light above 1%s', async (flags) => {
    const shop = workshop({ 'a.obj': boxFile() });
    const ran = await shop.catchlight(`${LINE} --model unlit --color 1,0.5,0.25 --exposure 8${flags}`);
    expect(ran).toMatchObject({ status: 0, stderr: '' });
    const bytes = Uint8Array.from(readFileSync(shop.path(`a.${extension}`)));
    const { width, data } = new Loader().setDataType(FloatType).parse(bytes.buffer);
    const middle = (8 * width + 8) * 4;
    expect([width, ...data.subarray(0, 3)]).toEqual([16, 0, 0, 0]);
    for (const [i, light] of [8, 4, 2].entries()) expect(Math.abs(data[middle + i] - light)).toBeLessThan(0.07);
  });

  test('fails when it is blank, and is skipped when it exists', async () => {
    const shop = workshop({ 'a.obj': boxFile() });
    expect(await shop.catchlight(`${LINE} --opacity 0`)).toMatchObject({
      status: 1,
      stderr: expect.stringContaining('blank'),
    });
    const statusOfRun = async () =>
      JSON.parse((await shop.catchlight(`${LINE} --skip-existing --report -`)).stdout).status;
    expect([await statusOfRun(), await statusOfRun()]).toEqual(['drawn', 'skipped']);
  });
});

test("an .exr sky is drawn at the command's intensity and rotation", async () => {
  // Each quarter of the panorama has a radiance of its own.
  const data = Float32Array.from({ length: 64 * 32 * 4 }, (_, i) => (i % 4 === 3 ? 1 : 1 + (((i >> 2) % 64) >> 4)));
  const shop = workshop({ 'a.obj': boxFile(), 'sky.exr': await encodeExr({ width: 64, height: 32, data }) });
  const corner = async (flags: string) => {
    const line = `render a.obj -o a.exr -s 16 --sky sky.exr --fov 10 --azimuth 45 --elevation 0 --zoom 0.5 ${flags}`;
    expect(await shop.catchlight(line.trim())).toMatchObject({ status: 0, stderr: '' });
    return Math.round((await loadPicture(shop.path('a.exr'))).data[0] * 10) / 10;
  };
  const around = [];
  for (const degrees of [0, 90, 180, 270]) around.push(await corner(`--sky-rotation ${degrees}`));
  expect(around.toSorted()).toEqual([1, 2, 3, 4]);
  expect(await corner('--sky-intensity 2.5')).toBe(around[0] * 2.5);
});

test.each(['--sky-intensity -1', '--bloom 2', '--tone-mapping filmic'])('%s is a wrong call', async (flag) => {
  const { status } = await workshop({ 'a.obj': boxFile() }).catchlight(`render a.obj -o a.png ${flag}`);
  expect(status).toBe(2);
});
