import { EventEmitter, once } from 'node:events';
import { readFile } from 'node:fs/promises';
import { createServer } from 'node:http';
import { extname, join } from 'node:path';
import { json } from 'node:stream/consumers';
import { PROJECT } from './command.ts';

const TYPES = { '.js': 'text/javascript', '.json': 'application/json' };

/** With these a page is cross-origin isolated, and may share memory with its workers. */
export const ISOLATED = { 'Cross-Origin-Opener-Policy': 'same-origin', 'Cross-Origin-Embedder-Policy': 'require-corp' };

/** It posts the outcome of each expression, and is answered with the next. */
const PAGE = `<!doctype html><link rel="icon" href="data:,"><body><script type="module">
globalThis.library = await import('/dist/browser/index.js');
for (let outcome = {}; ; ) {
  const expression = await (await fetch('/next', { method: 'POST', body: JSON.stringify(outcome) })).text();
  outcome = await (async () => (0, eval)(expression))().then(
    (value) => ({ value }),
    (error) => ({ error: error + '\\n' + error.stack }),
  );
}
</script>`;

/**
 * Serves the project, and a page that has the built library as `library`. Any browser that is pointed at `url` can then
 * be driven without a driver. `files` holds further contents by path.
 */
export async function serveSite(headers = {}) {
  const files = { '/': PAGE };
  const posts = new EventEmitter();
  const server = createServer(async (request, response) => {
    const { pathname } = new URL(request.url, 'http://127.0.0.1');
    if (pathname === '/next') return posts.emit('outcome', await json(request), response);
    const body = files[pathname] ?? (await readFile(join(PROJECT, pathname)).catch(() => undefined));
    response.writeHead(body ? 200 : 404, { 'Content-Type': TYPES[extname(pathname)] ?? 'text/html', ...headers });
    response.end(body);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const { port } = server.address();
  let lastPost = once(posts, 'outcome');
  return {
    port,
    url: `http://127.0.0.1:${port}/`,
    files,
    /** Calls a function in the page. Its arguments and its result travel as JSON. */
    async evaluate(action, ...args) {
      lastPost = lastPost.then(([, response]) => {
        response.end(`(${action})(...${JSON.stringify(args)})`);
        return once(posts, 'outcome');
      });
      const [{ value, error }] = await lastPost;
      if (error) throw new Error(`in the page: ${error}`);
      return value;
    },
    close: () => server.close().closeAllConnections(),
  };
}
