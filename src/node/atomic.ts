import {
  closeSync,
  mkdirSync,
  openSync,
  readdirSync,
  realpathSync,
  renameSync,
  rmSync,
  statSync,
  writeFileSync,
} from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { getSystemErrorMap } from 'node:util';
import { crc32 } from 'node:zlib';
import { CatchlightError } from '../scene/errors.ts';

/** Hidden, and with no picture's extension. The first group is the hash of the name that it will take. */
const PARTIAL_NAME = /^\.catchlight-(\w+)-\w+\.part$/;

/**
 * Writes a whole file or none of it, and makes its folder. It is synchronous, as for one picture that is quicker than
 * the four trips to the thread pool would be.
 */
export function writeAtomically(path: string, ...parts: (Uint8Array | string)[]): void {
  let partial: string | undefined;
  try {
    const existing = statSync(path, { throwIfNoEntry: false });
    // Renaming would replace a device or a pipe, and not write to it.
    if (existing && !existing.isFile()) {
      writeParts(openSync(path, 'w'), parts);
      return;
    }
    const target = existing ? realpathSync(path) : path;
    if (!existing) mkdirSync(dirname(target), { recursive: true });
    const unique = Math.random().toString(36).slice(2);
    partial = join(dirname(target), `.catchlight-${tagOf(target)}-${unique}.part`);
    writeParts(openSync(partial, 'wx', existing?.mode), parts);
    renameSync(partial, target);
  } catch (cause) {
    if (partial) rmSync(partial, { force: true });
    throw fileError(`cannot write ${path}`, cause);
  }
}

function writeParts(descriptor: number, parts: readonly (Uint8Array | string)[]): void {
  try {
    for (const part of parts) writeFileSync(descriptor, part);
  } finally {
    closeSync(descriptor);
  }
}

/** An error that gives the system's reason in words, without the call and the path that Node adds. */
export function fileError(action: string, cause: unknown): CatchlightError {
  const { errno = 0, message } = cause as NodeJS.ErrnoException;
  return new CatchlightError('io', `${action}: ${getSystemErrorMap().get(errno)?.[1] ?? message}`, { cause });
}

/** Removes what a process that was killed while writing one of `paths` left behind. */
export function removePartials(paths: readonly string[]): void {
  const tags = new Set(paths.map(tagOf));
  for (const folder of new Set(paths.map((path) => dirname(path)))) {
    try {
      for (const name of readdirSync(folder)) {
        if (tags.has(PARTIAL_NAME.exec(name)?.[1] ?? '')) rmSync(join(folder, name), { force: true });
      }
    } catch {
      // A folder that is not there holds nothing, and writing will report one that cannot be used.
    }
  }
}

/** A hash, since the name itself may already be as long as a name can be. */
function tagOf(path: string): string {
  return crc32(basename(path)).toString(36);
}
