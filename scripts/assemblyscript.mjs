import { readFileSync } from 'node:fs';
import { resolve } from 'node:path';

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
