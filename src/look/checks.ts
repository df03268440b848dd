import type { Check } from '../scene/checks.ts';
import { invalid } from '../scene/errors.ts';

/** A whole number from 1 to `most`. */
export function countUpTo(most: number): Check<number> {
  return (value, name) =>
    Number.isInteger(value) && value >= 1 && value <= most
      ? value
      : invalid(name, `a whole number from 1 to ${most}`, value);
}
