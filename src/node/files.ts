// Files on the disk. A model may come from a stranger, so what it names is kept to its own folder and `root`.
import { closeSync, constants, openSync, read, readdir, readSync, realpath, type Stats, stat } from 'node:fs';
import { dirname, join, parse, relative, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';
import { BLOCK_BYTES } from '../formats/blocks.ts';
import type { SourceFile } from '../formats/context.ts';
import { messageOf, printable } from '../formats/faults.ts';
import { type Entry, type FileTree, isWithin, locate, type Path, resolvePath } from '../formats/locate.ts';
import { type Identity, isAddress, openContents } from '../formats/memory-files.ts';
import type { LoadOptions, Source } from '../formats/options.ts';
import { CatchlightError, invalid } from '../scene/errors.ts';
import { checkLimit } from '../scene/limits.ts';

// Loading node:fs/promises would add to the start of every command.
const disk = {
  read: promisify(read),
  stat: promisify(stat),
  realpath: promisify(realpath.native),
  readdir: promisify(readdir),
};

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
  const descriptor = openSync(realPath, OPEN_FLAGS);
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

function toSegments(absolute: string): Path {
  return resolvePath([], absolute);
}

/** The folders that one load may read. */
class Sandbox implements FileTree {
  readonly roots: Path[];
  readonly #realFolders: string[];
  readonly #shownFolder: string;
  readonly #onFile: LoadOptions['onFile'];
  readonly #listings = new Map<string, Promise<Entry[]>>();

  /** Messages show paths from `shownFolder`, which is the first of the folders as the user wrote it. */
  constructor(realFolders: string[], shownFolder: string, onFile: LoadOptions['onFile']) {
    this.roots = realFolders.map(toSegments);
    this.#realFolders = realFolders;
    this.#shownFolder = shownFolder;
    this.#onFile = onFile;
  }

  async open(path: Path): Promise<SourceFile | undefined> {
    const key = await this.#realPathOf(path);
    if (!key) return undefined;
    const name = printable(join(this.#shownFolder, relative(this.#realFolders[0], this.#absolute(path))));
    if (!this.#allows(key)) {
      const cause = "this links to a file outside the model's folder: allow its folder with --root DIR";
      throw new CatchlightError('forbidden-path', `${name}: ${cause}`);
    }
    this.#onFile?.(key);
    const stats = await disk.stat(key).catch((error) => Promise.reject(ioError(name, error)));
    return diskFile(stats, { name, key, sibling: (reference) => locate(this, name, path.slice(0, -1), reference) });
  }

  list(folder: Path): Promise<Entry[]> {
    const id = folder.join('/');
    const listing = this.#listings.get(id) ?? this.#readFolder(folder);
    this.#listings.set(id, listing);
    return listing;
  }

  async #readFolder(folder: Path): Promise<Entry[]> {
    const real = await this.#realPathOf(folder);
    if (!real || !this.#allows(real)) return [];
    const entries = await disk.readdir(real, { withFileTypes: true }).catch(() => []);
    return entries.map((entry) => ({ name: entry.name, isFolder: entry.isDirectory() }));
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
      return !parse(way).root && !/^\.\.([\\/]|$)/.test(way);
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
export async function openSource(source: Source, options: LoadOptions = {}): Promise<SourceFile> {
  const root = options.root === undefined ? undefined : toPath(options.root);
  const widened = root === undefined ? [] : [await realPath(resolve(root), root)];
  if (!isAddress(source)) {
    if (root === undefined) return openContents(source, options);
    const sandbox = new Sandbox(widened, root, options.onFile);
    return openContents(source, options, (name, reference) => locate(sandbox, name, sandbox.roots[0], reference));
  }
  const path = toPath(source);
  const name = printable(path);
  const stats = await disk.stat(path).catch((error) => Promise.reject(ioError(name, error)));
  // A pipe such as /dev/stdin has no real path, and would seem to be missing.
  checkIsFile(stats, name, ': pass it as a stream, or to the command as -');
  const [key, folder] = await Promise.all([realPath(path, name), realPath(dirname(path), name)]);
  options.onFile?.(key);
  const sandbox = new Sandbox([folder, ...widened], dirname(path), options.onFile);
  return diskFile(stats, { name, key, sibling: (reference) => locate(sandbox, name, sandbox.roots[0], reference) });
}
