import { CatchlightError, type ErrorCode } from '../../scene/errors.ts';
import { messageOf, printable } from '../faults.ts';

/** Refuses the file. `place` is a path in its JSON, such as `nodes[2].mesh`. */
export function refuse(place: string, cause: string, code: ErrorCode = 'invalid-file'): never {
  throw new CatchlightError(code, `${place} ${cause}`);
}

/** Any error as one of ours that starts with `place`. A value that the scene model refuses is the file's fault. */
export function faultAt(place: string, error: unknown): CatchlightError {
  const code = error instanceof CatchlightError && error.code !== 'invalid-argument' ? error.code : 'invalid-file';
  return new CatchlightError(code, printable(`${place}: ${messageOf(error)}`), { cause: error });
}

/** Runs `work`, and adds the place to whatever it throws. */
export function within<T>(place: () => string, work: () => T): T {
  try {
    return work();
  } catch (error) {
    throw faultAt(place(), error);
  }
}
