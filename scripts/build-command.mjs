// Builds the command so that it starts soon: CommonJS, which Node loads sooner than modules, with all that every call
// needs in one file, and the rest in chunks that are read on demand.
import { rmSync, writeFileSync } from 'node:fs';
import { build } from 'rolldown';
import { bytesAsBase64 } from './embedded-bytes.mjs';

/** Node 22 can keep compiled code between runs, for the files that are loaded after it is asked to. */
const LAUNCHER = `#!/usr/bin/env node
require('node:module').enableCompileCache?.();
require('./main.cjs');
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
}
