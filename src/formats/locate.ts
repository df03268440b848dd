// Finds the file that a model means, where the path that it gives was written on somebody else's computer.
import { CatchlightError } from '../scene/errors.ts';
import type { SourceFile } from './context.ts';
import { quote } from './faults.ts';

/** A path as its segments. */
export type Path = readonly string[];

export interface Entry {
  readonly name: string;
  readonly isFolder: boolean;
}

/** Folders of files, on a disk or in memory. */
export interface FileTree {
  /** Only what lies in one of these may be read. The first is the folder of the file that the user asked for. */
  readonly roots: readonly Path[];
  /** The file at exactly that path, if there is one. */
  open(path: Path): Promise<SourceFile | undefined>;
  /** Nothing, where there is no such folder. */
  list(folder: Path): Promise<readonly Entry[]>;
}

/** A search by name gives up after this many, since a model may lie in a home folder. */
const MOST_FOLDERS_SEARCHED = 500;
const LONGEST_PATH = 300;
/** Where people move the pictures that a model expects beside it. */
const ASSET_FOLDER = /^(tex|textures?|maps?|images?|img|materials?)$/i;
const URL_SCHEME = /^[a-z][a-z\d+.-]+:\/\//i;
const ABSOLUTE = /^([\\/]|[a-z]:)/i;

/** Where a reference leads from `folder`, with either kind of slash. */
export function resolvePath(folder: Path, reference: string): Path {
  const path = ABSOLUTE.test(reference) || URL_SCHEME.test(reference) ? [] : [...folder];
  for (const segment of reference.split(/[\\/]/)) {
    if (segment === '..' && path.length > 0 && path.at(-1) !== '..') path.pop();
    else if (segment !== '.' && segment !== '') path.push(segment);
  }
  return path;
}

export function isWithin(folder: Path, path: Path): boolean {
  return folder.every((segment, i) => segment === path[i]) && !path.includes('..');
}

export function notFound(referrer: string, reference: string, detail = 'which was not found'): CatchlightError {
  return new CatchlightError('not-found', `${referrer} names ${quote(reference, LONGEST_PATH)}, ${detail}`);
}

export function forbidden(referrer: string, reference: string, detail: string): CatchlightError {
  return new CatchlightError('forbidden-path', notFound(referrer, reference, detail).message);
}

/** Opens what the file `referrer`, which lies in `folder`, calls `reference`. */
export async function locate(tree: FileTree, referrer: string, folder: Path, reference: string): Promise<SourceFile> {
  const path = resolvePath(folder, reference);
  const isUrl = URL_SCHEME.test(reference);
  const root = isUrl ? undefined : tree.roots.find((allowed) => isWithin(allowed, path));
  const direct = root && ((await tree.open(path)) ?? (await openInAnyCase(tree, root, path)));
  if (direct) return direct;

  // A file that is simply missing must not be replaced by its namesake in some other model's folder.
  const isForeign = !root || ABSOLUTE.test(reference);
  const enters = (name: string): boolean => (isForeign ? !name.startsWith('.') : ASSET_FOLDER.test(name));
  const [best, rival] = bestMatches(await findNamesakes(tree, [folder, ...tree.roots], path, enters), path, folder);
  if (rival) throw notFound(referrer, reference, 'which was not found, and several other files have that name');
  const namesake = best && (await tree.open(best));
  if (namesake) return namesake;

  if (root) throw notFound(referrer, reference);
  const remedy = isUrl ? 'put a copy beside it, or in the folder of --root DIR' : 'allow its folder with --root DIR';
  throw forbidden(referrer, reference, `which is ${isUrl ? 'a URL' : "outside the model's folder"}: ${remedy}`);
}

/** Windows and macOS ignore letter case, and macOS decomposes accents. */
function sameName(a: string | undefined, b: string | undefined): boolean {
  return a !== undefined && a.normalize().toLowerCase() === b?.normalize().toLowerCase();
}

async function openInAnyCase(tree: FileTree, root: Path, path: Path): Promise<SourceFile | undefined> {
  const found = [...root];
  for (const segment of path.slice(root.length)) {
    const entries = await tree.list(found);
    const entry = entries.find(({ name }) => name === segment) ?? entries.find(({ name }) => sameName(name, segment));
    if (!entry) return undefined;
    found.push(entry.name);
  }
  return tree.open(found);
}

/** The files called as `path` is, in the given folders and in those below them that `enters` accepts. */
async function findNamesakes(
  tree: FileTree,
  starts: readonly Path[],
  path: Path,
  enters: (name: string) => boolean,
): Promise<Path[]> {
  const folders = new Map(starts.map((folder) => [folder.join('/'), folder]));
  const found: Path[] = [];
  for (const folder of folders.values()) {
    for (const { name, isFolder } of await tree.list(folder)) {
      if (!isFolder && sameName(name, path.at(-1))) found.push([...folder, name]);
      if (isFolder && enters(name) && folders.size < MOST_FOLDERS_SEARCHED) {
        folders.set([...folder, name].join('/'), [...folder, name]);
      }
    }
  }
  return found;
}

/** Those that end most like `path`, and of these the nearest to `folder`. */
function bestMatches(candidates: Path[], path: Path, folder: Path): Path[] {
  const sharedEnding = (candidate: Path): number => {
    let shared = 0;
    while (sameName(candidate.at(-1 - shared), path.at(-1 - shared))) shared++;
    return shared;
  };
  const scores = [
    (candidate: Path): number => Number(isWithin(folder, candidate)),
    sharedEnding,
    (candidate: Path): number => -candidate.length,
    (candidate: Path): number => Number(candidate.at(-1) === path.at(-1)),
  ];
  return scores.reduce((left, score) => {
    const best = Math.max(...left.map(score));
    return left.filter((candidate) => score(candidate) === best);
  }, candidates);
}
