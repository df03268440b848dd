import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { describeChromium, launchChromium } from '../support/chromium.ts';
import { decode, PROJECT } from '../support/command.ts';

async function pageWithLibrary() {
  const browser = await launchChromium({ webgpu: true });
  onTestFinished(() => browser.close());
  const page = await browser.newPage();
  // Answered here, so nothing is sent. WebGPU wants a secure context, which the loopback address is.
  await page.route('http://127.0.0.1/**', (route) => {
    const { pathname } = new URL(route.request().url());
    if (!pathname.endsWith('.js')) return route.fulfill({ contentType: 'text/html', body: '<canvas></canvas>' });
    return route.fulfill({
      contentType: 'text/javascript',
      body: readFileSync(join(PROJECT, 'dist/browser', pathname)),
    });
  });
  await page.goto('http://127.0.0.1/');
  return page;
}

/** Gives the page `canvas`, `material`, and `draw`, which tells whether anything was sent to the GPU. */
const SET_UP = `(async () => {
  const { box, createRenderer, Material, Node, Scene } = await import('/index.js');
  const renderer = await createRenderer({ backend: 'gpu' });
  globalThis.canvas = document.querySelector('canvas');
  globalThis.material = new Material({ model: 'unlit', diffuse: '#ff0000' });
  const scene = new Scene({ children: [new Node({ mesh: box(), material })], settings: { toneMapping: 'none' } });
  let submits = 0;
  const { submit } = GPUQueue.prototype;
  GPUQueue.prototype.submit = function (buffers) {
    submits++;
    submit.call(this, buffers);
  };
  globalThis.draw = async () => {
    submits = 0;
    await renderer.draw(scene, canvas);
    return submits > 0;
  };
})()`;

describeChromium('on a WebGPU canvas', () => {
  test('a still scene is drawn again only after a change, or after the canvas was cleared', async () => {
    const page = await pageWithLibrary();
    await page.evaluate(SET_UP);
    const after = async (change) => {
      const drew = await page.evaluate(`${change}; draw()`);
      const picture = await decode(await page.locator('canvas').screenshot());
      return { drew, color: picture.at(picture.width / 2, picture.height / 2) };
    };
    expect(await after('')).toEqual({ drew: true, color: [255, 0, 0, 255] });
    expect(await after('')).toEqual({ drew: false, color: [255, 0, 0, 255] });
    expect(await after('canvas.width += 0')).toEqual({ drew: true, color: [255, 0, 0, 255] });
    expect(await after("material.diffuse = '#0000ff'")).toEqual({ drew: true, color: [0, 0, 255, 255] });
  });
});
