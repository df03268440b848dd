import { describe, it } from 'vitest';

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
