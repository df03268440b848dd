import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFile } from 'node:fs/promises';
import { createServer } from 'node:http';
import { extname, join } from 'node:path';
import { onTestFinished } from 'vitest';
import { COMMAND } from '../support/command.ts';

/** Starts `catchlight view` on a free port, for the length of one test. */
export async function view(args = [], cwd = undefined) {
  const child = spawn(process.execPath, [COMMAND, 'view', '--port', '0', ...args], { cwd });
  onTestFinished(() => void child.kill());
  let stderr = '';
  child.stderr.on('data', (chunk) => {
    stderr += chunk;
  });
  await once(child.stderr, 'data');
  const url = /http:\S+/.exec(stderr)?.[0];
  if (!url) throw new Error(stderr);
  return { url, stderr: () => stderr };
}

const TYPES = { '.html': 'text/html', '.js': 'text/javascript', '.css': 'text/css', '.svg': 'image/svg+xml' };

/** Serves a folder as a plain static host does, for the length of one test. */
export async function host(folder, headers = {}) {
  const server = createServer(async (request, response) => {
    const path = new URL(request.url, 'http://host').pathname.replace(/\/$/, '/index.html');
    const body = await readFile(join(folder, path)).catch(() => undefined);
    const status = body ? 200 : path === '/favicon.ico' ? 204 : 404;
    response.writeHead(status, { 'Content-Type': TYPES[extname(path)] ?? 'application/octet-stream', ...headers });
    response.end(body);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void server.close().closeAllConnections());
  return `http://127.0.0.1:${server.address().port}`;
}
