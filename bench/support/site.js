// Bundles each page with Vite, as a user would, and serves it on the loopback address.
import { once } from 'node:events';
import { readdirSync, readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { build, defaultClientConditions } from 'vite';
import { BENCH, installPeers, ROOT, remembered } from './system.js';

const ISOLATED = { 'Cross-Origin-Opener-Policy': 'same-origin', 'Cross-Origin-Embedder-Policy': 'require-corp' };
const page = (body) => `<!doctype html><link rel="icon" href="data:,"><body style="margin:0">${body}`;

const files = new Map([['/', page('')]]);
const fetched = new Set();

const origin = remembered(async () => {
  const server = createServer(({ url }, response) => {
    const type = url.endsWith('.js') ? 'text/javascript' : 'text/html';
    fetched.add(url);
    response.writeHead(files.has(url) ? 200 : 404, { 'Content-Type': type, ...ISOLATED }).end(files.get(url));
  });
  await once(server.listen(0, '127.0.0.1').unref(), 'listening');
  return `http://127.0.0.1:${server.address().port}`;
});

export const emptyPage = origin;

/** The address of a page that runs bench/`entry`.js. */
export const pageFor = remembered(async (entry) => {
  if (!entry.endsWith('catchlight')) installPeers();
  const base = `/${entry}/`;
  const { output } = await build({
    configFile: false,
    root: BENCH,
    base,
    logLevel: 'error',
    resolve: {
      alias: { catchlight: join(ROOT, 'dist/browser/index.js') },
      conditions: [...defaultClientConditions, 'babylon-lite-rh'],
    },
    build: { write: false, reportCompressedSize: false, rolldownOptions: { input: join(BENCH, `${entry}.js`) } },
  });
  for (const { fileName, code, source } of output) files.set(base + fileName, code ?? source);
  // Vite writes the same tags into a page: the entry, and a preload of each chunk that it imports.
  const { fileName, imports } = output.find(({ isEntry }) => isEntry);
  const preloads = imports.map((name) => `<link rel="modulepreload" href="${name}">`).join('');
  const script = `<script type="module" src="${fileName}"></script>`;
  files.set(base, page(`<canvas width="1280" height="720"></canvas>${script}${preloads}`));
  return (await origin()) + base;
});

/** Serves the files in `folder` while `visit` runs, and gives it their address. */
export async function withFolder(folder, visit) {
  const names = readdirSync(folder);
  for (const name of names) files.set(`/inputs/${name}`, readFileSync(join(folder, name)));
  try {
    return await visit(`${await origin()}/inputs/`);
  } finally {
    for (const name of names) files.delete(`/inputs/${name}`);
  }
}

/** The gzipped size of all the scripts that were fetched during `visit`. */
export async function bytesFetched(visit) {
  fetched.clear();
  await visit();
  const scripts = [...fetched].filter((url) => !url.endsWith('/') && files.has(url));
  return scripts.reduce((sum, url) => sum + gzipSync(files.get(url), { level: 9 }).length, 0);
}
