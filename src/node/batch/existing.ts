// Decides about files that are already where a batch would write: which are finished, and which must be kept.
import { statSync } from 'node:fs';
import { dirname, extname } from 'node:path';
import { CatchlightError } from '../../scene/errors.ts';
import { realPathOf, systemPath } from '../system-paths.ts';
import { isFolder } from './inputs.ts';
import { inspect } from './inspect.ts';
import { formatOfExtension, STANDARD_OUTPUT } from './names.ts';
import type { Task } from './options.ts';

const REPORT_START = '{"input":';

/** The same for every path that reaches one file, and `undefined` where there is no file. */
export function identityOf(path: string): string | undefined {
  try {
    const stats = statSync(systemPath(path), { bigint: true, throwIfNoEntry: false });
    return stats?.isFile() ? `${stats.dev}:${stats.ino}` : undefined;
  } catch {
    // What cannot be reached cannot be overwritten, and whoever opens it reports why.
    return undefined;
  }
}

export function exists(output: string): boolean {
  return output !== STANDARD_OUTPUT && identityOf(output) !== undefined;
}

export function refuseOverwriting(inputs: readonly string[], outputs: readonly string[]): void {
  const existing = outputs.filter(exists);
  if (existing.length === 0) return;
  const kept = new Set(inputs.map(identityOf));
  const output = existing.find((path) => kept.has(identityOf(path)));
  if (output) throw overwriting(output);
}

export function overwriting(output: string, reason = 'is an input'): CatchlightError {
  return new CatchlightError('invalid-argument', `${output} ${reason}, and will not be overwritten`);
}

/** A slip such as `--report *.obj` must cost no file, so a report replaces only an earlier one. */
export function checkReportTarget(path: string): void {
  if (!exists(path)) return;
  const { isEmpty, start } = inspect(path);
  if (!isEmpty && !start.startsWith(REPORT_START)) throw overwriting(path, 'is not a report');
}

/** Likewise a picture replaces only a picture, or a file that is named as one. */
export function checkPictureTarget(path: string): void {
  if (formatOfExtension(extname(path)) || !exists(path)) return;
  const { isEmpty, isWholePicture } = inspect(path);
  if (!isEmpty && !isWholePicture) throw overwriting(path, 'is not a picture');
}

/** Whether all of a task's outputs are there, and none is empty or a picture that was cut short. */
export function hasAllOutputs({ outputs }: Task): boolean {
  return outputs.every((path) => {
    if (!exists(path)) return false;
    const { isEmpty, isWholePicture } = inspect(path);
    return /\.(npy|json)$/.test(path) ? !isEmpty : isWholePicture;
  });
}

/** Whether a file that no batch drew, such as a texture, bears the name of one of a task's pictures. */
export function hasForeignPicture({ pictures }: Task): boolean {
  return [...new Set(pictures)].some((path) => exists(path) && !inspect(path).isSigned);
}

/**
 * The inputs among `all` that have to be loaded to learn whether they name an output of `tasks`. Any of them may name
 * a foreign picture. For a batch's own, only those are asked that could read it: in or below their folder, or the root.
 */
export function inputsToSurvey(
  tasks: readonly Task[],
  all: readonly Task[],
  root: string | undefined,
): readonly Task[] {
  if (tasks.some(hasForeignPicture)) return all;
  const existing = tasks.flatMap(({ outputs }) => outputs).filter(exists);
  // A lone input is checked as it is drawn.
  if (existing.length === 0 || all.length === 1) return [];
  const folders = new Set<string>();
  for (const file of existing) {
    for (let above = dirname(realPathOf(file)); !folders.has(above); above = dirname(above)) folders.add(above);
  }
  const holdsOne = (folder: string | undefined): boolean =>
    folder !== undefined && isFolder(folder) && folders.has(realPathOf(folder));
  return holdsOne(root) ? all : all.filter(({ source }) => typeof source === 'string' && holdsOne(dirname(source)));
}
