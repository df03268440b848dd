import { cpSync, mkdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { build, createServer } from 'vite';
import { expect, onTestFinished, test } from 'vitest';
import { describeChromium } from '../support/chromium.ts';
import { boxFile, PROJECT, workshop } from '../support/command.ts';
import { apart, brightness, eventually, useChromium, visit, where } from './page.ts';
import { host, view } from './serve.ts';

const SMALL = { viewport: { width: 320, height: 300 } };
const SITE = join(PROJECT, 'site');
const isLit = ([red]) => red > 100;

describeChromium('without WebGPU', () => {
  const browser = useChromium({ webgpu: false });

  test('one script tag from another origin draws, under the documented policy and without isolation', async () => {
    const assets = await host(SITE, { 'Access-Control-Allow-Origin': '*' });
    const [documented] = /^default-src .*/m.exec(readFileSync(join(PROJECT, 'docs/viewer.md'), 'utf8'));
    const { folder } = workshop({
      'index.html': `<!doctype html><script type="module" src="${assets}/browser/viewer.js"></script>
        <catchlight-viewer src="${assets}/examples/teapot.obj"></catchlight-viewer>`,
    });
    const policy = documented.replaceAll('https://assets.example', assets);
    const embed = await visit(browser(), await host(folder, { 'Content-Security-Policy': policy }), SMALL);
    expect(await embed.page.evaluate(() => crossOriginIsolated)).toBe(false);
    expect(embed.page.workers().length).toBe(1);
    const teapot = await embed.picture();
    expect(where(teapot, isLit).count).toBeGreaterThan(5000);
    await embed.drag([0.5, 0.5], [0.8, 0.5]);
    expect(apart(await embed.picture(), teapot)).toBeGreaterThan(1);

    await embed.viewer.evaluate((viewer) => viewer.remove());
    await eventually(() => embed.page.workers().length).toBe(0);
  });

  test('path-trace refines the picture at rest until it is clean, and starts again after a move', async () => {
    const assets = await host(SITE, { 'Access-Control-Allow-Origin': '*' });
    const { folder } = workshop({
      'index.html': `<!doctype html><link rel="icon" href="data:,"><script type="module" src="${assets}/browser/viewer.js"></script>
        <catchlight-viewer style="width: 96px" src="${assets}/examples/teapot.obj"></catchlight-viewer>`,
    });
    const { page, viewer, picture, drag, frames } = await visit(browser(), await host(folder), SMALL);
    const raster = await picture();
    await viewer.evaluate((element) => {
      window.finished = [];
      element.addEventListener('refine', ({ detail }) => detail.done === 1 && window.finished.push(detail.side));
      element.pathTrace = true;
    });
    const finished = () => page.evaluate(() => window.finished);
    await eventually(finished).toEqual([0]);
    const traced = await picture();
    expect(apart(traced, raster)).toBeGreaterThan(0.2);
    expect(apart(traced, raster)).toBeLessThan(12);

    const before = (await frames()).length;
    await drag([0.5, 0.5], [0.8, 0.5]);
    await eventually(finished).toEqual([0, 0]);
    expect((await frames()).length).toBeGreaterThan(before);
    expect(apart(await picture(), traced)).toBeGreaterThan(1);

    await viewer.evaluate((element) => {
      element.comparison = { left: { pathTrace: false }, right: { pathTrace: true, model: 'phong' } };
    });
    await eventually(finished).toEqual([0, 0, 1]);
    expect(await viewer.evaluate(({ scene }) => scene.descendants().find((node) => node.material).material.model)).toBe(
      'blinn-phong',
    );
  });

  test('the static site works from any path of a plain host', async () => {
    const { page, picture } = await visit(browser(), `${await host(PROJECT)}/site/`);
    expect(where(await picture(), ([, green]) => green > 80).count).toBeGreaterThan(5000);
    expect(await page.locator('.readout').innerText()).toMatch(/CPU.*\d ms/s);
    expect(await page.locator('img').evaluateAll((all) => all.filter((image) => !image.naturalWidth).length)).toBe(0);
  });

  test.each(['dev', 'build'])(
    'the library and the component work under `vite %s` with no configuration',
    async (mode) => {
      const { folder, path } = workshop({
        'index.html': `<!doctype html><link rel="icon" href="data:,"><script type="module" src="main.js"></script>
        <catchlight-viewer></catchlight-viewer>`,
        'main.js': `import { Light, loadScene } from 'catchlight';
        import 'catchlight/viewer';
        loadScene('box.obj').then((scene) => {
          scene.add(new Light({ type: 'directional', direction: [-1, -1, -1], color: [1, 0, 0] }));
          document.querySelector('catchlight-viewer').scene = scene;
        });`,
        'public/box.obj': boxFile(),
      });
      mkdirSync(path('node_modules/catchlight'), { recursive: true });
      for (const name of ['package.json', 'dist/browser']) {
        cpSync(join(PROJECT, name), path(`node_modules/catchlight/${name}`), { recursive: true });
      }
      const config = { root: folder, logLevel: 'error' };
      const serve = async () => {
        const server = await (await createServer({ ...config, server: { host: '127.0.0.1', port: 0 } })).listen();
        onTestFinished(() => server.close());
        return server.resolvedUrls.local[0];
      };
      const url = mode === 'dev' ? await serve() : await build(config).then(() => host(path('dist')));
      const app = await visit(browser(), url, SMALL);
      expect(where(await app.picture(), ([red, green]) => red > 100 && green < 40).count).toBeGreaterThan(5000);
    },
  );

  test('a slow scene is drawn coarsely while it moves, and sharply once it stops', async () => {
    const lab = await visit(browser(), `${(await view()).url}#scene=four-terms`);
    await lab.inScene(async (_, viewer) => {
      const renderer = await viewer.renderer();
      const draw = renderer.draw.bind(renderer);
      renderer.draw = async (scene, canvas, options) => {
        await new Promise((resolve) => setTimeout(resolve, (canvas.width * canvas.height) / 1000));
        await draw(scene, canvas, options);
      };
    });
    const canvasWidth = () => lab.inScene((_, viewer) => viewer.shadowRoot.querySelector('canvas').width);
    const full = await canvasWidth();
    await lab.page.keyboard.press('Space');
    await eventually(canvasWidth).toBeLessThan(full * 0.75);
    await lab.picture('Space');
    expect(await canvasWidth()).toBe(full);
  });

  test('it draws nothing while nothing changes, and follows its size and the pixel ratio', async () => {
    const lab = await visit(browser(), `${(await view()).url}#scene=four-terms`);
    const frameCount = async () => (await lab.frames()).length;
    const idle = await frameCount();
    await lab.page.waitForTimeout(500);
    expect(await frameCount()).toBe(idle);
    await lab.page.keyboard.press('Space');
    await eventually(frameCount).toBeGreaterThan(idle + 2);
    const turned = await lab.picture('Space');

    const canvasSize = () => lab.page.locator('canvas').evaluate(({ width, height }) => [width, height]);
    const screen = await lab.page.context().newCDPSession(lab.page);
    for (const [width, deviceScaleFactor] of [
      [900, 1],
      [900, 2],
    ]) {
      await screen.send('Emulation.setDeviceMetricsOverride', { width, height: 440, deviceScaleFactor, mobile: false });
      const expected = [turned.width + 80, turned.height].map((side) => side * deviceScaleFactor);
      await eventually(canvasSize).toEqual(expected);
    }
  });
});

describeChromium('with WebGPU', () => {
  const browser = useChromium({ webgpu: true });

  /** Runs in the page: keeps each device, so that the test can take it away. */
  function keepDevices() {
    const { requestDevice } = GPUAdapter.prototype;
    window.devices = [];
    GPUAdapter.prototype.requestDevice = async function (descriptor) {
      window.devices.push(await requestDevice.call(this, descriptor));
      return window.devices.at(-1);
    };
  }

  test('a software adapter is used only on request, draws what the CPU draws, and may be lost', async () => {
    const lab = await visit(browser(), `${(await view()).url}#scene=capsule`, { before: keepDevices });
    const backend = async () => (await lab.frames()).at(-1).backend;
    expect(await backend()).toBe('cpu');
    await lab.page.keyboard.press('g');
    await eventually(backend).toBe('gpu');
    const before = await lab.picture();

    const drawn = (await lab.frames()).length;
    await lab.page.evaluate(() => window.devices[0].destroy());
    await eventually(async () => (await lab.frames()).length).toBeGreaterThan(drawn);
    expect(apart(await lab.picture(), before)).toBe(0);
    expect(await lab.page.evaluate(() => window.devices.length)).toBe(2);

    await lab.tab('Compare');
    await lab.choose('Compare by', 'Backend');
    await lab.choose('Show', 'Difference');
    await lab.page.getByText('Mean difference').waitFor();
    expect(brightness(await lab.picture())).toBeLessThan(1);
  });
});
