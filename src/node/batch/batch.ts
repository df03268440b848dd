import { appendFileSync } from 'node:fs';
import { checkRendererOptions } from '../../renderer/request.ts';
import { between } from '../../scene/checks.ts';
import { writeAtomically } from '../atomic.ts';
import { createRenderer } from '../renderer.ts';
import { hasAllOutputs, hasForeignPicture } from './existing.ts';
import { failureOf, resultOf, runTask } from './job.ts';
import { STANDARD_OUTPUT, settleOutput } from './names.ts';
import type { BatchOptions, FileResult, Task } from './options.ts';
import { checkJobOptions, planBatch } from './plan.ts';
import { variantsIn } from './variants.ts';

/** What a timer can hold, in seconds. */
const LONGEST_TIMEOUT = 2_000_000;

/**
 * Draws files, folders of models, or the bytes of a model, and writes the pictures. Gives a result for each input, in
 * order. A bad or slow file fails alone; only a wrong call, such as two inputs with one output, is thrown.
 *
 * @example
 * await renderBatch(['models'], { output: 'thumbs/{path}.png', settings: { size: [256, 256] }, timeout: 60 });
 */
export async function renderBatch(
  inputs: readonly (string | Uint8Array)[],
  batchOptions: BatchOptions,
): Promise<FileResult[]> {
  const options: BatchOptions = settleOutput(batchOptions);
  const { backend, threads, timeout, blocking, skipExisting, onResult, signal } = options;
  checkRendererOptions(options);
  if (timeout !== undefined) between(0.001, LONGEST_TIMEOUT)(timeout, 'timeout');
  checkJobOptions(options);
  const { tasks, all } = await planBatch(inputs, options, (listed) => listVariants(listed, options));
  signal?.throwIfAborted();

  const report = options.report === undefined ? undefined : startReport(options.report);
  const results = new Map<Task, FileResult>();
  const finish = (task: Task, result: FileResult): void => {
    results.set(task, result);
    report?.(`${JSON.stringify(result)}\n`);
    onResult?.(result, results.size, tasks.length);
  };
  for (const task of tasks) {
    if (task.fault) finish(task, failureOf(task, task.fault));
    else if (skipExisting && hasAllOutputs(task) && !hasForeignPicture(task)) finish(task, resultOf(task, 'skipped'));
  }
  const pending = tasks.filter((task) => !results.has(task));
  const readable = all.filter(({ fault }) => !fault);

  const isLone = readable.length === 1 && pending.length === 1 && !(skipExisting && hasAllOutputs(pending[0]));
  if (isLone && mayBlock(options)) {
    const renderer = await createRenderer({ backend, threads, blocking });
    const result = await runTask(renderer, pending[0], options);
    renderer.dispose();
    finish(pending[0], result);
  } else if (pending.length > 0) {
    const { drawInParallel } = await import('./parallel.ts');
    await drawInParallel(pending, readable, options, finish);
  }
  return tasks.map((task) => results.get(task) as FileResult);
}

/** Whether a lone file may be loaded on this thread, where nothing can stop it. */
function mayBlock({ blocking, timeout, signal }: BatchOptions): boolean {
  return Boolean(blocking) && timeout === undefined && !signal;
}

async function listVariants(tasks: readonly Task[], options: BatchOptions): Promise<Map<Task, string[]>> {
  if (tasks.length === 1 && mayBlock(options)) return new Map([[tasks[0], await variantsIn(tasks[0], options)]]);
  return (await import('./parallel.ts')).listVariantsInParallel(tasks, options);
}

/** Empties the report, and gives a function that adds a line to it. */
function startReport(path: string): (line: string) => void {
  if (path === STANDARD_OUTPUT) return (line) => process.stdout.write(line);
  writeAtomically(path, '');
  return (line) => appendFileSync(path, line);
}
