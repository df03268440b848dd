import {
  type Animation,
  CatchlightError,
  type Keyframes,
  type Mesh,
  type Node,
  type Scene,
  type Spin,
  type Track,
} from '../../scene/index.ts';
import type { Tracked } from '../../scene/tracked.ts';
import type { SourceFile } from '../context.ts';
import { once } from './reading.ts';
import { RESERVED_NAMES } from './schema-values.ts';
import type { Snapshot } from './snapshot.ts';
import type { ModelSource } from './sources.ts';

export type Json = Record<string, unknown>;

/** One of a scene file's tables, in which each thing is written once under a name of its own. */
export class ResourceTable {
  readonly json: Json = {};
  readonly #keys = new Map<object, string>();
  readonly #taken = new Set(RESERVED_NAMES);
  readonly #lastSuffix = new Map<string, number>();

  /** The key of `item`, which `write` is asked for the first time. */
  add(item: object, wish: string, write: (key: string) => Json): string {
    return once(this.#keys, item, () => {
      const key = this.#unused(wish);
      this.json[key] = write(key);
      return key;
    });
  }

  #unused(wish: string): string {
    // A key must not read as a path or as an index.
    const stem = wish.replace(/[./\\#]/g, '_');
    let key = stem;
    while (this.#taken.has(key)) {
      const suffix = (this.#lastSuffix.get(stem) ?? 1) + 1;
      this.#lastSuffix.set(stem, suffix);
      key = `${stem} ${suffix}`;
    }
    this.#taken.add(key);
    return key;
  }
}

/** A scene's animations, by what they move. */
export interface Motion {
  readonly playing: Set<Animation>;
  readonly spins: Map<Node, Spin>;
  /** The tracks that have to be written. */
  readonly tracks: Map<Tracked, { track: Track; animation: Keyframes }[]>;
  /** The animated properties, whose saved values would be overwritten anyway. */
  readonly driven: Map<Tracked, Set<string>>;
}

/** All that the parts of the writer share while one scene is written. */
export interface Writing {
  readonly scene: Scene;
  /** What can be written as "#" and an index. */
  readonly known?: Snapshot;
  /** The path under which a file is to be found. */
  pathOf(file: SourceFile, model?: ModelSource): string;
  readonly tables: Record<'materials' | 'textures' | 'meshes' | 'animations', ResourceTable>;
  readonly motion: Motion;
  /** The meshes that more than one node shows. */
  readonly shared: Set<Mesh>;
}

export function tablesJson({ tables }: Writing): Json {
  return Object.fromEntries(Object.entries(tables).map(([name, table]) => [name, unlessEmpty(table.json)]));
}

export function unlessEmpty<T extends object>(value: T): T | undefined {
  return Object.values(value).some((item) => item !== undefined) ? value : undefined;
}

export function cannotSave(cause: string): never {
  throw new CatchlightError('unsupported', `the scene cannot be saved: ${cause}`);
}

/** The fewest digits that give back the same 32-bit numbers. */
export function shortNumbers(values: ArrayLike<number>): number[] {
  if (!(values instanceof Float32Array)) return Array.from(values);
  return Array.from(values, (value) => {
    if (!Number.isFinite(value)) cannotSave(`JSON has no way to write the number ${value}`);
    const short = Number(value.toPrecision(7));
    return Math.fround(short) === value ? short : Number(value.toPrecision(9));
  });
}
