// Runs in Node and in the page.

function quantile(values, share) {
  const sorted = values.toSorted((a, b) => a - b);
  const at = share * (sorted.length - 1);
  return (sorted[Math.floor(at)] + sorted[Math.ceil(at)]) / 2;
}

export const median = (values) => quantile(values, 0.5);
export const lowerQuartile = (values) => quantile(values, 0.25);

/** Calls `step` at least `least` times, and then until `ms` have passed or `most` is reached. Gives the results. */
export async function repeat({ least, most, ms }, step) {
  const results = [];
  const end = performance.now() + ms;
  while (results.length < least || (results.length < most && performance.now() < end)) results.push(await step());
  return results;
}

export async function elapsed(work) {
  const start = performance.now();
  await work();
  return performance.now() - start;
}

/** The typical value of what `step` gives, after a warm-up. */
export async function steady({ warmUp, timed }, step, typical = median) {
  const warm = (await repeat(warmUp, step)).at(-1);
  // A step that takes seconds hardly varies, and more of them would take minutes in all.
  if (warm > timed.ms) return typical([warm, await step()]);
  return typical(await repeat(timed, step));
}

export const EFFORTS = {
  full: { warmUp: { least: 1, most: 30, ms: 500 }, timed: { least: 3, most: 40, ms: 1000 }, runs: 3 },
  quick: { warmUp: { least: 1, most: 10, ms: 200 }, timed: { least: 2, most: 10, ms: 300 }, runs: 1 },
};
