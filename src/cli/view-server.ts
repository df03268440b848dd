import { once } from 'node:events';
import { createReadStream, readdirSync } from 'node:fs';
import { readFile, stat } from 'node:fs/promises';
import { createServer, type IncomingMessage, type Server, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { extname, join, sep } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { fileURLToPath } from 'node:url';
import { CatchlightError } from '../node/index.ts';
import { systemPath } from '../node/system-paths.ts';
import { warn } from './terminal.ts';
import type { ViewedFile } from './view-file.ts';

const HOST = '127.0.0.1';
/** The same from run to run, so that links keep working. */
const USUAL_PORT = 4680;
/** Against DNS rebinding, any other host name is refused. The port may be a forwarded one. */
const OWN_HOSTS = /^(127\.0\.0\.1|localhost)(:\d+)?$/i;

const PACKAGE = fileURLToPath(new URL('../..', import.meta.url));
/** The folders of the package that make up the viewer, by their names in a URL. */
const FOLDERS = { browser: 'dist/browser', lab: 'dist/lab', examples: 'examples' };

const HEADERS = {
  // Cross-origin isolation, which lets the CPU backend's workers share memory.
  'Cross-Origin-Opener-Policy': 'same-origin',
  'Cross-Origin-Embedder-Policy': 'require-corp',
  'Cross-Origin-Resource-Policy': 'same-origin',
  'Content-Security-Policy': "frame-ancestors 'none'",
  'X-Content-Type-Options': 'nosniff',
  'Cache-Control': 'no-store',
};
const TYPES: Record<string, string> = {
  '.js': 'text/javascript',
  '.css': 'text/css',
  '.svg': 'image/svg+xml',
  '.webp': 'image/webp',
};
/** What a user's file is always sent as, so that none can act as a page or a script. */
const BYTES = 'application/octet-stream';

/** Serves the lab, and the viewed file if there is one. Resolves to the page's address. */
export async function serveViewer(viewed: ViewedFile | undefined, port: number | undefined): Promise<string> {
  const ownFiles = listOwnFiles();
  const server = createServer((request, response) => {
    response.setHeaders(new Map(Object.entries(HEADERS)));
    answer(request, response, ownFiles, viewed).catch((error: Error) => fail(response, error));
  });
  try {
    await listen(server, port ?? USUAL_PORT);
  } catch (error) {
    if (port === undefined) await listen(server, 0);
    else throw new CatchlightError('io', `port ${port} cannot be used (${(error as NodeJS.ErrnoException).code})`);
  }
  return `http://${HOST}:${(server.address() as AddressInfo).port}/`;
}

function listen(server: Server, port: number): Promise<unknown> {
  return once(server.listen(port, HOST), 'listening');
}

/** The viewer's files by the paths of their URLs. No path is ever made from a request. */
function listOwnFiles(): Map<string, string> {
  const entries = Object.entries(FOLDERS).flatMap(([name, folder]) =>
    readdirSync(join(PACKAGE, folder), { recursive: true, encoding: 'utf8' })
      .filter((path) => extname(path))
      .map((path) => [`/${name}/${path.replaceAll(sep, '/')}`, join(PACKAGE, folder, path)] as const),
  );
  return new Map(entries);
}

async function answer(
  { method, headers, url }: IncomingMessage,
  response: ServerResponse,
  ownFiles: Map<string, string>,
  viewed: ViewedFile | undefined,
): Promise<void> {
  if (!OWN_HOSTS.test(headers.host ?? '')) return refuse(response, 403);
  if (method !== 'GET' && method !== 'HEAD') return refuse(response, 405);
  const { pathname } = new URL(`http://${HOST}${url}`);
  if (pathname === '/') return sendPage(response, viewed);
  const ownFile = ownFiles.get(pathname);
  if (ownFile) return sendFile(response, ownFile, TYPES[extname(ownFile)] ?? BYTES);

  // Other sites may link to the page, and have no business with the user's files.
  if (headers['sec-fetch-site'] && headers['sec-fetch-site'] !== 'same-origin') return refuse(response, 403);
  if (viewed && pathname === '/changes') return sendChanges(response, viewed);
  const realPath = await viewed?.find(pathname);
  return realPath ? sendFile(response, realPath, BYTES) : refuse(response, 404);
}

async function sendPage(response: ServerResponse, viewed: ViewedFile | undefined): Promise<void> {
  const page = await readFile(join(PACKAGE, FOLDERS.lab, 'index.html'), 'utf8');
  const about =
    viewed && `<meta name="catchlight-file" content="${encodeURIComponent(JSON.stringify(viewed.description))}">`;
  response.setHeader('Content-Type', 'text/html; charset=utf-8');
  response.end(page.replace('</head>', `${about ?? ''}</head>`));
}

async function sendFile(response: ServerResponse, path: string, type: string): Promise<void> {
  const { size } = await stat(systemPath(path));
  response.writeHead(200, { 'Content-Type': type, 'Content-Length': size });
  // A file that is still being written must not outrun the length that was announced.
  await pipeline(size > 0 ? createReadStream(systemPath(path), { end: size - 1 }) : [], response);
}

/** Sends an event for each change, until the page goes away. */
function sendChanges(response: ServerResponse, viewed: ViewedFile): void {
  const announce = (): unknown => response.write('data: changed\n\n');
  response.writeHead(200, { 'Content-Type': 'text/event-stream' }).flushHeaders();
  viewed.on('change', announce);
  response.on('close', () => viewed.off('change', announce));
}

function fail(response: ServerResponse, error: Error): void {
  const isForbidden = error instanceof CatchlightError && error.code === 'forbidden-path';
  // The page only learns the status. The message, which names --root, is for whoever ran the command.
  if (isForbidden) warn(error.message);
  if (response.headersSent) response.destroy();
  else refuse(response, isForbidden ? 403 : 404);
}

function refuse(response: ServerResponse, status: number): void {
  response.writeHead(status).end();
}
