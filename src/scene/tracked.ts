import type { Check } from './checks.ts';
import { CatchlightError } from './errors.ts';

/** One clock stamps every change, so that any two versions can be compared. */
export const clock = {
  now: 0,
  /** When a mesh, material, texture or sky last changed. These belong to no scene, so scenes look here. */
  lastResourceChange: 0,
};

/** Each tracked property's default and check. */
export type Properties<T> = {
  readonly [K in keyof T]?: readonly [initial: T[K], check: Check<Exclude<T[K], undefined>>];
};

/** An object that knows when it last changed. */
export class Tracked {
  /** Grows with every change. */
  version = ++clock.now;
  /** @internal The tracked properties that have been set. */
  readonly values: Record<string, unknown> = {};

  /** Records a change. Setters call it; call it yourself after writing into an array in place. */
  changed(): void {
    this.version = clock.lastResourceChange = ++clock.now;
  }

  /** Sets several properties at once. Those given as `undefined` go back to their defaults. */
  set(properties: Partial<this>): this {
    return assign(this, properties);
  }
}

/** Like `Object.assign`, but a misspelt property is an error. */
export function assign<T extends object>(target: T, properties: object): T {
  for (const key in properties) {
    if (!(key in target)) throw new CatchlightError('invalid-argument', `there is no property "${key}"`);
  }
  return Object.assign(target, properties);
}

/** Gives a class's `declare`d properties accessors that check values and record changes. */
export function track<T extends Tracked>(type: { prototype: T }, properties: NoInfer<Properties<T>>): void {
  for (const [name, [initial, check]] of Object.entries(
    properties as Record<string, readonly [unknown, Check<unknown>]>,
  )) {
    Object.freeze(initial);
    Object.defineProperty(type.prototype, name, {
      get(this: Tracked): unknown {
        return this.values[name] ?? initial;
      },
      set(this: Tracked, value: unknown): void {
        this.values[name] = value === undefined ? undefined : check(value, name);
        this.changed();
      },
    });
  }
}
