import { pathToFileURL } from 'node:url';
import { expect, test } from 'vitest';
import { boxFile, workshop } from '../support/command.ts';
import { view } from '../viewer/serve.ts';

const RED = 'newmtl red\nKd 1 0 0\n';
const boxNaming = (library: string) => Buffer.from(`mtllib ${library}\nusemtl red\n${boxFile()}`, 'latin1');

/** Views the first file. Gives a function that asks for a path as the page would, from that file's URL. */
async function viewFirst(files) {
  const shop = workshop(files);
  const [name] = Object.keys(files);
  const { url } = await view([name], shop.folder);
  return async (path: string) => {
    const response = await fetch(new URL(path, `${url}files${pathToFileURL(shop.path(name)).pathname}`));
    return { status: response.status, body: await response.text() };
  };
}

test.each(['.env', '.config/token'])('%s is not served, though the model names it', async (name) => {
  const get = await viewFirst({ '.cache/box.obj': boxNaming(name), [`.cache/${name}`]: RED });
  expect((await get('box.obj')).status).toBe(200);
  expect(await get(name)).toEqual({ status: 403, body: '' });
});

test("a namesake in another person's folder is not served", async () => {
  const get = await viewFirst({ 'box.obj': boxNaming('/x/paint.mtl'), 'otheruser/private/paint.mtl': RED });
  for (const path of ['/x/paint.mtl', 'paint.mtl', 'otheruser/private/paint.mtl'])
    expect((await get(path)).body).toBe('');
});

test("an author's path is found beside the model that gives it, in a scene's subfolder", async () => {
  const scene = JSON.stringify({ nodes: [{ mesh: 'm/box.obj' }] });
  const get = await viewFirst({
    'a.json': scene,
    'm/box.obj': boxNaming('/x/paint.mtl'),
    'm/materials/paint.mtl': RED,
  });
  expect((await get('/x/paint.mtl')).body).toBe(RED);
});

test('a name in a code page is served', async () => {
  const get = await viewFirst({ 'box.obj': boxNaming('t\xfcr.mtl'), 'tür.mtl': RED });
  expect((await get('t%FCr.mtl')).body).toBe(RED);
});
