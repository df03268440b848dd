import { readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import type { Browser, Page } from 'playwright-core';
import sharp from 'sharp';
import { afterAll, beforeAll, expect, it } from 'vitest';
import { describeChromium, launchChromium } from '../support/chromium.ts';
import { pixel, TRIANGLE } from './support.ts';
import { grid, WRITERS } from './writers.ts';

async function serve(answer) {
  const server = createServer((request, response) => {
    const path = decodeURIComponent(new URL(request.url, 'http://127.0.0.1').pathname);
    const body = answer(path);
    const type = path.endsWith('.js') ? 'text/javascript' : 'text/html';
    response
      .writeHead(body === undefined ? 404 : 200, { 'Content-Type': type, 'Access-Control-Allow-Origin': '*' })
      .end(body);
  });
  await new Promise((resolve) => server.listen(0, '127.0.0.1', resolve));
  return { server, origin: `http://127.0.0.1:${server.address().port}` };
}

type Site = Awaited<ReturnType<typeof serve>>;

describeChromium('loading in a browser', () => {
  const files = { '/': '<!doctype html>', '/m/a b.obj': `mtllib a #1.mtl\nusemtl m\n${TRIANGLE}f 1 2 3\n` };
  const askedOfOther = [];
  let site: Site;
  let other: Site;
  let browser: Browser;
  let page: Page;

  beforeAll(async () => {
    const green = await pixel(0, 200, 0);
    site = await serve((path) => (path.startsWith('/dist/') ? readFileSync(`.${path}`) : files[path]));
    other = await serve((path) => askedOfOther.push(path) && green);
    browser = await launchChromium();
    page = await browser.newPage();
    await page.goto(site.origin);
    await page.evaluate("import('/dist/browser/index.js').then((library) => { window.library = library; })");
  });
  afterAll(async () => {
    await browser?.close();
    for (const { server } of [site, other]) server.close();
  });

  const textureFor = (reference, root) => {
    files['/m/a #1.mtl'] = `newmtl m\nmap_Kd ${reference}`;
    return page.evaluate(async (root) => {
      const warnings = [];
      const model = await library.loadModel('m/a b.obj', { root, onWarning: (message) => warnings.push(message) });
      return model.root.children[0].material.map?.picture.data.join() ?? warnings.join();
    }, root);
  };

  it.each(Object.entries(WRITERS))('reads %s from a URL and from a File', async (name, write) => {
    files[`/${name}`] = write(grid(2));
    const counts = await page.evaluate(async (url) => {
      const sources = [url, new File([await (await fetch(url)).blob()], 'dropped')];
      return Promise.all(sources.map(async (source) => library.measure(await library.loadScene(source)).triangles));
    }, name);
    expect(counts).toEqual([8, 8]);
  });

  it('keeps the colour of a texture that is nearly transparent', async () => {
    files['/m/maps/faint.png'] = await pixel(200, 100, 50, 2);
    expect(await textureFor('maps\\faint.png')).toBe('200,100,50,2');
  });

  it("finds a texture beside the library, from its author's path", async () => {
    files['/m/wood.png'] = await pixel(1, 2, 3);
    expect(await textureFor('C:\\Users\\Jo\\wood.png')).toBe('1,2,3,255');
    expect(await textureFor('gone.png')).toBe('a #1.mtl names "gone.png", which was not found');
  });

  /** The greys of a picture of two rows, 1 2 3 over 4 5 6, that is saved with an orientation. */
  const turned = async (format, orientation, options = {}) => {
    const picture = sharp(Uint8Array.of(40, 80, 120, 160, 200, 240), { raw: { width: 3, height: 2, channels: 1 } });
    files['/turned'] = await picture.withMetadata({ orientation }).toFormat(format, options).toBuffer();
    const reds = await page.evaluate(async () => {
      const { data } = await library.loadPicture('turned');
      return [...data].filter((_, i) => i % 4 === 0);
    });
    return reds.map((red) => Math.round(red / 40)).join('');
  };

  it('ignores the orientation tag of a JPEG or a PNG, as Node does', async () => {
    expect([await turned('jpeg', 6, { quality: 100 }), await turned('png', 6)]).toEqual(['123456', '123456']);
  });

  it('turns and mirrors an AVIF as its container says, as Node does', async () => {
    const lossless = { lossless: true };
    expect([await turned('avif', 6, lossless), await turned('avif', 2, lossless)]).toEqual(['415263', '321654']);
  });

  it('refuses a picture that is over the budget without decoding it', async () => {
    files['/large.png'] = await sharp({ create: { width: 600, height: 600, channels: 3, background: '#369' } })
      .png()
      .toBuffer();
    const outcome = await page.evaluate(async () => {
      const decode = window.createImageBitmap;
      window.createImageBitmap = () => Promise.reject(new Error('decoded'));
      const error = await library.loadPicture('large.png', { budget: { memory: 1e6 } }).catch((error) => error);
      window.createImageBitmap = decode;
      return error.code;
    });
    expect(outcome).toBe('limit');
  });

  it('asks another origin for nothing unless it is the root', async () => {
    expect(await textureFor(`${other.origin}/far.png`)).toContain('another site');
    expect(await textureFor(`${other.origin.replace('http:', '')}/far.png`)).toContain('another site');
    expect(askedOfOther).toEqual([]);
    expect(await textureFor(`${other.origin}/far.png`, other.origin)).toBe('0,200,0,255');
  });

  it('reports a missing model by its code', async () => {
    expect(await page.evaluate(() => library.loadScene('gone.obj').catch((error) => error.code))).toBe('not-found');
  });
});
