import { readFileSync } from 'node:fs';
import { FloatType } from 'three';
import { EXRLoader } from 'three/examples/jsm/loaders/EXRLoader.js';
import { HDRLoader } from 'three/examples/jsm/loaders/HDRLoader.js';
import { describe, expect, test } from 'vitest';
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
