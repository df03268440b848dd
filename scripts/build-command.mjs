// Builds the command so that it starts soon: CommonJS, which Node loads sooner than modules, with all that every call
// needs in one file, and the rest in chunks that are read on demand.
import { rmSync, writeFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { build } from 'rolldown';

/** Node 22 can keep compiled code between runs, for the files that are loaded after it is asked to. */
const LAUNCHER = `#!/usr/bin/env node
require('node:module').enableCompileCache?.();
require('./main.cjs');
`;

/** commander wants child_process only for subcommands that are programs, and that would load Node's network stack. */
const withoutChildProcess = {
  name: 'without-child-process',
  transform: {
    filter: { id: /node_modules.commander/ },
    handler: (code) => code.replace(`require('node:child_process')`, 'undefined'),
  },
};

/** Lists of bytes compress well for a page. Node has a decoder for base64, which is several times as quick. */
const bytesAsBase64 = {
  name: 'bytes-as-base64',
  transform: (code) =>
    code.replace(
      /new Uint8Array\(JSON\.parse\('(\[[\d,]+\])'\)\)/,
      (_, list) => `Buffer.from('${Buffer.from(JSON.parse(list)).toString('base64')}', 'base64')`,
    ),
};

/** Any other `import()` becomes `require()`, which needs no module loader. */
const IMPORT_OF_MODULE = /\bimport\((?=['"](#codecs\/|webgpu))/g;

/** These exist only as modules, which some supported versions of Node cannot require. */
const keepImportsOfModules = {
  name: 'keep-imports-of-modules',
  transform: (code) => code.replace(IMPORT_OF_MODULE, 'importModule('),
  intro: 'const importModule = (name) => import(name);',
};

export async function buildCommand(outdir, external, alias) {
  rmSync(outdir, { recursive: true, force: true });
  await build({
    input: 'src/cli/main.ts',
    platform: 'node',
    external,
    resolve: { alias: Object.fromEntries(Object.entries(alias).map(([name, path]) => [name, resolve(path)])) },
    transform: { target: 'es2023' },
    plugins: [withoutChildProcess, bytesAsBase64, keepImportsOfModules],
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
}
