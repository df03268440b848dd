// What a worker runs. The build bundles it into a string, so that no bundler or server has a file to find.
import { countersOf, Engine, growTo, type Order, SEATED, type Seat } from './engine.ts';

export type Command =
  | { readonly seat: Seat }
  | { readonly install: WebAssembly.Module }
  | { readonly order: Order }
  // Only where the memory is the worker's own:
  | { readonly grow: number }
  | { readonly write: Uint8Array; readonly at: number }
  | { readonly read: number; readonly at: number };

/** The end of an order that the worker finished, or the bytes that were asked for. */
export type Reply = number | Uint8Array;

export interface Port {
  addEventListener(type: 'message', listener: (event: { data: Command }) => void): void;
  postMessage(reply: Reply, transfer?: ArrayBuffer[]): void;
}

export function serve(port: Port): void {
  let engine: Engine;
  port.addEventListener('message', ({ data: command }) => {
    if ('seat' in command) {
      engine = new Engine(command.seat);
      Atomics.add(countersOf(engine.memory), SEATED, 1);
    } else if ('install' in command) engine.install(command.install);
    else if ('grow' in command) growTo(engine.memory, command.grow);
    else if ('write' in command) new Uint8Array(engine.memory.buffer).set(command.write, command.at);
    else if ('read' in command) {
      const bytes = new Uint8Array(engine.memory.buffer, command.at, command.read).slice();
      port.postMessage(bytes, [bytes.buffer]);
    } else if (engine.work(command.order)) port.postMessage(command.order.end);
  });
}
