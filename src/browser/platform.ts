import type { Platform } from '../formats/load.ts';
import { decodeInBrowser } from './decode-picture.ts';
import { openSource } from './files.ts';

export * from '../formats/load.ts';

/** A message arrives at once, where a timer waits 4 ms, or a second in a hidden tab. */
function nextTask(): Promise<void> {
  const { port1, port2 } = new MessageChannel();
  return new Promise((resolve) => {
    port1.onmessage = (): void => resolve(port1.close());
    port2.postMessage(undefined);
  });
}

export const BROWSER: Platform = { open: openSource, codec: decodeInBrowser, nextTask };
