// One line of a table: Catchlight against the best of the peers that drew the same picture.
import { blankness, mismatch } from './pictures.js';
import { Missing } from './system.js';

/** Runs `measure`, which gives `{ value, picture? }`. What goes wrong becomes `missing` or `fault`. */
export async function attempt(measure) {
  try {
    return await measure();
  } catch (error) {
    return error instanceof Missing ? { missing: error.message } : { fault: error.message.split('\n')[0] };
  }
}

/**
 * `ours` and each of `peers` measure one thing, of which less is better. `target` is the ratio to reach, and `limit`
 * a value to stay under. `compare` says why two pictures are not alike.
 */
export async function contest(run, { name, unit = 'ms', target, limit, ours, peers, compare = mismatch }) {
  const own = await attempt(ours);
  run.keep(`${name} Catchlight`, own.picture);
  const fault = own.fault ?? (own.picture && (await blankness(own.picture)));
  const line = { name, unit, target, limit, value: own.value, missing: own.missing, fault, peers: [] };
  if (own.value === undefined) return line;

  for (const [peer, measure] of Object.entries(run.peers ? peers : {})) {
    const result = await attempt(measure);
    run.keep(`${name} ${peer}`, result.picture);
    const fault = result.fault ?? (result.picture && (await compare(own.picture, result.picture)));
    line.peers.push({ name: peer, value: result.value, missing: result.missing, fault });
  }
  const [best] = line.peers
    .filter(({ value, fault }) => value !== undefined && !fault)
    .sort((a, b) => a.value - b.value);
  if (best && !fault) Object.assign(line, { best: best.name, ratio: best.value / own.value });
  if (limit && !fault) line.met = own.value < limit;
  if (target && line.ratio) line.met = line.ratio >= target;
  return line;
}

/** The same object with `change(value, key)` in place of each value. */
export const mapValues = (object, change) =>
  Object.fromEntries(Object.entries(object).map(([key, value]) => [key, change(value, key)]));
