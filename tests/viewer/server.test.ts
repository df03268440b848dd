import { once } from 'node:events';
import { renameSync, symlinkSync, writeFileSync } from 'node:fs';
import { request } from 'node:http';
import { text } from 'node:stream/consumers';
import { pathToFileURL } from 'node:url';
import { expect, test } from 'vitest';
import { boxFile, workshop } from '../support/command.ts';
import { view } from './serve.ts';

/** Unlike `fetch`, it sends the path and the headers as they are given. */
async function ask(url, path, options = {}) {
  const [response] = await once(request(url, { path, ...options }).end(), 'response');
  return { status: response.statusCode, headers: response.headers, body: await text(response) };
}

const boxNaming = (library) => `mtllib ${library}\nusemtl red\n${boxFile()}`;
const RED = 'newmtl red\nKd 1 0 0\n';

async function viewBox(files, args = []) {
  const shop = workshop(files);
  const server = await view(['model/box.obj', ...args], shop.folder);
  const get = (name) => ask(server.url, `/files${pathToFileURL(shop.path(name)).pathname}`);
  return { ...shop, ...server, get };
}

test('it listens on 127.0.0.1, and isolates the page', async () => {
  const { url } = await view();
  expect(new URL(url).hostname).toBe('127.0.0.1');
  for (const path of ['/', '/browser/viewer.js', '/lab/lab.css', '/examples/capsule.json']) {
    expect(await ask(url, path)).toMatchObject({
      status: 200,
      headers: { 'cross-origin-opener-policy': 'same-origin', 'cross-origin-embedder-policy': 'require-corp' },
    });
  }
});

test('it answers only to its own names, and only reads', async () => {
  const { url } = await view();
  const statusFor = async (host) => (await ask(url, '/', { headers: { host } })).status;
  expect(await statusFor(`localhost:${new URL(url).port}`)).toBe(200);
  for (const host of ['example.test', 'localhost.example.test', '127.0.0.1.example.test:80']) {
    expect(await statusFor(host)).toBe(403);
  }
  expect((await ask(url, '/', { method: 'POST' })).status).toBe(405);
});

test('it serves nothing else of the package', async () => {
  const { url } = await view();
  for (const path of ['/package.json', '/lab/../../package.json', '/examples/..%2fpackage.json', '/lab', '/%', '//']) {
    expect((await ask(url, path)).status, path).toBe(404);
  }
});

test('it serves the file and what that names, and no other file', async () => {
  const { get, url, path } = await viewBox({
    'model/box.obj': boxNaming('PAINT.mtl'),
    'model/paint.mtl': RED,
    'model/diary.txt': 'private',
    'outside.txt': 'private',
  });
  expect(await get('model/box.obj')).toMatchObject({ status: 200, body: boxNaming('PAINT.mtl') });
  expect(await get('model/PAINT.mtl')).toMatchObject({
    body: RED,
    headers: { 'content-type': 'application/octet-stream' },
  });
  expect(await get('model/diary.txt')).toMatchObject({ status: 404, body: '' });
  expect(await get('outside.txt')).toMatchObject({ status: 403, body: '' });
  const fromAnotherSite = { headers: { 'sec-fetch-site': 'cross-site' } };
  expect((await ask(url, `/files${path('model/box.obj')}`, fromAnotherSite)).status).toBe(403);
});

test("a path from the author's computer is found as `render` finds it", async () => {
  const { url } = await viewBox({
    'model/box.obj': boxNaming('/Users/ann/paint.mtl'),
    'model/materials/paint.mtl': RED,
  });
  expect((await ask(url, '/Users/ann/paint.mtl')).body).toBe(RED);
});

test('a file outside the folder, or a link to one, needs --root', async () => {
  const files = { 'model/box.obj': `mtllib link.mtl\n${boxNaming('../paint.mtl')}`, 'paint.mtl': RED };
  const narrow = await viewBox(files);
  symlinkSync(narrow.path('paint.mtl'), narrow.path('model/link.mtl'));
  expect((await narrow.get('paint.mtl')).status).toBe(403);
  expect((await narrow.get('model/link.mtl')).status).toBe(403);
  await expect.poll(narrow.stderr, { timeout: 20_000 }).toContain('--root');
  const wide = await viewBox(files, ['--root', '.']);
  expect((await wide.get('paint.mtl')).body).toBe(RED);
});

test('a change to a named file is announced, also when it is saved by renaming', async () => {
  const { url, get, path } = await viewBox({ 'model/box.obj': boxNaming('paint.mtl'), 'model/paint.mtl': RED });
  await get('model/paint.mtl');
  const [events] = await once(request(`${url}changes`).end(), 'response');
  writeFileSync(path('model/new'), 'newmtl red\nKd 0 1 0\n');
  renameSync(path('model/new'), path('model/paint.mtl'));
  expect(String(await once(events, 'data'))).toBe('data: changed\n\n');
  events.destroy();
});

test('a missing file, a port in use and a wrong port are clear errors', async () => {
  const { catchlight } = workshop();
  expect(await catchlight('view lost.obj')).toMatchObject({ status: 1, stderr: expect.stringContaining('lost.obj') });
  const { port } = new URL((await view()).url);
  expect(await catchlight(`view --port ${port}`)).toMatchObject({ status: 1, stderr: expect.stringContaining(port) });
  expect((await catchlight('view --port web')).status).toBe(2);
});
