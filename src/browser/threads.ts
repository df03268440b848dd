import type { StartThread } from '../cpu/machine.ts';

/** A worker from a blob starts from any origin and under any bundler. */
export const startThread: StartThread = (source, onReply, onDeath) => {
  const url = URL.createObjectURL(new Blob([`${source}; catchlightWorker.serve(self);`], { type: 'text/javascript' }));
  const worker = new Worker(url);
  worker.onmessage = ({ data }) => onReply(data);
  worker.onerror = onDeath;
  return {
    post: (command, transfer = []) => worker.postMessage(command, transfer),
    setBusy: () => {},
    stop() {
      worker.terminate();
      URL.revokeObjectURL(url);
    },
  };
};
