import { chromium } from 'playwright-core';
import { describeIf, findProgram } from './needs.ts';

export const CHROMIUM = process.env.CHROMIUM ?? findProgram('chromium', 'chromium-browser', 'google-chrome');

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

/** Whether a console message is a warning or an error. Chromium itself remarks on its adapters, which no page can prevent. */
export function isComplaint(message) {
  const isAboutAdapters = /^No available adapters|GPU stall due to ReadPixels/.test(message.text());
  return ['error', 'warning'].includes(message.type()) && !isAboutAdapters;
}
