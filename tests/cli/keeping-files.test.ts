import { chmodSync, readFileSync, truncateSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { pixel } from '../formats/support.ts';
import { boxFile, workshop } from '../support/command.ts';

const TEXTURE = await pixel(1, 2, 3);
const objWith = (library: string) => ({
  'tex/table.obj': `mtllib table.mtl\nusemtl m\n${boxFile()}`,
  'tex/table.mtl': library,
});
const gltfWith = (more: object) => ({ 'tex/table.gltf': JSON.stringify({ asset: { version: '2.0' }, ...more }) });

/** Inputs called `table` that name the picture, and do not read it. */
const NAMERS = {
  'a key that is skipped': (name: string) => objWith(`newmtl m\ndisp ${name}\n`),
  'a reflection map': (name: string) => objWith(`newmtl m\nrefl -type sphere ${name}\n`),
  'an unused material': (name: string) => objWith(`newmtl m\nnewmtl spare\nmap_Kd ${name}\n`),
  'another letter case': (name: string) => objWith(`newmtl m\ndisp C:\\Jo\\${name.toUpperCase()}\n`),
  'an unused glTF image': (name: string) => gltfWith({ images: [{ uri: name }] }),
};

describe.each(Object.entries(NAMERS))('a file that is named by %s', (_, namer) => {
  test.each([
    ['table.png', ''],
    ['chair.png', ''],
    ['table.png', ' --skip-existing'],
    ['chair.png', ' --skip-existing'],
  ])('is kept, where it is %s%s', async (name, flags) => {
    const other = name === 'chair.png' ? { 'tex/chair.stl': boxFile('stl') } : {};
    const shop = workshop({ ...namer(name), ...other, [`tex/${name}`]: TEXTURE });
    const stderr = expect.stringContaining(`${name} is an input`);
    expect(await shop.catchlight(`render tex -o {dir}/{name}.png -s 8${flags}`)).toMatchObject({ status: 1, stderr });
    expect(readFileSync(shop.path(`tex/${name}`))).toEqual(TEXTURE);
  });
});

test.each(['table', 'chair'])(
  'a texture that the model may not read is kept from the picture of the %s',
  async (name) => {
    const files = { ...objWith(`newmtl m\nmap_Kd ../maps/${name}.png\n`), 'tex/chair.stl': boxFile('stl') };
    const shop = workshop({ ...files, [`maps/${name}.png`]: TEXTURE });
    expect((await shop.catchlight('render tex -o maps/ -s 8')).stderr).toContain(`${name}.png is an input`);
    expect(readFileSync(shop.path(`maps/${name}.png`))).toEqual(TEXTURE);
  },
);

describe.each(['png', 'jpg', 'webp'])('--skip-existing with %s', (extension) => {
  const statusesIn = async (shop, output = `{dir}/{name}.${extension}`) => {
    const { stdout } = await shop.catchlight(`render m -o ${output} -s 16 --skip-existing --report -`);
    const results = stdout
      .trim()
      .split('\n')
      .map((line) => JSON.parse(line));
    return results.sort((a, b) => a.input.localeCompare(b.input)).map(({ status }) => status);
  };

  test('draws again what is empty or cut short', async () => {
    const shop = workshop({ 'm/a.obj': boxFile(), 'm/b.obj': boxFile(), 'm/c.obj': boxFile() });
    await statusesIn(shop);
    truncateSync(shop.path(`m/a.${extension}`), 0);
    truncateSync(shop.path(`m/b.${extension}`), 60);
    expect(await statusesIn(shop)).toEqual(['drawn', 'drawn', 'skipped']);
  });

  test('knows its own pictures without loading a model', async () => {
    // Loading would show that the model names its own picture.
    const shop = workshop({
      'm/a.obj': `mtllib a.mtl\nusemtl m\n${boxFile()}`,
      'm/a.mtl': `newmtl m\nmap_Kd a.${extension}`,
    });
    expect([await statusesIn(shop), await statusesIn(shop)]).toEqual([['drawn'], ['skipped']]);
  });
});

test("another program's picture that no input names is skipped, or replaced", async () => {
  const shop = workshop({ 'a.obj': boxFile(), 'a.png': TEXTURE });
  expect((await shop.catchlight('render a.obj -o a.png -s 8 --skip-existing')).status).toBe(0);
  expect(readFileSync(shop.path('a.png'))).toEqual(TEXTURE);
  expect((await shop.catchlight('render a.obj -o a.png -s 8')).status).toBe(0);
  expect((await shop.picture('a.png')).width).toBe(8);
});

test.each([
  ['-o a.png --report other.obj', 'other.obj is not a report'],
  ['-o a.png --report a.mtl', 'a.mtl is not a report'],
  ['-o a.png --report notes', 'notes is not a report'],
  ['-o other.obj --format png', 'other.obj is not a picture'],
  ['-o notes', 'notes is not a picture'],
])('%s costs no file', async (flags, message) => {
  const files = {
    'a.obj': `mtllib a.mtl\n${boxFile()}`,
    'a.mtl': 'newmtl m\n',
    'other.obj': boxFile(),
    notes: 'to do',
  };
  const shop = workshop(files);
  const stderr = expect.stringContaining(message);
  expect(await shop.catchlight(`render a.obj -s 8 ${flags}`)).toMatchObject({ status: 2, stderr });
  expect(Object.fromEntries(shop.list().map((name) => [name, readFileSync(shop.path(name), 'utf8')]))).toEqual(files);
});

test('a report replaces an empty file, and then itself', async () => {
  const shop = workshop({ 'a.obj': boxFile(), 'b.obj': boxFile(), log: '' });
  for (const input of ['a.obj', 'b.obj']) {
    await shop.catchlight(`render ${input} -o picture -s 8 --report log`);
    expect(JSON.parse(readFileSync(shop.path('log'), 'utf8'))).toMatchObject({ input, status: 'drawn' });
  }
});

test.each(['a.png', 'a.depth.npy', 'log'])('a read-only %s is not replaced, and nothing is written', async (name) => {
  const shop = workshop({ 'a.obj': boxFile(), [name]: '{"input":' });
  chmodSync(shop.path(name), 0o444);
  const ran = await shop.catchlight(`render a.obj -o a.png -s 8 --data depth${name === 'log' ? ' --report log' : ''}`);
  expect(ran).toMatchObject({ status: 1, stderr: expect.stringContaining(`cannot write ${name}: it is read-only`) });
  expect(readFileSync(shop.path(name), 'utf8')).toBe('{"input":');
  expect(shop.list()).toEqual(['a.obj', name].sort());
});
