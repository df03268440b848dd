// Compiles the readers' inner loops into dist/kernels, from where the other steps bundle them.

import { mkdirSync, readdirSync, statSync, writeFileSync } from 'node:fs';
import { compileAssemblyScript } from './assemblyscript.mjs';

const SOURCE = 'src/formats/kernels';
const TARGET = 'dist/kernels/compiled.js';

function modified(path) {
  return statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0;
}

export async function buildKernels() {
  const sources = readdirSync(SOURCE, { recursive: true }).map((name) => `${SOURCE}/${name}`);
  if (sources.every((path) => modified(path) < modified(TARGET))) return;
  const wasm = await compileAssemblyScript(`${SOURCE}/assembly/index.ts`, ['--use', 'abort=']);
  mkdirSync('dist/kernels', { recursive: true });
  // Without Node's Buffer, nothing decodes sooner than a JSON array.
  writeFileSync(TARGET, `export const kernelBytes = () => new Uint8Array(JSON.parse('[${[...wasm]}]'));\n`);
}
