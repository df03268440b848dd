import type { TraceSettings } from '../rays/exposure.ts';
import { between, flag, positive } from '../scene/checks.ts';
import { CatchlightError, invalid } from '../scene/errors.ts';
import type { PathTraceOptions } from './types.ts';

const DEFAULT_SAMPLES = 256;
const MOST_SAMPLES = 2 ** 20;
const MOST_BOUNCES = 1000;
/** In levels of 255: what passes for clean, and what cannot be seen at all. */
const TOLERANCES = { usual: 1, unseen: 0.2 };

function wholeBetween(least: number, most: number, value: number, name: string): number {
  const usable = Number.isInteger(value) && value >= least && value <= most;
  return usable ? value : invalid(name, `a whole number from ${least} to ${most}`, value);
}

export function checkPathTraceOptions(options: PathTraceOptions): TraceSettings & { focus: number | undefined } {
  if (typeof options !== 'object' || options === null) invalid('pathTrace', 'true, false or an object', options);
  const {
    samples,
    tolerance,
    seed = 0,
    bounces = 16,
    denoise = true,
    timeLimit,
    aperture = 0,
    focus,
    ...rest
  } = options;
  const { finish, onProgress, onPicture, ...unknown } = rest;
  for (const key in unknown) throw new CatchlightError('invalid-argument', `pathTrace has no property "${key}"`);
  const isUsualEffort = samples === undefined && timeLimit === undefined && denoise;
  return {
    samples: wholeBetween(1, MOST_SAMPLES, samples ?? (timeLimit ? MOST_SAMPLES : DEFAULT_SAMPLES), 'samples'),
    tolerance: between(0, 255)(tolerance ?? TOLERANCES[isUsualEffort ? 'usual' : 'unseen'], 'tolerance'),
    seed: wholeBetween(0, 2 ** 31 - 1, seed, 'seed'),
    bounces: wholeBetween(0, MOST_BOUNCES, bounces, 'bounces'),
    denoise: flag(denoise, 'denoise'),
    timeLimit: timeLimit === undefined ? Infinity : positive(timeLimit, 'timeLimit'),
    aperture: between(0, 1)(aperture, 'aperture'),
    focus: focus === undefined ? undefined : positive(focus, 'focus'),
  };
}
