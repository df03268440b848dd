// Builds the web component, the lab page, and the static site that is a copy of them.
import { cpSync, renameSync, rmSync } from 'node:fs';
import { resolve } from 'node:path';
import { build } from 'esbuild';

const [LIBRARY, COMPONENT] = ['src/browser/index.ts', 'src/viewer/index.ts'];

/** Imports these entry points from their built files, so that a page has one copy of each. */
function sharing(builtFiles) {
  const urls = new Map(Object.entries(builtFiles).map(([source, url]) => [resolve(source), url]));
  const setup = ({ onResolve }) =>
    onResolve({ filter: /index\.ts$/ }, ({ path, resolveDir, kind }) => {
      const url = kind !== 'entry-point' && urls.get(resolve(resolveDir, path));
      return url ? { path: url, external: true } : undefined;
    });
  return [{ name: 'sharing', setup }];
}

/** Run it after the browser's build, which empties dist/browser. */
export async function buildViewer() {
  const options = { bundle: true, format: 'esm', target: 'es2023', logLevel: 'warning' };
  rmSync('dist/lab', { recursive: true, force: true });
  cpSync('src/viewer/lab/assets', 'dist/lab', { recursive: true });
  await Promise.all([
    build({
      ...options,
      entryPoints: [COMPONENT],
      outfile: 'dist/browser/viewer.js',
      plugins: sharing({ [LIBRARY]: './index.js' }),
    }),
    build({
      ...options,
      entryPoints: ['src/viewer/lab/main.tsx'],
      outfile: 'dist/lab/lab.js',
      minify: true,
      plugins: sharing({ [LIBRARY]: '../browser/index.js', [COMPONENT]: '../browser/viewer.js' }),
    }),
  ]);
}

export function buildSite(folder) {
  rmSync(folder, { recursive: true, force: true });
  for (const [from, to] of Object.entries({ 'dist/browser': 'browser', 'dist/lab': 'lab', examples: 'examples' })) {
    cpSync(from, `${folder}/${to}`, { recursive: true });
  }
  renameSync(`${folder}/lab/index.html`, `${folder}/index.html`);
}
