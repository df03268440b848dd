import { realpathSync } from 'node:fs';
import { dirname } from 'node:path';
import { removePartials } from '../atomic.ts';
import { usableCores } from '../cores.ts';
import { isFolder } from './inputs.ts';
import { failureOf } from './job.ts';
import { Lane } from './lane.ts';
import type { BatchOptions, FileResult, Task } from './options.ts';
import { exists, identityOf, overwriting } from './plan.ts';

/** Each opens a device. A few are enough to keep one GPU busy while the others load and encode. */
const MOST_GPU_LANES = 4;

/** Draws whole files side by side. `all` holds the inputs of every shard, whose files must not be overwritten. */
export async function drawInParallel(
  tasks: readonly Task[],
  all: readonly Task[],
  options: BatchOptions,
  finish: (task: Task, result: FileResult) => void,
): Promise<void> {
  const { backend, threads = usableCores(), timeout, signal, onResult: _onResult, ...job } = options;
  const laneCount = Math.min(threads, tasks.length, backend === 'gpu' ? MOST_GPU_LANES : threads);
  // A thread must not reach for the GPU by itself, because it could then no longer be stopped.
  const renderer = { backend: backend === 'gpu' ? 'gpu' : 'cpu', threads: Math.floor(threads / laneCount) } as const;
  const lanes = Array.from({ length: laneCount }, () => new Lane({ job, renderer }, { timeout, signal }));
  const outputs = tasks.flatMap((task) => task.outputs);
  try {
    // One model's picture may bear the name of another's texture.
    const needed = new Set<string | undefined>();
    const suspects = all.length > 1 ? ableToRead(all, outputs.filter(exists), job.load?.root) : [];
    await share(lanes, suspects, async (lane, task) => {
      for (const path of await lane.survey(task)) needed.add(identityOf(path));
    });
    await share(lanes, tasks, async (lane, task) => {
      const taken = needed.size > 0 && task.outputs.find((path) => exists(path) && needed.has(identityOf(path)));
      finish(task, taken ? failureOf(task, overwriting(taken)) : await lane.draw(task));
    });
  } finally {
    await Promise.all(lanes.map((lane) => lane.stop()));
    removePartials(outputs);
  }
}

/** Each lane takes the next task when it is free. After an error none takes another, and the error is thrown. */
async function share(
  lanes: readonly Lane[],
  tasks: readonly Task[],
  work: (lane: Lane, task: Task) => Promise<void>,
): Promise<void> {
  // Leaving a loop over a generator ends it for all.
  const queue = (function* (): Generator<Task> {
    yield* tasks;
  })();
  const endings = await Promise.allSettled(
    lanes.map(async (lane) => {
      for (const task of queue) await work(lane, task);
    }),
  );
  for (const ending of endings) if (ending.status === 'rejected') throw ending.reason;
}

/** The tasks whose input is allowed to open one of the files: it lies in or below the input's folder, or the root. */
function ableToRead(tasks: readonly Task[], files: readonly string[], root: string | undefined): Task[] {
  if (files.length === 0) return [];
  const folders = new Set<string>();
  for (const file of files) {
    for (let above = dirname(realpathSync(file)); !folders.has(above); above = dirname(above)) folders.add(above);
  }
  const holdsOne = (folder: string | undefined): boolean =>
    folder !== undefined && isFolder(folder) && folders.has(realpathSync(folder));
  if (holdsOne(root)) return [...tasks];
  return tasks.filter(({ source }) => typeof source === 'string' && holdsOne(dirname(source)));
}
