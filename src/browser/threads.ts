import type { StartThread } from '../cpu/worker-pool.ts';

/** Making one waits for the browser's process, so all workers share it, for as long as the page lives. */
let scriptUrl: string | undefined;

/** A worker from a blob starts from any origin and under any bundler. */
export const startThread: StartThread = (source, onReply, onDeath) => {
  scriptUrl ??= URL.createObjectURL(
    new Blob([`${source}; catchlightWorker.serve(self);`], { type: 'text/javascript' }),
  );
  const worker = new Worker(scriptUrl);
  worker.onmessage = ({ data }) => onReply(data);
  worker.onerror = onDeath;
  return {
    post: (command, transfer = []) => worker.postMessage(command, transfer),
    setBusy: () => {},
    stop: () => worker.terminate(),
  };
};
