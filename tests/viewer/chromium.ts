import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { type Browser, chromium } from 'playwright-core';
import { afterAll, beforeAll, beforeEach } from 'vitest';

const MISSING = 'Chromium is not on the PATH: apt-get install chromium';
const QUIET = ['--disable-quic', '--disable-background-networking', '--disable-component-update'];
const SOFTWARE_WEBGPU = [
  '--enable-unsafe-webgpu',
  '--enable-features=Vulkan',
  '--use-vulkan=swiftshader',
  '--use-webgpu-adapter=swiftshader',
  '--use-angle=swiftshader',
];

const executablePath = process.env.PATH.split(delimiter)
  .map((folder) => join(folder, 'chromium'))
  .find(existsSync);

/** Gives the tests around it one Chromium. Without one they are skipped, or fail where CI is set. */
export function useChromium({ webgpu }) {
  let browser: Browser | undefined;
  beforeAll(async () => {
    const args = [...QUIET, ...(webgpu ? SOFTWARE_WEBGPU : ['--disable-gpu'])];
    if (executablePath) browser = await chromium.launch({ executablePath, args });
    else if (process.env.CI === 'true') throw new Error(MISSING);
  });
  beforeEach(({ skip }) => skip(!browser, MISSING));
  afterAll(() => browser?.close());
  return () => browser;
}
