// The entry point of a batch's threads and processes. Each takes whole files, one at a time.
import { parentPort } from 'node:worker_threads';
import { CatchlightError } from '../../scene/errors.ts';
import { createRenderer } from '../renderer.ts';
import { filesOpenedBy, runTask } from './job.ts';
import type { Readiness, Request, WorkerSetup } from './lane.ts';

const parent = parentPort ?? process;

function reply(message: object): void {
  if (parentPort) parentPort.postMessage(message);
  else process.send?.(message);
}

async function start({ job, renderer: rendererOptions }: WorkerSetup): Promise<Readiness> {
  try {
    const renderer = await createRenderer({ ...rendererOptions, blocking: true });
    parent.on('message', async ({ kind, task }: Request) => {
      reply(await (kind === 'draw' ? runTask(renderer, task, job) : filesOpenedBy(task, job)));
    });
    return {};
  } catch (error) {
    if (!(error instanceof CatchlightError)) throw error;
    return { error: { code: error.code, message: error.message } };
  }
}

// A process outlives a parent that is killed, unless it sees to that itself.
process.on('disconnect', () => process.exit());
parent.once('message', async (setup: WorkerSetup) => reply(await start(setup)));
