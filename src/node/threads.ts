import { Worker } from 'node:worker_threads';
import type { StartThread } from '../cpu/worker-pool.ts';

export const startThread: StartThread = (source, onReply, onDeath) => {
  const script = `${source}; catchlightWorker.serve(require('node:worker_threads').parentPort);`;
  // The parent's flags, such as --input-type or --import, have no business in this script.
  const worker = new Worker(script, { eval: true, execArgv: [], env: {} });
  worker.on('message', onReply).on('error', onDeath).on('exit', onDeath).unref();
  return {
    post: (command, transfer) => worker.postMessage(command, transfer),
    setBusy: (busy) => (busy ? worker.ref() : worker.unref()),
    stop: () => void worker.terminate(),
  };
};
