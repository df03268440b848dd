// Files on the disk. A model may come from a stranger, so what it names is kept to its own folder and `root`.
import { closeSync, constants, openSync, read, readSync, realpath, type Stats, stat } from 'node:fs';
import { dirname, join, parse, relative, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';
import { BLOCK_BYTES } from '../formats/blocks.ts';
import type { SourceFile } from '../formats/context.ts';
import { messageOf, printable } from '../formats/faults.ts';
import { isHidden, Listing } from '../formats/listing.ts';
import { candidatesFor, type FileTree, isWithin, locate, type Path, resolvePath } from '../formats/locate.ts';
import { type Identity, isAddress, type Neighbours, openContents } from '../formats/memory-files.ts';
import { nameFromBytes, unescapeName } from '../formats/name-bytes.ts';
import type { LoadOptions, Source } from '../formats/options.ts';
import { CatchlightError, invalid } from '../scene/errors.ts';
import { checkLimit } from '../scene/limits.ts';
import { entriesOf, systemPath } from './system-paths.ts';

/** What a batch adds to the options of a load. */
export interface DiskOptions extends LoadOptions {
  /** Called for each name of a file in an input, whether or not it is read. `find` gives the paths that it may mean. */
  onNamed?(find: () => Promise<string[]>): void;
  /** Keeps the listings of large folders from one load to the next, by their real paths. */
  listings?: Map<string, Listing>;
}

// Loading node:fs/promises would add to the start of every command.
const disk = {
  read: promisify(read),
  stat: (path: string): Promise<Stats> => promisify(stat)(systemPath(path)),
  realpath: (path: string): Promise<string> =>
    new Promise((resolve, reject) => {
      realpath.native(systemPath(path), 'latin1', (error, real) =>
        error ? reject(error) : resolve(nameFromBytes(real)),
      );
    }),
};

/** A folder with fewer entries is quick to list again, and a batch may have millions of those. */
const LEAST_ENTRIES_KEPT = 200;
/** One call reads less than 2 GiB. */
const LONGEST_READ = 2 ** 30;
/** Should a checked file be swapped for a link or a pipe, opening it neither follows nor waits. */
const OPEN_FLAGS = constants.O_RDONLY | constants.O_NOFOLLOW | constants.O_NONBLOCK;

function ioError(name: string, cause: unknown): CatchlightError {
  const { code } = cause as NodeJS.ErrnoException;
  if (code === 'ENOENT' || code === 'ENOTDIR') {
    return new CatchlightError('not-found', `${name}: there is no such file or folder`, { cause });
  }
  return new CatchlightError('io', `${name}: ${code === 'EACCES' ? 'permission denied' : messageOf(cause)}`, { cause });
}

async function readInto(realPath: string, target: Uint8Array, position: number): Promise<void> {
  const descriptor = openSync(systemPath(realPath), OPEN_FLAGS);
  try {
    for (let filled = 0; filled < target.length; ) {
      const part = target.subarray(filled, filled + LONGEST_READ);
      // A block takes a fraction of a millisecond, which is less than the trip to another thread when cores are busy.
      const bytesRead =
        part.length <= BLOCK_BYTES
          ? readSync(descriptor, part, 0, part.length, position + filled)
          : (await disk.read(descriptor, part, 0, part.length, position + filled)).bytesRead;
      if (bytesRead === 0) throw new Error('the file shrank while it was read');
      filled += bytesRead;
    }
  } finally {
    closeSync(descriptor);
  }
}

function checkIsFile(stats: Stats, name: string, remedy = ''): void {
  if (stats.isDirectory()) throw new CatchlightError('io', `${name}: this is a folder, not a file`);
  if (stats.isFile()) return;
  throw new CatchlightError('io', `${name}: this is a device, a pipe or a socket, not a file${remedy}`);
}

/** `identity.key` is the file's real path. */
function diskFile(stats: Stats, identity: Identity): SourceFile {
  const { name, key } = identity;
  checkIsFile(stats, name);
  checkLimit('inputBytes', stats.size, `the size of ${name} in bytes`);
  const readPart = (target: Uint8Array, position: number): Promise<void> =>
    readInto(key, target, position).catch((error) => Promise.reject(ioError(name, error)));
  const bytes = async (): Promise<Uint8Array> => {
    const all = new Uint8Array(stats.size);
    await readPart(all, 0);
    return all;
  };
  return { ...identity, size: stats.size, read: readPart, bytes };
}

function toSegments(path: string): Path {
  return resolvePath([], path);
}

/** The folders that one load may read. */
class Sandbox implements FileTree {
  readonly roots: Path[];
  readonly #realFolders: string[];
  readonly #shownFolder: string;
  readonly #options: DiskOptions;
  readonly #listings = new Map<string, Promise<Listing>>();

  /** Messages show paths from `shownFolder`, which is the first of the folders as the user wrote it. */
  constructor(realFolders: string[], shownFolder: string, options: DiskOptions) {
    this.roots = realFolders.map(toSegments);
    this.#realFolders = realFolders;
    this.#shownFolder = shownFolder;
    this.#options = options;
  }

  neighbours(referrer: string, folder: Path = this.roots[0]): Neighbours {
    const mentions = (reference: string): void => this.#options.onNamed?.(() => this.#meantBy(folder, reference));
    const sibling = (reference: string): Promise<SourceFile> => {
      mentions(reference);
      return locate(this, referrer, folder, reference);
    };
    return { mentions, sibling };
  }

  async open(path: Path): Promise<SourceFile | undefined> {
    const key = await this.#realPathOf(path);
    if (!key) return undefined;
    const name = printable(join(this.#shownFolder, relative(this.#realFolders[0], this.#absolute(path))));
    if (!this.#allows(key)) {
      const cause =
        "this links to a file that is hidden or outside the model's folder: allow its folder with --root DIR";
      throw new CatchlightError('forbidden-path', `${name}: ${cause}`);
    }
    this.#options.onFile?.(key);
    const stats = await disk.stat(key).catch((error) => Promise.reject(ioError(name, error)));
    return diskFile(stats, { name, key, ...this.neighbours(name, path.slice(0, -1)) });
  }

  list(folder: Path): Promise<Listing> {
    const id = folder.join('/');
    const listing = this.#listings.get(id) ?? this.#readFolder(folder).catch(() => new Listing([]));
    this.#listings.set(id, listing);
    return listing;
  }

  async #readFolder(folder: Path): Promise<Listing> {
    const real = await disk.realpath(this.#absolute(folder));
    if (!this.#allows(real)) return new Listing([]);
    const { listings } = this.#options;
    const listing = listings?.get(real) ?? new Listing(entriesOf(real));
    if (listing.size >= LEAST_ENTRIES_KEPT) listings?.set(real, listing);
    return listing;
  }

  /** Includes a file that may not be read, and each of several between which `locate` would not choose. */
  async #meantBy(folder: Path, reference: string): Promise<string[]> {
    const paths: string[] = [];
    for (const spelling of new Set([reference, unescapeName(reference)])) {
      const written = spelling.replaceAll('\\', '/');
      // Merely asking about a path on a network share would make Windows connect to it.
      if (!written.startsWith('//')) paths.push(resolve(this.#absolute(folder), written));
      for (const path of await candidatesFor(this, folder, spelling)) paths.push(this.#absolute(path));
    }
    return paths;
  }

  /** Goes by way of the allowed folder, whose drive or share the segments do not record. */
  #absolute(path: Path): string {
    const index = this.roots.findIndex((root) => isWithin(root, path));
    return join(this.#realFolders[index], ...path.slice(this.roots[index].length));
  }

  #realPathOf(path: Path): Promise<string | undefined> {
    return disk.realpath(this.#absolute(path)).catch(() => undefined);
  }

  #allows(realPath: string): boolean {
    return this.#realFolders.some((folder) => {
      const way = relative(folder, realPath);
      // A way that leads upwards starts with a dot too.
      return !parse(way).root && !way.split(/[\\/]/).some(isHidden);
    });
  }
}

function toPath(address: string | URL): string {
  const text = String(address);
  try {
    if (text.startsWith('file://')) return fileURLToPath(text);
  } catch {
    invalid('a file URL', 'that of a local file', text);
  }
  if (typeof address === 'string' && !/^https?:\/\//i.test(text)) return text;
  throw new CatchlightError('forbidden-path', `${text}: URLs are not fetched in Node: download the file first`);
}

function realPath(path: string, name = path): Promise<string> {
  return disk.realpath(path).catch((error) => Promise.reject(ioError(name, error)));
}

/** Opens a source. Its `sibling` finds the files that it names, within its folder and `options.root`. */
export async function openSource(source: Source, options: DiskOptions = {}): Promise<SourceFile> {
  const root = options.root === undefined ? undefined : toPath(options.root);
  const widened = root === undefined ? [] : [await realPath(resolve(root), root)];
  if (!isAddress(source)) {
    if (root === undefined) return openContents(source, options);
    const sandbox = new Sandbox(widened, root, options);
    return openContents(source, options, (name) => sandbox.neighbours(name));
  }
  const path = toPath(source);
  const name = printable(path);
  const stats = await disk.stat(path).catch((error) => Promise.reject(ioError(name, error)));
  // A pipe such as /dev/stdin has no real path, and would seem to be missing.
  checkIsFile(stats, name, ': pass it as a stream, or to the command as -');
  const [key, folder] = await Promise.all([realPath(path, name), realPath(dirname(path), name)]);
  options.onFile?.(key);
  const sandbox = new Sandbox([folder, ...widened], dirname(path), options);
  return diskFile(stats, { name, key, ...sandbox.neighbours(name) });
}
