// The pieces that the scene file's definition is made of. Each says in its own words what it expected.
import { closestMatch } from 'leven';
import * as v from 'valibot';

type Schema<T = unknown> = v.GenericSchema<T>;
type Optional<T extends v.ObjectEntries> = { [K in keyof T]: v.OptionalSchema<T[K], undefined> };
type Nullish<T extends v.ObjectEntries> = { [K in keyof T]: v.NullishSchema<T[K], undefined> };

/** The object that has some of these entries. */
export type Some<T extends v.ObjectEntries> = { [K in keyof T]?: v.InferInput<T[K]> };

/** Messages quote no more of a value than this. */
const LONGEST_QUOTE = 60;

export function quote(value: unknown): string {
  const text = typeof value === 'number' ? String(value) : JSON.stringify(value);
  return text.length > LONGEST_QUOTE ? `${text.slice(0, LONGEST_QUOTE)}...` : text;
}

/** ` Did you mean "x"?` where one of the choices is close to the word, and otherwise nothing. */
export function suggestion(word: unknown, choices: readonly string[]): string {
  if (typeof word !== 'string') return '';
  const lowered = choices.map((choice) => choice.toLowerCase());
  const match = closestMatch(word.toLowerCase(), lowered, { maxDistance: Math.max(2, Math.floor(word.length / 3)) });
  return match === undefined ? '' : ` Did you mean "${choices[lowered.indexOf(match)]}"?`;
}

function expected(what: string): (issue: { input: unknown }) => string {
  return ({ input }) => `expected ${what}, not ${quote(input)}.`;
}

export function number(min = -Infinity, max = Infinity, kind: 'number' | 'whole number' = 'number'): Schema<number> {
  const limits = max < Infinity ? ` from ${min} to ${max}` : min > -Infinity ? ` of at least ${min}` : '';
  const message = expected(`a ${kind}${limits}`);
  const steps: v.GenericPipeAction<number, number>[] = [v.finite(message)];
  if (kind === 'whole number') steps.push(v.integer(message));
  if (min > -Infinity) steps.push(v.minValue(min, message));
  if (max < Infinity) steps.push(v.maxValue(max, message));
  return v.pipe(v.number(message), ...steps);
}

export const whole = (min: number, max?: number): Schema<number> => number(min, max, 'whole number');

export function positive(max = Infinity): Schema<number> {
  const message = expected(`a number above 0${max < Infinity ? ` and at most ${max}` : ''}`);
  const aboveZero = v.pipe(v.number(message), v.finite(message), v.gtValue(0, message));
  return max < Infinity ? v.pipe(aboveZero, v.maxValue(max, message)) : aboveZero;
}

export const text: Schema<string> = v.string(expected('text'));
export const flag: Schema<boolean> = v.boolean(expected('true or false'));
export const share: Schema<number> = number(0, 1);

export function oneOf<const T extends string>(choices: readonly T[]): Schema<T> {
  const listed = expected(`one of ${choices.map(quote).join(', ')}`);
  return v.picklist(choices, (issue) => listed(issue) + suggestion(issue.input, choices));
}

export function list<T>(item: Schema<T>): Schema<T[]> {
  return v.array(item, expected('a list'));
}

export function tuple<T extends readonly unknown[]>(
  length: T['length'],
  item: Schema<T[number]>,
  what: string,
): Schema<T> {
  const message = expected(what);
  return v.pipe(v.array(item, message), v.length(length, message)) as Schema as Schema<T>;
}

export function isObject(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

/** valibot takes a list for an object. */
const onlyObjects = v.pipe(v.unknown(), v.check<unknown, ReturnType<typeof expected>>(isObject, expected('an object')));

/** An object with no keys but these. */
export function object<T extends v.ObjectEntries>(
  entries: T,
): Schema<v.InferInput<v.StrictObjectSchema<T, undefined>>> {
  const keys = Object.keys(entries);
  const message = ({ input }: v.StrictObjectIssue): string =>
    input === undefined
      ? 'this key is missing.'
      : `there is no such key.${suggestion(input, keys) || ` The keys here are ${keys.join(', ')}.`}`;
  return v.pipe(onlyObjects, v.strictObject(entries, message) as Schema) as never;
}

/** valibot passes over these keys in silence. */
export const RESERVED_NAMES = ['__proto__', 'prototype', 'constructor'];

/** An object whose keys are names that the author chose. */
export function table<T>(item: Schema<T>): Schema<Record<string, T>> {
  const usable = (value: unknown): boolean => !RESERVED_NAMES.some((name) => Object.hasOwn(Object(value), name));
  const names = v.check(usable, `${RESERVED_NAMES.map(quote).join(', ')} cannot be used as names.`);
  return v.pipe(onlyObjects, names, v.record(v.string(), item) as Schema) as never;
}

export function optional<T extends v.ObjectEntries>(entries: T): Optional<T> {
  return Object.fromEntries(Object.entries(entries).map(([key, schema]) => [key, v.optional(schema)])) as never;
}

/** Optional, and `null` to go back to the default. */
export function resettable<T extends v.ObjectEntries>(entries: T): Nullish<T> {
  return Object.fromEntries(Object.entries(entries).map(([key, schema]) => [key, v.nullish(schema)])) as never;
}

/** Editors show the words. */
export function about<T>(words: string, schema: Schema<T>): Schema<T> {
  return v.pipe(schema, v.description(words));
}

/**
 * One of several forms. `choose` tells from the value which was meant, so that an error is about that form alone.
 * The JSON Schema, which is made with no value at hand, lists them all.
 */
export function either<const T extends Record<string, Schema>>(
  what: string,
  forms: T,
  choose: (value: unknown) => string = formOf,
): Schema<v.InferInput<T[keyof T]>> {
  const all = v.union(Object.values(forms), expected(what));
  return v.lazy((value) => (value !== undefined && forms[choose(value)]) || all) as never;
}

export function formOf(value: unknown): string {
  return Array.isArray(value) ? 'list' : value === null ? 'null' : typeof value;
}

export function matching(pattern: RegExp, what: string): Schema<string> {
  return v.pipe(v.string(expected(what)), v.regex(pattern, expected(what)));
}

export const base64: Schema<string> = matching(/^[A-Za-z0-9+/]*={0,2}$/, 'base64');
