// The entry point of a batch's threads and processes. Each takes whole files, one at a time.
import { parentPort } from 'node:worker_threads';
import type { Listing } from '../../formats/listing.ts';
import { CatchlightError } from '../../scene/errors.ts';
import { createRenderer } from '../renderer.ts';
import { filesNamedBy, runTask } from './job.ts';
import type { LaneRequest, Readiness, WorkerSetup } from './lane.ts';
import type { Question } from './runner.ts';
import { variantsIn } from './variants.ts';

const parent = parentPort ?? process;

function reply(message: object | boolean): void {
  if (parentPort) parentPort.postMessage(message);
  else process.send?.(message);
}

async function start({ job, renderer: rendererOptions }: WorkerSetup): Promise<Readiness> {
  try {
    const renderer = await createRenderer({ ...rendererOptions, blocking: true });
    const listings = new Map<string, Listing>();
    parent.on('message', async ({ kind, task }: LaneRequest) => {
      if (kind === 'draw') reply(await runTask(renderer, task, job, listings));
      else reply(await (kind === 'files' ? filesNamedBy(task, job, listings) : variantsIn(task, job)));
    });
    return {};
  } catch (error) {
    if (!(error instanceof CatchlightError)) throw error;
    return { error: { code: error.code, message: error.message } };
  }
}

// A process outlives a parent that is killed, unless it sees to that itself.
process.on('disconnect', () => process.exit());
parent.once('message', async (first: WorkerSetup | Question) => {
  reply(first === 'has-hardware-gpu' ? await (await import('../gpu.ts')).hasHardwareGpu() : await start(first));
});
