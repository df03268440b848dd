// POST a model, and get a PNG back.
//
//   node examples/thumbnail-server.mjs 8080
//   curl --data-binary @examples/teapot.obj 'http://127.0.0.1:8080/?size=256' -o teapot.png
import { createServer } from 'node:http';
import { CatchlightError, createRenderer, encodePng, loadScene } from 'catchlight';

const MOST_BYTES = 32 * 2 ** 20;
const MOST_PIXELS = 2048;
const MOST_MILLISECONDS = 30_000;
const MOST_AT_ONCE = 16;
// A few bytes can ask for hours of work. What passes these is refused before the work starts.
const budget = { memory: 256 * 2 ** 20, triangles: 10e6, fragments: 2e9 };

// One renderer serves every request. Calls take turns on its threads, and the event loop stays free.
const renderer = await createRenderer();

async function thumbnail(request, signal) {
  const size = Math.min(Number(new URL(request.url, 'http://host').searchParams.get('size') ?? 256), MOST_PIXELS);
  // A model that comes as a stream has no folder, so it can read no file of the server's.
  const scene = await loadScene(request, { name: 'upload', budget, signal, onWarning: () => {} });
  return encodePng(await renderer.render(scene, { size: [size, size], background: 'transparent', budget, signal }));
}

let inProgress = 0;

const server = createServer(async (request, response) => {
  const refuse = (status, message) => response.writeHead(status, { 'content-type': 'text/plain' }).end(`${message}\n`);
  if (request.method !== 'POST') return refuse(405, 'POST a model');
  if (!(request.headers['content-length'] <= MOST_BYTES)) return refuse(413, `send a length of at most ${MOST_BYTES}`);
  if (inProgress >= MOST_AT_ONCE) return refuse(503, 'too busy: try again soon');

  inProgress++;
  const stop = new AbortController();
  const timer = setTimeout(() => stop.abort(), MOST_MILLISECONDS);
  response.on('close', () => stop.abort());
  try {
    const png = await thumbnail(request, stop.signal);
    response.writeHead(200, { 'content-type': 'image/png' }).end(png);
  } catch (error) {
    if (stop.signal.aborted) return refuse(503, 'that took too long');
    if (error instanceof CatchlightError) return refuse(422, error.message);
    console.error(error);
    refuse(500, 'something went wrong');
  } finally {
    clearTimeout(timer);
    inProgress--;
  }
});

server.listen(Number(process.argv[2] ?? 8080), '127.0.0.1', () => {
  console.log(`http://127.0.0.1:${server.address().port}/`);
});
