// Finds the file that a model means, where the path that it gives was written on somebody else's computer.
import { CatchlightError } from '../scene/errors.ts';
import type { SourceFile } from './context.ts';
import { quote } from './faults.ts';
import { isHidden, type Listing } from './listing.ts';

/** A path as its segments. */
export type Path = readonly string[];

/** Folders of files, on a disk or in memory. */
export interface FileTree {
  /** Only what lies in one of these may be read. The first is the folder of the file that the user asked for. */
  readonly roots: readonly Path[];
  /** The file at exactly that path, if there is one. */
  open(path: Path): Promise<SourceFile | undefined>;
  /** Empty where there is no such folder. */
  list(folder: Path): Promise<Listing>;
}

/** A file that a search has found, with how many of the reference's last segments led to it. */
interface Match {
  readonly path: Path;
  readonly sharedSegments: number;
}

/** These bound the work that one reference can ask for. */
const MOST_FOLDERS_SEARCHED = 100;
const MOST_SEGMENTS_SHARED = 8;
const LONGEST_PATH = 300;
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
  return new CatchlightError(
    'not-found',
    `${referrer} names ${quote(reference, LONGEST_PATH)}, ${detail}`.toWellFormed(),
  );
}

export function forbidden(referrer: string, reference: string, detail: string): CatchlightError {
  return new CatchlightError('forbidden-path', notFound(referrer, reference, detail).message);
}

export const HIDDEN = 'which is hidden: a model may not read a file or a folder whose name starts with a dot';

/** Whether a path lies in the folder, and leads through no hidden name below it. */
function isVisibleIn(folder: Path, path: Path): boolean {
  return isWithin(folder, path) && !path.slice(folder.length).some(isHidden);
}

/** Opens what the file `referrer`, which lies in `folder`, calls `reference`. */
export async function locate(tree: FileTree, referrer: string, folder: Path, reference: string): Promise<SourceFile> {
  const path = resolvePath(folder, reference);
  const isAllowed = rootOf(tree, folder, reference) !== undefined;
  const exact = isAllowed && (await tree.open(path));
  if (exact) return exact;

  const [best, rival] = await candidatesFor(tree, folder, reference);
  if (rival) throw notFound(referrer, reference, 'which was not found, and several other files have that name');
  const found = best && (await tree.open(best));
  if (found) return found;

  if (isAllowed) throw notFound(referrer, reference);
  if (URL_SCHEME.test(reference)) {
    throw forbidden(referrer, reference, 'which is a URL: put a copy beside it, or in the folder of --root DIR');
  }
  if (tree.roots.some((root) => isWithin(root, path))) throw forbidden(referrer, reference, HIDDEN);
  throw forbidden(referrer, reference, "which is outside the model's folder: allow its folder with --root DIR");
}

/** The files that a reference may mean: its path in any spelling, or else the best of its namesakes. */
export async function candidatesFor(tree: FileTree, folder: Path, reference: string): Promise<Path[]> {
  const root = rootOf(tree, folder, reference);
  const respelled = root ? await follow(tree, root, resolvePath(folder, reference).slice(root.length)) : [];
  if (respelled.length > 0) return respelled;
  const segments = resolvePath([], reference).slice(-MOST_SEGMENTS_SHARED);
  return bestOf(await findNamesakes(tree, [folder, ...tree.roots], segments), folder, segments.at(-1));
}

/** The allowed folder in which a reference may be followed as it stands. */
function rootOf({ roots }: FileTree, folder: Path, reference: string): Path | undefined {
  const path = resolvePath(folder, reference);
  return URL_SCHEME.test(reference) ? undefined : roots.find((root) => isVisibleIn(root, path));
}

/** The files that the segments lead to from `start`, in any spelling. */
async function follow(tree: FileTree, start: Path, segments: Path): Promise<Path[]> {
  let reached = segments.length > 0 ? [start] : [];
  for (const [index, segment] of segments.entries()) {
    const wantsFile = index === segments.length - 1;
    const next: Path[] = [];
    for (const folder of reached.slice(0, MOST_FOLDERS_SEARCHED)) {
      const entries = (await tree.list(folder)).find(segment);
      for (const { name, isFolder } of entries) if (!(wantsFile && isFolder)) next.push([...folder, name]);
    }
    reached = next;
  }
  return reached;
}

/**
 * Follows each ending of a path from the given folders and from their texture folders. No other folder is entered:
 * a namesake there would be another model's, or another person's.
 */
async function findNamesakes(tree: FileTree, starts: readonly Path[], segments: Path): Promise<Match[]> {
  const folders = new Map(starts.map((folder) => [folder.join('/'), folder]));
  const matches: Match[] = [];
  for (const folder of folders.values()) {
    for (let sharedSegments = 1; sharedSegments <= segments.length; sharedSegments++) {
      for (const path of await follow(tree, folder, segments.slice(-sharedSegments))) {
        matches.push({ path, sharedSegments });
      }
    }
    for (const name of (await tree.list(folder)).textureFolders) {
      if (folders.size < MOST_FOLDERS_SEARCHED) folders.set([...folder, name].join('/'), [...folder, name]);
    }
  }
  return matches;
}

/** Prefers those in `folder`, then those that end most like the reference, the shallowest, and the exact name. */
function bestOf(matches: Match[], folder: Path, name: string | undefined): Path[] {
  const scores: ((match: Match) => number)[] = [
    ({ path }) => Number(isWithin(folder, path)),
    ({ sharedSegments }) => sharedSegments,
    ({ path }) => -path.length,
    ({ path }) => Number(path.at(-1) === name),
  ];
  const winners = scores.reduce((left, score) => {
    const best = left.reduce((most, match) => Math.max(most, score(match)), -Infinity);
    return left.filter((match) => score(match) === best);
  }, matches);
  return winners.map(({ path }) => path);
}
