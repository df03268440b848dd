import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { describe, it } from 'vitest';

/** The path of the first of these programs that is on the PATH. */
export function findProgram(...names) {
  const folders = (process.env.PATH ?? '').split(delimiter);
  return names.flatMap((name) => folders.map((folder) => join(folder, name))).find(existsSync);
}

/** A `describe` for tests that need something installed. Without it they are skipped, or under CI=true they fail. */
export function describeIf(available, install) {
  return (name, body) => {
    if (available) return describe(name, body);
    const reason = `${name}: to run these tests, ${install}`;
    if (process.env.CI !== 'true') console.warn(`Skipped. ${reason}`);
    return describe(name, () =>
      it.skipIf(process.env.CI !== 'true')(reason, () => {
        throw new Error(reason);
      }),
    );
  };
}
