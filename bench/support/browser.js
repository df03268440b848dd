import { join } from 'node:path';
import { chromium } from 'playwright-core';
import { emptyPage } from './site.js';
import { BENCH, findProgram, remembered } from './system.js';

const PAGE_TIMEOUT_MS = 180_000;

const FLAGS = {
  /** What a machine without a GPU has: no WebGPU, and WebGL on SwiftShader. */
  none: ['--disable-gpu', '--enable-unsafe-swiftshader'],
  software: [
    '--enable-unsafe-webgpu',
    '--enable-features=Vulkan',
    '--use-vulkan=swiftshader',
    '--use-webgpu-adapter=swiftshader',
    '--use-angle=swiftshader',
  ],
  hardware: [
    '--enable-gpu',
    '--enable-unsafe-webgpu',
    '--ignore-gpu-blocklist',
    ...(process.platform === 'linux' ? ['--enable-features=Vulkan', '--use-angle=vulkan'] : []),
  ],
};
/** A peer that reached for a CDN would hide part of its download. */
const OFFLINE = ['--disable-quic', '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1'];

/** Calls `use` with a page in a new browser, which has nothing cached. `gpu` is a key of FLAGS. */
export async function withPage(gpu, use) {
  const executablePath =
    process.env.CHROMIUM ?? findProgram(['chromium', 'chromium-browser', 'google-chrome'], 'chromium');
  const browser = await chromium.launch({ executablePath, args: [...OFFLINE, ...FLAGS[gpu]] });
  try {
    const page = await browser.newPage({ viewport: { width: 1280, height: 720 } });
    await page.addInitScript({ path: join(BENCH, 'page/finish.js') });
    const failure = new Promise((_, reject) => {
      page.on('pageerror', reject);
      setTimeout(() => reject(new Error('it timed out')), PAGE_TIMEOUT_MS).unref();
    });
    return await Promise.race([use(page), failure]);
  } finally {
    await browser.close();
  }
}

async function describeAdapter(page) {
  await page.goto(await emptyPage());
  const name = await page.evaluate(async () => {
    const info = (await navigator.gpu?.requestAdapter({ powerPreference: 'high-performance' }))?.info;
    return info && [info.vendor, info.architecture, info.description].join(' ').trim();
  });
  return { name, browser: `Chromium ${page.context().browser().version()}` };
}

/** The browser's hardware adapter if it has one, and otherwise its software one. */
export const bestAdapter = remembered(async () => {
  const { name, browser } = await withPage('hardware', describeAdapter);
  const isHardware = name && !/swiftshader|llvmpipe|basic render/i.test(name);
  if (isHardware) return { gpu: 'hardware', browser, label: `${browser}, WebGPU on ${name}` };
  return { gpu: 'software', browser, label: `${browser}, WebGPU on SwiftShader (a software adapter)` };
});
