import { expect, test } from 'vitest';
import { boxFile, coverage, workshop } from '../support/command.ts';

const MODELS = {
  'box.obj': boxFile(),
  'sheet.obj': 'v -1 -1 0\nv 1 -1 0\nv 1 1 0\nv -1 1 0\nf 1 2 3 4\n',
  'sliver.obj': 'v 0 0 0\nv 1 1 1\nv 2 2 2\nf 1 2 3\n',
};
const BOX = { mesh: 'box.obj' };
const FROM_BEHIND = { position: [0, 0, -9], target: [0, 0, 0] };

async function draw(scene: object, flags = '') {
  const shop = workshop({ ...MODELS, 'a.json': JSON.stringify(scene) });
  return { shop, ...(await shop.catchlight(`render a.json -o out/a.png -s 32 ${flags}`.trim())) };
}

test.each([
  ['nothing to draw', {}, ''],
  ['nothing to draw', {}, '--grid'],
  ['hidden', { nodes: [{ ...BOX, visible: false }] }, ''],
  ['no triangle has any area', { nodes: [{ mesh: 'sliver.obj' }] }, ''],
  ['no triangle has any area', { nodes: [{ mesh: 'sliver.obj' }] }, '--sky daylight'],
  ['fully transparent', { nodes: [BOX] }, '--opacity 0'],
  ['fully transparent', { nodes: [BOX] }, '--opacity 0 --turntable 3 --background transparent'],
  ['looks away', { nodes: [BOX] }, '--position 0,0,9 --target 0,0,20'],
  ['near and far', { nodes: [BOX], camera: { ...FROM_BEHIND, near: 1, far: 2 } }, ''],
  ['edge-on', { nodes: [{ mesh: 'sheet.obj' }] }, '--view right --orthographic'],
  ['colour of the background', { nodes: [BOX] }, '--lighting none --model blinn-phong --background black'],
  [
    'backs of one-sided faces',
    { nodes: [{ mesh: 'sheet.obj', material: 'm' }], materials: { m: { doubleSided: false } }, camera: FROM_BEHIND },
    '',
  ],
])('a blank picture fails, and is not written: %s (%#)', async (cause, scene, flags) => {
  const { shop, status, stderr } = await draw(scene, flags);
  expect(stderr).toMatch(new RegExp(`^catchlight: a.json: the picture would be blank: .*${cause}`, 'm'));
  expect(status).toBe(1);
  expect(shop.list()).toHaveLength(4);
});

test.each(['--position 0,0,1.5 --model unlit', '-s 1'])(
  'a subject may fill the picture with one colour: %s',
  async (flags) => {
    const { shop, status, stderr } = await draw({ nodes: [BOX] }, flags);
    expect({ status, stderr }).toEqual({ status: 0, stderr: '' });
    expect(new Set(new Uint32Array(Uint8Array.from((await shop.picture('out/a.png')).data).buffer)).size).toBe(1);
  },
);

test('a white surface may vanish under an even sky', async () => {
  const scene = {
    sky: { picture: { width: 2, height: 1, linear: true, data: Array(8).fill(1) } },
    nodes: [{ ...BOX, material: 'white' }],
    materials: { white: { model: 'unlit', diffuse: [1, 1, 1] } },
  };
  const { shop, status, stderr } = await draw(scene, '--tone-mapping none');
  expect({ status, stderr }).toEqual({ status: 0, stderr: '' });
  expect(new Set((await shop.picture('out/a.png')).data)).toEqual(new Set([255]));
});

test('an animation may start with a blank frame', async () => {
  const flags = '--view right --orthographic --turntable 4 --background transparent';
  const { shop, status, stderr } = await draw({ nodes: [{ mesh: 'sheet.obj' }] }, flags);
  expect({ status, stderr }).toEqual({ status: 0, stderr: '' });
  expect(coverage(await shop.picture('out/a-0000.png')).width).toBe(-Infinity);
  expect(coverage(await shop.picture('out/a-0001.png')).width).toBeGreaterThan(20);
});

test('one blank view among others is a warning', async () => {
  const [scene, flags] = [{ nodes: [{ mesh: 'sheet.obj' }] }, '--view right,front --orthographic'];
  const stderr = expect.stringMatching(/a.json: the right view is blank: .*edge-on/);
  expect(await draw(scene, flags)).toMatchObject({ status: 0, stderr });
  expect(await draw(scene, `${flags} --strict`)).toMatchObject({ status: 1, stderr });
});
