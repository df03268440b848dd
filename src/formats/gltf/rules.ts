// A small language for saying what a glTF file's JSON must hold. It checks in place and copies nothing.
import { quote } from '../faults.ts';
import { refuse } from './faults.ts';

/** Gives the value with its type, or refuses the file. */
export type Rule<T> = (value: unknown, cursor: Cursor) => T;
export type Checked<R> = R extends Rule<infer T> ? T : never;
export type JsonObject = Readonly<Record<string, unknown>>;

type Key = string | number;
type Members = Record<string, Rule<unknown>>;
type CheckedMembers<M extends Members> = { readonly [K in keyof M]: Checked<M[K]> };

/** The length of each list in the file that an index may point into. */
export type ListLengths = Readonly<Record<string, number>>;

/** The place in the JSON that is being checked. */
export class Cursor {
  readonly lengths: ListLengths;
  readonly #path: Key[];

  constructor(lengths: ListLengths, ...path: Key[]) {
    this.lengths = lengths;
    this.#path = path;
  }

  /** Checks the `value` that lies under `key`. */
  enter<T>(key: Key, value: unknown, rule: Rule<T>): T {
    this.#path.push(key);
    const checked = rule(value, this);
    this.#path.pop();
    return checked;
  }

  refuse(cause: string): never {
    const steps = this.#path.map((key) => (typeof key === 'number' ? `[${key}]` : `.${key}`));
    refuse(steps.join('').slice(1), cause);
  }

  expected(what: string, value: unknown): never {
    this.refuse(value === undefined ? 'is missing' : `must be ${what}, not ${shown(value)}`);
  }
}

const LONGEST_SHOWN_LIST = 16;

/** A value for a message, kept short however large or deep it is. */
function shown(value: unknown, isNested = false): string {
  if (typeof value === 'string') return quote(value);
  if (!Array.isArray(value)) return isObject(value) ? 'an object' : String(value);
  if (isNested || value.length > LONGEST_SHOWN_LIST) return `a list of ${value.length}`;
  return `[${value.map((item) => shown(item, true)).join(', ')}]`;
}

export function isObject(value: unknown): value is JsonObject {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

export function satisfying<T>(what: string, holds: (value: unknown) => boolean): Rule<T> {
  return (value, cursor) => (holds(value) ? (value as T) : cursor.expected(what, value));
}

/** glTF's numbers are 32-bit floats, and larger ones overflow as soon as they are multiplied. */
const isFloat = (value: unknown): boolean => typeof value === 'number' && Number.isFinite(Math.fround(value));
const isWhole = (value: unknown): value is number => Number.isSafeInteger(value) && (value as number) >= 0;

export const anything: Rule<unknown> = (value) => value;
export const anyObject: Rule<JsonObject> = satisfying('an object', isObject);
export const text: Rule<string> = satisfying('text', (value) => typeof value === 'string');
export const float: Rule<number> = satisfying('a number that fits in 32 bits', isFloat);
/** Exporters write the largest double for a distance that has no end. */
export const distance: Rule<number> = satisfying('a number', Number.isFinite);
export const whole: Rule<number> = satisfying('a whole number', isWhole);

/** Exporters also write 0 and 1, and null for a flag that is not set. */
export const flag: Rule<boolean | 0 | 1 | null> = satisfying(
  'true or false',
  (value) => typeof value === 'boolean' || value === 0 || value === 1 || value === null,
);

/** A list of numbers that has one of the given lengths. */
export function floats<T extends readonly number[] = readonly number[]>(...lengths: number[]): Rule<T> {
  const holds = (value: unknown): boolean =>
    Array.isArray(value) && lengths.includes(value.length) && value.every(isFloat);
  return satisfying(`${lengths.join(' or ')} numbers that fit in 32 bits`, holds);
}

export function oneOf<const T extends Key>(choices: readonly T[]): Rule<T> {
  return satisfying(`one of ${choices.join(', ')}`, (value) => choices.includes(value as T));
}

export function indexInto(listName: string): Rule<number> {
  return (value, cursor) => {
    const length = cursor.lengths[listName];
    if (isWhole(value) && value < length) return value;
    if (typeof value !== 'number') cursor.expected(`an index into ${listName}`, value);
    return cursor.refuse(`is ${value}, which is out of range: ${listName} has ${length}`);
  };
}

export function listOf<T>(item: Rule<T>): Rule<readonly T[]> {
  return (value, cursor) => {
    if (!Array.isArray(value)) return cursor.expected('a list', value);
    for (let i = 0; i < value.length; i++) cursor.enter(i, value[i], item);
    return value;
  };
}

/** An object with any keys. */
export function recordOf<T>(item: Rule<T>): Rule<Readonly<Partial<Record<string, T>>>> {
  return (value, cursor) => {
    const record = anyObject(value, cursor);
    for (const key in record) cursor.enter(key, record[key], item);
    return record as Record<string, T>;
  };
}

/** An object that may have the `optional` members and must have the `required` ones. Others are let through. */
export function object<Optional extends Members, Required extends Members = Record<never, never>>(
  optional: Optional,
  required?: Required,
): Rule<Partial<CheckedMembers<Optional>> & CheckedMembers<Required>> {
  const members = Object.entries({ ...required, ...optional }).map(([key, rule]) => ({
    key,
    rule,
    isRequired: !(key in optional),
  }));
  return (value, cursor) => {
    const source = anyObject(value, cursor);
    for (let i = 0; i < members.length; i++) {
      const { key, rule, isRequired } = members[i];
      const member = source[key];
      if (member !== undefined || isRequired) cursor.enter(key, member, rule);
    }
    return source as Partial<CheckedMembers<Optional>> & CheckedMembers<Required>;
  };
}

/** Gives the member at a path such as `normalTexture.scale`, or nothing where a step is missing. */
export function memberAt<T>(path: string, rule: Rule<T>): Rule<T | undefined> {
  const [key, ...rest] = path.split('.');
  const inner = rest.length > 0 ? memberAt(rest.join('.'), rule) : rule;
  return (value, cursor) => {
    const member = anyObject(value, cursor)[key];
    return member === undefined ? undefined : cursor.enter(key, member, inner);
  };
}
