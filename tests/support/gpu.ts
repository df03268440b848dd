import { existsSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { createRenderer } from '../../src/node/index.ts';
import { describeIf } from './needs.ts';

const SWIFTSHADER = '/usr/lib/chromium/vk_swiftshader_icd.json';

// Commands that the tests start inherit these.
if (existsSync(SWIFTSHADER)) process.env.VK_ICD_FILENAMES ??= SWIFTSHADER;
process.env.XDG_RUNTIME_DIR ??= tmpdir();

const trial = await createRenderer({ backend: 'gpu' }).catch((error) => {
  if (error.code !== 'no-gpu') throw error;
});
trial?.dispose();

export const hasGpu = !!trial;

export const describeGpu = describeIf(hasGpu, 'run: sudo apt-get install chromium libvulkan1');
