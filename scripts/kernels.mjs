// Compiles the readers' inner loops into dist/kernels, from where the other steps bundle them.
import { mkdirSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { resolve } from 'node:path';

const SOURCE = 'src/formats/kernels';
const TARGET = 'dist/kernels/compiled.js';

function modified(path) {
  return statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0;
}

/** TypeScript's tools cannot parse a decorator on a function, so the source has a tag at the end of its comment. */
function readFile(name, base) {
  try {
    return readFileSync(resolve(base, name), 'utf8').replaceAll('@inline */', '*/ @inline');
  } catch {
    return null;
  }
}

/** Resolves to the WebAssembly. */
export async function compileAssemblyScript(entry, flags) {
  const { default: asc } = await import('assemblyscript/asc');
  let wasm;
  const writeFile = (_name, bytes) => {
    wasm = bytes;
  };
  const common = ['-o', 'module.wasm', '-O3', '--noAssert', '--runtime', 'stub'];
  const { error, stderr } = await asc.main([entry, ...common, ...flags], { readFile, writeFile });
  if (error) throw new Error(stderr.toString());
  return wasm;
}

export async function buildKernels() {
  const sources = readdirSync(SOURCE, { recursive: true }).map((name) => `${SOURCE}/${name}`);
  if (sources.every((path) => modified(path) < modified(TARGET))) return;
  const wasm = await compileAssemblyScript(`${SOURCE}/assembly/index.ts`, ['--use', 'abort=']);
  mkdirSync('dist/kernels', { recursive: true });
  writeFileSync(TARGET, `export const KERNELS_JSON = '[${[...wasm]}]';\n`);
}
