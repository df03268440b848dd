import { expect, it, onTestFinished } from 'vitest';
import { bytesFetched, pageFor } from '../../bench/support/site.js';
import { describeChromium, launchChromium } from '../support/chromium.ts';

describeChromium('a minimal WebGPU app, bundled with Vite,', () => {
  it('draws its first frame with less than 60 kB of gzipped scripts', async ({ annotate }) => {
    const url = await pageFor('apps/catchlight');
    const browser = await launchChromium({ webgpu: true });
    onTestFinished(() => browser.close());
    const page = await browser.newPage();
    await page.addInitScript('globalThis.firstFrame = new Promise((resolve) => (globalThis.drawn = resolve))');
    const bytes = await bytesFetched(async () => {
      await page.goto(`${url}#gpu`);
      await page.evaluate('firstFrame');
    });
    await annotate(`${bytes} bytes`);
    expect(bytes).toBeGreaterThan(10_000);
    expect(bytes).toBeLessThan(60_000);
  });
});
