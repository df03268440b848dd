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
const IMPORT_META_URL = `const importMetaUrl = require('node:url').pathToFileURL(__filename).href;\n`;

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
  for (const { path, text } of outputFiles) {
    const { code } = await transform(text, AS_COMMON_JS);
    writeFileSync(path, `'use strict';${text.includes('import.meta.url') ? IMPORT_META_URL : ''}${code}`);
  }
  writeFileSync(`${outdir}/catchlight.cjs`, LAUNCHER, { mode: 0o755 });
}
