import { invalid } from './errors.ts';

export type Vector2 = readonly [x: number, y: number];
export type Vector3 = readonly [x: number, y: number, z: number];
export type Quaternion = readonly [x: number, y: number, z: number, w: number];

/** Returns the value to store for a property, or throws an error that names the property. */
export type Check<T> = (value: T, name: string) => T;

export function between(min: number, max = Number.MAX_VALUE): Check<number> {
  const expected = max < Number.MAX_VALUE ? `a number from ${min} to ${max}` : `a number of at least ${min}`;
  return (value, name) =>
    typeof value === 'number' && value >= min && value <= max ? value : invalid(name, expected, value);
}

export const finite: Check<number> = (value, name) =>
  Number.isFinite(value) ? value : invalid(name, 'a number', value);

export const positive: Check<number> = (value, name) =>
  Number.isFinite(value) && value > 0 ? value : invalid(name, 'a number above 0', value);

export const flag: Check<boolean> = (value, name) =>
  typeof value === 'boolean' ? value : invalid(name, 'true or false', value);

/** Vectors are copied and frozen, so that writing to an element throws and is never silently missed. */
export function numbers<T extends readonly number[]>(length: T['length']): Check<T> {
  return (value, name) =>
    value?.length === length && value.every?.(Number.isFinite)
      ? (Object.freeze([...value]) as T)
      : invalid(name, `${length} numbers`, value);
}

export const vector2: Check<Vector2> = numbers(2);
export const vector3: Check<Vector3> = numbers(3);

export const direction: Check<Vector3> = (value, name) =>
  vector3(value, name).some(Boolean) ? vector3(value, name) : invalid(name, 'a direction with a length', value);

export function oneOf<T extends string>(choices: readonly T[]): Check<T> {
  return (value, name) => (choices.includes(value) ? value : invalid(name, `one of ${choices.join(', ')}`, value));
}

export function instanceOf<T>(type: abstract new (...args: never[]) => T, expected: string): Check<T> {
  return (value, name) => (value instanceof type ? value : invalid(name, expected, value));
}

/** A whole number from 1 to `most`. */
export function countUpTo(most: number): Check<number> {
  return (value, name) =>
    Number.isInteger(value) && value >= 1 && value <= most
      ? value
      : invalid(name, `a whole number from 1 to ${most}`, value);
}
