// All that can be known about a batch before anything is drawn.

import { resolve, sep } from 'node:path';
import { crc32 } from 'node:zlib';
import { DATA_CHANNELS } from '../../post/data-set.ts';
import { checkSupersample } from '../../renderer/request.ts';
import { checkPathTraceOptions } from '../../renderer/trace-options.ts';
import { checkBudget } from '../../scene/budget.ts';
import { countUpTo, oneOf } from '../../scene/checks.ts';
import { CatchlightError, invalid } from '../../scene/errors.ts';
import { LIMITS } from '../../scene/limits.ts';
import { Scene } from '../../scene/scene.ts';
import { plus } from '../../scene/vector.ts';
import { shotsOf } from '../../shots/shots.ts';
import { applyLook } from '../../staging/look.ts';
import { checkEncodeOptions } from '../encode.ts';
import { checkPictureTarget, checkReportTarget, exists, refuseOverwriting } from './existing.ts';
import { type InputFile, listInputs } from './inputs.ts';
import { STANDARD_OUTPUT, taskNamer } from './names.ts';
import type { BatchOptions, JobOptions, Task } from './options.ts';

export interface Plan {
  /** Those of this shard. */
  tasks: Task[];
  /** Those of every shard. */
  all: Task[];
}

const MOST_SHARDS = 1_000_000;
const IGNORES_CASE = process.platform === 'darwin' || process.platform === 'win32';

/** Gives the names of each task's material variants. */
export type VariantLister = (tasks: readonly Task[]) => Promise<ReadonlyMap<Task, readonly string[]>>;

/** Names every output. Throws where two inputs would share one, or where one must not be replaced. */
export async function planBatch(
  inputs: readonly (string | Uint8Array)[],
  options: BatchOptions,
  listVariants: VariantLister,
): Promise<Plan> {
  const [index, count] = options.shard ?? [1, 1];
  countUpTo(countUpTo(MOST_SHARDS)(count, 'the number of shards'))(index, 'the shard');
  const files = listInputs(inputs);
  const nameTask = taskNamer(options);
  const inShard = (_: Task, i: number): boolean => shardOf(files[i], count) === index;
  let all = files.map((file) => nameTask(file));
  if (options.allVariants) {
    const variants = await listVariants(all.filter(inShard).filter(({ fault }) => !fault));
    all = all.map((task, i) => nameTask(files[i], variants.get(task)));
  }
  refuseSharedOutputs(all);
  const { look, report, output } = options;
  if (typeof look?.sky === 'string' && !exists(look.sky)) {
    throw new CatchlightError('not-found', `${look.sky}: there is no such picture for the sky`);
  }
  if (report === STANDARD_OUTPUT && output === STANDARD_OUTPUT) {
    throw new CatchlightError('invalid-argument', 'the picture and the report cannot both go to standard output');
  }
  if (report && all.some(({ outputs }) => outputs.some((path) => resolve(path) === resolve(report)))) {
    throw new CatchlightError('invalid-argument', `a picture and the report would both be written to ${report}`);
  }
  refuseOverwriting(
    [...all.map(({ source }) => source), look?.sky].filter((source) => typeof source === 'string'),
    all.flatMap(({ outputs }) => outputs).concat(report ?? []),
  );
  if (report) checkReportTarget(report);
  for (const { pictures } of all) for (const path of new Set(pictures)) checkPictureTarget(path);
  return { all, tasks: all.filter(inShard) };
}

/** Tries the options on an empty scene, so that a wrong one is one error and not a failure of every file. */
export function checkJobOptions(options: Omit<JobOptions, 'output'>): void {
  const { settings, look, shots = {}, supersample = 1, quality, data, budget } = options;
  checkBudget(budget);
  if (options.pathTrace && options.pathTrace !== true) checkPathTraceOptions(options.pathTrace);
  if (options.allVariants && options.load?.variant !== undefined) {
    invalid('variant', 'left out where all variants are drawn', options.load.variant);
  }
  const side = Math.max(...(settings?.size ?? [1])) * checkSupersample(supersample);
  if (side > LIMITS.pixels) {
    invalid(`the picture's longer side${supersample > 1 ? ', supersampled,' : ''}`, `at most ${LIMITS.pixels}`, side);
  }
  const scene = new Scene({ settings });
  // A position on its own is judged against the real scene's centre.
  const target = shots.target ?? (shots.position && plus(shots.position, [0, 0, -1]));
  shotsOf(scene, { ...shots, target, turntable: undefined, frames: undefined });
  applyLook(scene, { ...look, sky: undefined });
  checkEncodeOptions({ quality, fps: shots.fps });
  for (const channel of data ?? []) oneOf(DATA_CHANNELS)(channel, 'each of data');
}

function refuseSharedOutputs(tasks: readonly Task[]): void {
  const writers = new Map<string, Task>();
  for (const task of tasks) {
    for (const output of task.outputs) {
      const key = IGNORES_CASE ? resolve(output).toLowerCase() : resolve(output);
      const other = writers.get(key);
      if (other) {
        const clash = `${other.input} and ${task.input} would both be written to ${output}`;
        throw new CatchlightError('invalid-argument', `${clash}: tell them apart with {name}, {path} or {ext}`);
      }
      writers.set(key, task);
    }
  }
}

function shardOf({ below }: InputFile, count: number): number {
  // The checksum's high bits: its low ones split names that count upwards unevenly.
  return Math.floor((crc32(below.replaceAll(sep, '/')) / 2 ** 32) * count) + 1;
}
