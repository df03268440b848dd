import { removePartials } from '../atomic.ts';
import { usableCores } from '../cores.ts';
import { exists, hasAllOutputs, identityOf, inputsToSurvey, overwriting } from './existing.ts';
import { failureOf, resultOf } from './job.ts';
import { Lane } from './lane.ts';
import type { BatchOptions, FileResult, Task } from './options.ts';

/** Each opens a device. A few are enough to keep one GPU busy while the others load and encode. */
const MOST_GPU_LANES = 4;

/** Draws whole files side by side. `all` holds the inputs of every shard, whose files must not be overwritten. */
export async function drawInParallel(
  tasks: readonly Task[],
  all: readonly Task[],
  options: BatchOptions,
  finish: (task: Task, result: FileResult) => void,
): Promise<void> {
  const lanes = lanesFor(tasks, options);
  try {
    // One model's picture may bear the name of another's texture.
    const named = new Set<string | undefined>();
    await share(lanes, inputsToSurvey(tasks, all, options.load?.root), async (lane, task) => {
      for (const path of await lane.survey('files', task)) named.add(identityOf(path));
    });
    await share(lanes, tasks, async (lane, task) => {
      const taken = named.size > 0 && task.outputs.find((path) => exists(path) && named.has(identityOf(path)));
      if (taken) finish(task, failureOf(task, overwriting(taken)));
      else if (options.skipExisting && hasAllOutputs(task)) finish(task, resultOf(task, 'skipped'));
      else finish(task, await lane.draw(task));
    });
  } finally {
    await Promise.all(lanes.map((lane) => lane.stop()));
    removePartials(tasks.flatMap(({ outputs }) => outputs));
  }
}

/** The names of each input's material variants. */
export async function listVariantsInParallel(
  tasks: readonly Task[],
  options: BatchOptions,
): Promise<Map<Task, string[]>> {
  const lanes = lanesFor(tasks, { ...options, backend: 'cpu' });
  const variants = new Map<Task, string[]>();
  try {
    await share(lanes, tasks, async (lane, task) => {
      variants.set(task, await lane.survey('variants', task));
    });
  } finally {
    await Promise.all(lanes.map((lane) => lane.stop()));
  }
  return variants;
}

function lanesFor(tasks: readonly Task[], options: BatchOptions): Lane[] {
  const { backend, threads = usableCores(), timeout, signal, onResult: _onResult, ...given } = options;
  const job = { ...given, pathTrace: withoutWatchers(given.pathTrace) };
  const laneCount = Math.min(threads, tasks.length, backend === 'gpu' ? MOST_GPU_LANES : threads);
  // A thread must not reach for the GPU by itself, because it could then no longer be stopped.
  const renderer = { backend: backend === 'gpu' ? 'gpu' : 'cpu', threads: Math.floor(threads / laneCount) } as const;
  return Array.from({ length: laneCount }, () => new Lane({ job, renderer }, { timeout, signal }));
}

/** Functions and signals cannot be sent to a thread. */
function withoutWatchers(pathTrace: BatchOptions['pathTrace']): BatchOptions['pathTrace'] {
  if (typeof pathTrace !== 'object') return pathTrace;
  const { finish, onProgress, onPicture, ...data } = pathTrace;
  return data;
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
