import { appendFileSync, readFileSync } from 'node:fs';
import { checkRendererOptions } from '../../renderer/request.ts';
import { between } from '../../scene/checks.ts';
import { writeAtomically } from '../atomic.ts';
import { createRenderer } from '../renderer.ts';
import { filesOpenedBy, resultOf, runTask } from './job.ts';
import { STANDARD_OUTPUT, settleOutput } from './names.ts';
import type { BatchOptions, FileResult, JobOptions, Task } from './options.ts';
import { checkJobOptions, exists, planBatch, refuseOverwriting } from './plan.ts';

/** What a timer can hold, in seconds. */
const LONGEST_TIMEOUT = 2_000_000;
const REPORT_START = /^(\{"input":|$)/;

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
  const { tasks, all } = planBatch(inputs, options);
  signal?.throwIfAborted();

  const report = options.report === undefined ? undefined : await startReport(options.report, all, options);
  const results = new Map<Task, FileResult>();
  const finish = (task: Task, result: FileResult): void => {
    results.set(task, result);
    report?.(`${JSON.stringify(result)}\n`);
    onResult?.(result, results.size, tasks.length);
  };
  for (const task of tasks) if (skipExisting && task.outputs.every(exists)) finish(task, resultOf(task, 'skipped'));
  const pending = tasks.filter((task) => !results.has(task));

  if (blocking && all.length === 1 && pending.length === 1 && timeout === undefined && !signal) {
    const renderer = await createRenderer({ backend, threads, blocking });
    const result = await runTask(renderer, pending[0], options);
    renderer.dispose();
    finish(pending[0], result);
  } else if (pending.length > 0) {
    const { drawInParallel } = await import('./parallel.ts');
    await drawInParallel(pending, all, options, finish);
  }
  return tasks.map((task) => results.get(task) as FileResult);
}

/** Empties the report, and gives a function that adds a line to it. */
async function startReport(path: string, all: readonly Task[], options: JobOptions): Promise<(line: string) => void> {
  if (path === STANDARD_OUTPUT) return (line) => process.stdout.write(line);
  // Only loading the inputs tells whether some other file is a material library or a texture of theirs.
  if (exists(path) && !REPORT_START.test(readFileSync(path, 'latin1'))) {
    for (const task of all) refuseOverwriting(await filesOpenedBy(task, options), [path]);
  }
  writeAtomically(path, '');
  return (line) => appendFileSync(path, line);
}
