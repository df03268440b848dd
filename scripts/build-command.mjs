// Builds the command so that it starts soon: CommonJS, which Node loads sooner than modules, with all that every call
// needs in one file, and the rest in chunks that are read on demand.
import { execFileSync } from 'node:child_process';
import { rmSync, writeFileSync } from 'node:fs';
import { build } from 'rolldown';
import { bytesAsBase64 } from './embedded-bytes.mjs';

/** It runs the main file from V8's code cache, which spares compiling it. Another version of V8 ignores the cache. */
const LAUNCHER = `#!/usr/bin/env node
const { readFileSync } = require('node:fs');
const Module = require('node:module');
const { Script } = require('node:vm');

const filename = require.resolve('./main.cjs');
const cachedData = readFileSync(filename + '.cache');
exports.script = new Script(Module.wrap(readFileSync(filename, 'utf8')), { filename, cachedData });
const main = Object.assign(new Module(filename), { loaded: true });
require.cache[filename] = main;
exports.script.runInThisContext()(main.exports, require, main, filename, __dirname);
`;

/** Any other `import()` becomes `require()`, which needs no module loader. */
const IMPORT_OF_MODULE = /\bimport\((?=['"](#codecs\/|webgpu))/g;

/** These exist only as modules, which some supported versions of Node cannot require. */
const keepImportsOfModules = {
  name: 'keep-imports-of-modules',
  transform: (code) => code.replace(IMPORT_OF_MODULE, 'importModule('),
  intro: 'const importModule = (name) => import(name);',
};

export async function buildCommand(outdir, external) {
  rmSync(outdir, { recursive: true, force: true });
  await build({
    input: 'src/cli/main.ts',
    platform: 'node',
    external,
    transform: { target: 'es2023' },
    plugins: [{ name: 'bytes-as-base64', transform: bytesAsBase64 }, keepImportsOfModules],
    checks: { ineffectiveDynamicImport: false },
    preserveEntrySignatures: 'allow-extension',
    output: {
      dir: outdir,
      format: 'cjs',
      strict: true,
      dynamicImportInCjs: false,
      entryFileNames: '[name].cjs',
      chunkFileNames: '[name]-[hash].cjs',
      minify: true,
    },
  });
  writeFileSync(`${outdir}/catchlight.cjs`, LAUNCHER, { mode: 0o755 });
  writeFileSync(`${outdir}/main.cjs.cache`, '');
  execFileSync(process.execPath, ['scripts/fill-code-cache.cjs', outdir], { stdio: 'inherit' });
}
