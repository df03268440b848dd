import { LoadBudget } from '../../scene/budget.ts';
import { CatchlightError, type Scene, type SkyPicture } from '../../scene/index.ts';
import type { Tracked } from '../../scene/tracked.ts';
import type { LoadContext, SourceFile } from '../context.ts';
import { randomNumbers } from './repeat.ts';
import type { TrackJson } from './schema-resources.ts';
import { quote, suggestion } from './schema-values.ts';
import type { Snapshot } from './snapshot.ts';
import type { ModelSource, SceneLibrary } from './sources.ts';

export interface LoadedModel extends ModelSource {
  uses: number;
}

/** All that the parts of the reader share while one file is read. */
export interface Reading {
  /** Starts every message. */
  readonly name: string;
  readonly scene: Scene;
  /** Left out where nothing may be opened. */
  readonly source?: { readonly file: SourceFile; readonly context: LoadContext };
  readonly library: SceneLibrary;
  /** What "#" and an index refer to. */
  readonly known?: Snapshot;
  /** What has been made of each object, such as a mesh that the copies of a repeated node share. */
  readonly built: Map<unknown, unknown>;
  /** By the path that the scene file gives. */
  readonly files: Map<string, Promise<SourceFile>>;
  /** By the file's key. */
  readonly models: Map<string, Promise<LoadedModel>>;
  /** Those whose lights stay in candela and lux. */
  readonly physicalModels: Map<string, Promise<LoadedModel>>;
  readonly pictures: Map<string, Promise<SkyPicture>>;
  readonly skyPictures: Map<string, Promise<SkyPicture>>;
  readonly tracks: { target: Tracked; json: TrackJson; place: string }[];
  readonly random: () => number;
  readonly budget: LoadBudget;
}

export function startReading(given: Pick<Reading, 'name' | 'scene' | 'source' | 'library' | 'known'>): Reading {
  const models = { models: new Map(), physicalModels: new Map() };
  const caches = { built: new Map(), files: new Map(), ...models, pictures: new Map(), skyPictures: new Map() };
  const budget = given.source?.context.budget ?? new LoadBudget();
  return { ...given, ...caches, tracks: [], random: randomNumbers(0), budget };
}

export function refuse(reading: Reading, place: string, cause: string): never {
  throw new CatchlightError('invalid-file', `${reading.name}: ${place}: ${cause}`);
}

/** An error of the scene model or of another reader, with the place in the scene file that led to it. */
export function located(reading: Reading, place: string, error: unknown): unknown {
  if (!(error instanceof CatchlightError) || error.code === 'timeout') return error;
  const code = error.code === 'invalid-argument' ? 'invalid-file' : error.code;
  return new CatchlightError(code, `${reading.name}: ${place}: ${error.message}`, { cause: error });
}

export function at<T>(reading: Reading, place: string, action: () => T): T {
  try {
    return action();
  } catch (error) {
    throw located(reading, place, error);
  }
}

export function once<K, V>(cache: Map<K, unknown>, key: K, make: () => V): V {
  if (!cache.has(key)) cache.set(key, make());
  return cache.get(key) as V;
}

/** Reads the file at `path`, unless `cache` has it already under this path or another. */
export async function load<T>(
  reading: Reading,
  path: string,
  cache: Map<string, Promise<T>>,
  read: (file: SourceFile, context: LoadContext) => Promise<T>,
): Promise<T> {
  const { source } = reading;
  if (!source) throw new CatchlightError('invalid-file', `changes cannot open a file, and ${quote(path)} is one`);
  const file = await once(reading.files, path, () => source.file.sibling(path));
  return once(cache, file.key, () => read(file, source.context));
}

export const INDEX_REFERENCE = /^#\d+$/;

/** The item that `key` means: "#" and its index, or its name. */
export function pick<T extends { name: string }>(reading: Reading, items: readonly T[], key: string, place: string): T {
  const firstOfEachName = (): Map<string, T> => new Map(items.toReversed().map((item) => [item.name, item]));
  const item = INDEX_REFERENCE.test(key)
    ? items[Number(key.slice(1))]
    : once(reading.built, items, firstOfEachName).get(key);
  if (item) return item;
  const names = items.map(({ name }) => name).filter(Boolean);
  return refuse(reading, place, `there is no ${quote(key)} to choose.${suggestion(key, names)}`);
}
