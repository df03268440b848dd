// Builds the command so that it starts soon: CommonJS, which Node loads sooner than modules, in chunks read on demand.
import { mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { build, transform } from 'esbuild';

/** Node 22 can keep compiled code between runs, for the files that are loaded after it is asked to. */
const LAUNCHER = `#!/usr/bin/env node
require('node:module').enableCompileCache?.();
require('./main.cjs');
`;

/** commander wants child_process only for subcommands that are programs, and that would load Node's network stack. */
const withoutChildProcess = {
  name: 'without-child-process',
  setup({ onResolve, onLoad }) {
    onResolve({ filter: /^node:child_process$/ }, ({ path, importer }) =>
      /node_modules.commander/.test(importer) ? { path, namespace: 'unused' } : undefined,
    );
    onLoad({ filter: /./, namespace: 'unused' }, () => ({ contents: '' }));
  },
};

const AS_COMMON_JS = {
  format: 'cjs',
  platform: 'node',
  minify: true,
  // Turns import() into require(), which needs no module loader.
  supported: { 'dynamic-import': false },
  define: { 'import.meta.url': 'importMetaUrl' },
};
const IMPORT_META_URL = `const importMetaUrl = require('node:url').pathToFileURL(__filename).href;`;
/** These exist only as modules, which some supported versions of Node cannot require. */
const IMPORT_OF_MODULE = /\bimport\((?="(#codecs\/|webgpu"))/g;
const IMPORT_MODULE = 'const importModule = (name) => import(name);';

async function toCommonJs(source) {
  const marked = source.replace(IMPORT_OF_MODULE, 'importModule(');
  const { code } = await transform(marked, AS_COMMON_JS);
  const helpers = [source.includes('import.meta.url') && IMPORT_META_URL, marked !== source && IMPORT_MODULE];
  return [`'use strict';`, ...helpers.filter(Boolean), code].join('\n');
}

export async function buildCommand(outdir, external, alias) {
  // esbuild splits only modules, so each chunk is made CommonJS afterwards.
  const { outputFiles } = await build({
    entryPoints: ['src/cli/main.ts'],
    outdir,
    outExtension: { '.js': '.cjs' },
    bundle: true,
    splitting: true,
    format: 'esm',
    platform: 'node',
    target: 'es2023',
    external,
    alias,
    plugins: [withoutChildProcess],
    write: false,
    logLevel: 'warning',
  });
  rmSync(outdir, { recursive: true, force: true });
  mkdirSync(outdir, { recursive: true });
  for (const { path, text } of outputFiles) writeFileSync(path, await toCommonJs(text));
  writeFileSync(`${outdir}/catchlight.cjs`, LAUNCHER, { mode: 0o755 });
}
