// The entry point of a batch's threads. Each takes whole files, one at a time.
import { type MessagePort, parentPort, workerData } from 'node:worker_threads';
import { CatchlightError } from '../../scene/errors.ts';
import { createRenderer } from '../renderer.ts';
import { filesOpenedBy, runTask } from './job.ts';
import type { Request, WorkerSetup } from './lane.ts';

const { job, renderer: rendererOptions } = workerData as WorkerSetup;
const port = parentPort as MessagePort;

// The first message is empty, or says why there is no renderer.
try {
  const renderer = await createRenderer({ ...rendererOptions, blocking: true });
  port.on('message', async ({ kind, task }: Request) => {
    port.postMessage(await (kind === 'draw' ? runTask(renderer, task, job) : filesOpenedBy(task, job)));
  });
  port.postMessage(undefined);
} catch (error) {
  if (!(error instanceof CatchlightError)) throw error;
  port.postMessage({ code: error.code, message: error.message });
}
