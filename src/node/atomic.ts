import {
  accessSync,
  closeSync,
  constants,
  mkdirSync,
  openSync,
  renameSync,
  rmSync,
  type Stats,
  statSync,
  writeFileSync,
} from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { crc32 } from 'node:zlib';
import { CatchlightError } from '../scene/errors.ts';
import { entriesOf, realPathOf, systemPath } from './system-paths.ts';

/** Hidden, and with no picture's extension. The first group is the hash of the name that it will take. */
const PARTIAL_NAME = /^\.catchlight-(\w+)-\w+\.part$/;
const ANY_WRITE_PERMISSION = 0o222;
/** On Windows, a virus scanner or an indexer holds a new file for a moment, and renaming it fails with one of these. */
const PASSING_ERRORS = ['EPERM', 'EACCES', 'EBUSY'];
const RENAME_PAUSES_MS = [5, 20, 75, 200, 700];

/**
 * Writes a whole file or none of it, and makes its folder. A read-only file is not replaced. It is synchronous, as for
 * one picture that is quicker than the four trips to the thread pool would be.
 */
export function writeAtomically(path: string, ...parts: (Uint8Array | string)[]): void {
  const existing = checkWritable(path);
  let partial: string | undefined;
  try {
    // Renaming would replace a device or a pipe, and not write to it.
    if (existing && !existing.isFile()) {
      writeParts(openSync(systemPath(path), 'w'), parts);
      return;
    }
    const target = existing ? realPathOf(path) : path;
    if (!existing) mkdirSync(systemPath(dirname(target)), { recursive: true });
    const unique = Math.random().toString(36).slice(2);
    partial = join(dirname(target), `.catchlight-${tagOf(target)}-${unique}.part`);
    writeParts(openSync(systemPath(partial), 'wx', existing?.mode), parts);
    renamePatiently(partial, target);
  } catch (cause) {
    if (partial) rmSync(systemPath(partial), { force: true });
    throw fileError(`cannot write ${path}`, cause);
  }
}

/** Refuses a read-only file, which a rename would replace all the same. Describes what is at the path, if anything. */
export function checkWritable(path: string): Stats | undefined {
  try {
    const existing = statSync(systemPath(path), { throwIfNoEntry: false });
    if (!existing?.isFile()) return existing;
    // The system lets root write to anything, so the mode is looked at first.
    if ((existing.mode & ANY_WRITE_PERMISSION) === 0) throw new Error('it is read-only');
    accessSync(systemPath(path), constants.W_OK);
    return existing;
  } catch (cause) {
    throw fileError(`cannot write ${path}`, cause);
  }
}

function renamePatiently(from: string, to: string, [pause, ...laterPauses] = RENAME_PAUSES_MS): void {
  try {
    renameSync(systemPath(from), systemPath(to));
  } catch (error) {
    const { code = '' } = error as NodeJS.ErrnoException;
    if (process.platform !== 'win32' || !PASSING_ERRORS.includes(code) || pause === undefined) throw error;
    Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, pause);
    renamePatiently(from, to, laterPauses);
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
  const { message } = cause as Error;
  const [, reason = message] = /^E[A-Z]+: ([^,]+),/.exec(message) ?? [];
  return new CatchlightError('io', `${action}: ${reason}`, { cause });
}

/** Removes what a process that was killed while writing one of `paths` left behind. */
export function removePartials(paths: readonly string[]): void {
  const tags = new Set(paths.map(tagOf));
  for (const folder of new Set(paths.map((path) => dirname(path)))) {
    try {
      for (const { name } of entriesOf(folder)) {
        if (tags.has(PARTIAL_NAME.exec(name)?.[1] ?? '')) rmSync(systemPath(join(folder, name)), { force: true });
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
