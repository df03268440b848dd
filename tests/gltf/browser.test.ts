import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { createServer, type RequestListener } from 'node:http';
import type { AddressInfo } from 'node:net';
import { basename, join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { describeChromium, launchChromium } from '../support/chromium.ts';
import { PROJECT } from '../support/command.ts';
import { GltfFile, row } from './build.ts';
import { compressed, tetrahedron } from './compress.ts';

async function serve(listener: RequestListener) {
  const server = createServer(listener).listen(0, '127.0.0.1');
  onTestFinished(() => void server.close());
  await once(server, 'listening');
  return `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
}

/** Text, because Vitest would rewrite the import in a function. */
const load = (library: string, bytes: Uint8Array) => `(async () => {
  const { loadScene, measure } = await import('${library}/index.js');
  const scene = await loadScene(Uint8Array.of(${bytes.join()}), { strict: true });
  const map = scene.descendants().find((node) => node.mesh).material.map;
  return [measure(scene).triangles, map?.picture.width ?? 0];
})()`;

describeChromium('in a browser', () => {
  test('each decoder is fetched only when it is needed, from the library on another origin', async () => {
    const fetched: string[] = [];
    const library = await serve(async ({ url = '' }, response) => {
      fetched.push(...(/draco|meshopt|basis|mikktspace|exr/.exec(url) ?? []));
      response.writeHead(200, { 'content-type': 'text/javascript', 'access-control-allow-origin': '*' });
      response.end(await readFile(join(PROJECT, 'dist/browser', basename(url))));
    });
    const site = await serve(({ url }, response) => {
      const policy = `default-src 'none'; script-src ${library} '${url?.slice(1)}'`;
      response.writeHead(200, { 'content-type': 'text/html', 'content-security-policy': policy }).end();
    });
    const browser = await launchChromium();
    onTestFinished(() => browser.close());
    const page = await browser.newPage();

    await page.goto(`${site}/wasm-unsafe-eval`);
    expect([await page.evaluate(load(library, tetrahedron().glb())), fetched]).toEqual([[4, 0], []]);
    expect(await page.evaluate(load(library, tetrahedron().gltf()))).toEqual([4, 0]);
    for (const method of ['draco', 'meshopt'] as const) {
      expect(await page.evaluate(load(library, await compressed(method)))).toEqual([4, 0]);
      expect(fetched.splice(0)).toEqual([method]);
    }

    const bumpy = new GltfFile();
    const normalTexture = { index: bumpy.texture(await row([128, 128, 255, 255]).png().toBuffer()) };
    bumpy.painted({ normalTexture }, { NORMAL: bumpy.accessor('VEC3', [0, 0, 1, 0, 0, 1, 0, 0, 1]) });
    expect([await page.evaluate(load(library, bumpy.glb())), fetched.splice(0)]).toEqual([[1, 0], ['mikktspace']]);

    const sky = `Uint8Array.of(${readFileSync('tests/fixtures/exr/half-piz.exr').join()})`;
    const picture = `import('${library}/index.js').then(({ loadPicture }) => loadPicture(${sky}))`;
    expect(await page.evaluate(`${picture}.then(({ data }) => [...data.subarray(0, 4)])`)).toEqual([8, 1, 1, 1]);
    expect([...new Set(fetched.splice(0))]).toEqual(['exr']);

    await page.goto(`${site}/unsafe-eval`);
    const file = new GltfFile();
    const index = file.texture(readFileSync('tests/fixtures/gltf/quadrants-uastc.ktx2'));
    file.painted({ pbrMetallicRoughness: { baseColorTexture: { index } } });
    expect([await page.evaluate(load(library, file.glb())), fetched]).toEqual([[1, 16], ['basis']]);
  });
});
