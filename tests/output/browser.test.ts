import { join } from 'node:path';
import { build } from 'esbuild';
import { expect, onTestFinished, test } from 'vitest';
import { describeChromium, launchChromium } from '../support/chromium.ts';
import { decode, PROJECT } from '../support/command.ts';

describeChromium('in a browser', () => {
  test('encodePng keeps the pixels and their straight alpha', async () => {
    const entryPoints = [join(PROJECT, 'src/browser/png.ts')];
    const { outputFiles } = await build({ entryPoints, bundle: true, globalName: 'png', write: false });
    const browser = await launchChromium();
    onTestFinished(() => browser.close());
    const page = await browser.newPage();
    await page.addScriptTag({ content: outputFiles[0].text });
    const rgba = [10, 120, 250, 255, 255, 0, 255, 128];
    const picture = `{ width: 2, height: 1, data: Uint8Array.of(${rgba}) }`;
    const bytes = await page.evaluate(`png.encodePng(${picture}).then(Array.from)`);
    expect([...(await decode(Buffer.from(bytes))).data]).toEqual(rgba);
  });
});
