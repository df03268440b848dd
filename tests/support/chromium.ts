import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { chromium } from 'playwright-core';
import { describeIf } from './needs.ts';

const onPath = (name) => (process.env.PATH ?? '').split(delimiter).map((folder) => join(folder, name));
const NAMES = ['chromium', 'chromium-browser', 'google-chrome'];

export const CHROMIUM = process.env.CHROMIUM ?? NAMES.flatMap(onPath).find(existsSync);

export const describeChromium = describeIf(CHROMIUM, 'run: sudo apt-get install chromium');

const SOFTWARE_WEBGPU = [
  '--enable-unsafe-webgpu',
  '--enable-features=Vulkan',
  '--use-vulkan=swiftshader',
  '--use-webgpu-adapter=swiftshader',
  '--use-angle=swiftshader',
];

/** With `webgpu` it has a software adapter, and otherwise none. */
export function launchChromium({ webgpu = false } = {}) {
  const args = ['--disable-quic', ...(webgpu ? SOFTWARE_WEBGPU : ['--disable-gpu'])];
  return chromium.launch({ executablePath: CHROMIUM, args });
}
