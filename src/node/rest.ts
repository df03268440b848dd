/** Short enough not to be felt by a frame, or by the rest of a server. */
const NAP_MS = 0.1;

const neverNotified = new Int32Array(new SharedArrayBuffer(4));
let waiting = 0;
let nextNap: NodeJS.Immediate | undefined;

function nap(): void {
  Atomics.wait(neverNotified, 0, 0, NAP_MS);
  nextNap = setImmediate(nap);
}

/**
 * Dawn polls on every turn of the event loop while it waits for a GPU, which takes a whole core. Until `work` settles,
 * this has each turn sleep a little.
 */
export async function restingUntil(work: Promise<void>): Promise<void> {
  if (waiting++ === 0) nextNap = setImmediate(nap);
  try {
    await work;
  } finally {
    if (--waiting === 0) clearImmediate(nextNap);
  }
}
