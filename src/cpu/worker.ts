// What a worker runs. The build bundles it into a string, so that no bundler or server has a file to find.
import { Engine, type Job, type ThreadSetup } from './engine.ts';
import { growTo } from './memory.ts';

export type Command =
  | { readonly setup: ThreadSetup }
  | { readonly install: WebAssembly.Module }
  | { readonly job: Job }
  // Only where the memory is the worker's own:
  | { readonly grow: number }
  | { readonly write: Uint8Array; readonly at: number }
  | { readonly read: number; readonly at: number };

/** The end of a job that the worker finished, the bytes that were asked for, or word that its memory cannot grow. */
export type Reply = number | Uint8Array | 'out-of-memory';

export interface Port {
  addEventListener(type: 'message', listener: (event: { data: Command }) => void): void;
  postMessage(reply: Reply, transfer?: ArrayBuffer[]): void;
}

export function serve(port: Port): void {
  let engine: Engine;
  let isFull = false;
  port.addEventListener('message', ({ data: command }) => {
    // The commands that are already on their way count on the memory that was refused.
    if (isFull) return;
    if ('setup' in command) engine = new Engine(command.setup);
    else if ('install' in command) engine.install(command.install);
    else if ('grow' in command) {
      isFull = !growTo(engine.memory, command.grow);
      if (isFull) port.postMessage('out-of-memory');
    } else if ('write' in command) new Uint8Array(engine.memory.buffer).set(command.write, command.at);
    else if ('read' in command) {
      const bytes = new Uint8Array(engine.memory.buffer, command.at, command.read).slice();
      port.postMessage(bytes, [bytes.buffer]);
    } else if (engine.work(command.job)) port.postMessage(command.job.end);
  });
}
