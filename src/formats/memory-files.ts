// Sources that are not on a disk or a server: bytes, blobs, streams and dropped folders.
import { CatchlightError, invalid } from '../scene/errors.ts';
import { checkLimit } from '../scene/limits.ts';
import { blobReader } from './blobs.ts';
import { Chunks } from './chunks.ts';
import type { SourceFile } from './context.ts';
import { messageOf } from './faults.ts';
import { type Entry, Listing } from './listing.ts';
import { type FileTree, isWithin, locate, notFound, type Path, resolvePath } from './locate.ts';
import type { Companions, Contents, LoadOptions, Source } from './options.ts';

type Held = Uint8Array | Blob | Chunks;
/** How a file reaches those that it names. */
export type Neighbours = Pick<SourceFile, 'sibling' | 'mentions'>;
export type Identity = Pick<SourceFile, 'name' | 'key'> & Neighbours;

export function memoryFile(held: Held, identity: Identity): SourceFile {
  const size = held instanceof Uint8Array ? held.length : held.size;
  checkLimit('inputBytes', size, `the size of ${identity.name} in bytes`);
  if (held instanceof Blob) {
    const bytes = async (): Promise<Uint8Array> => new Uint8Array(await held.arrayBuffer());
    return { ...identity, size, bytes, read: blobReader(held) };
  }
  const chunks = held instanceof Chunks ? held : new Chunks(held);
  const read = async (target: Uint8Array, position: number): Promise<void> => chunks.copyTo(target, position);
  return { ...identity, size, bytes: async () => chunks.joined(), read };
}

/** Reads a stream to its end. */
export async function drain(
  stream: ReadableStream<Uint8Array> | AsyncIterable<Uint8Array>,
  name: string,
  { signal, onProgress }: LoadOptions,
  expectedBytes = 0,
): Promise<Chunks> {
  const chunks = new Chunks();
  for await (const chunk of 'getReader' in stream ? chunksOf(stream) : stream) {
    signal?.throwIfAborted();
    chunks.add(copyOf(chunk));
    checkLimit('inputBytes', chunks.size, `the size of ${name} in bytes`);
    onProgress?.(chunks.size, chunks.size <= expectedBytes ? expectedBytes : 0);
  }
  return chunks;
}

/** A stream may fill the same array again, and one of Node's that has an encoding gives text. */
function copyOf(chunk: Uint8Array | string): Uint8Array {
  return typeof chunk === 'string' ? new TextEncoder().encode(chunk) : new Uint8Array(chunk);
}

/** Safari's streams cannot be iterated. */
async function* chunksOf(stream: ReadableStream<Uint8Array>): AsyncIterable<Uint8Array> {
  const reader = stream.getReader();
  try {
    for (let next = await reader.read(); !next.done; next = await reader.read()) yield next.value;
  } finally {
    await reader.cancel();
  }
}

function hold(contents: Contents, name: string, options: LoadOptions): Held | Promise<Held> {
  if (ArrayBuffer.isView(contents)) return new Uint8Array(contents.buffer, contents.byteOffset, contents.byteLength);
  if (contents instanceof ArrayBuffer) return new Uint8Array(contents);
  if (contents instanceof Blob) return contents;
  const isStream = contents instanceof Object && ('getReader' in contents || Symbol.asyncIterator in contents);
  if (!isStream) invalid('the source', 'a path, a URL, bytes, a Blob or a stream', contents);
  return drain(contents, name, options).catch((cause) => {
    const isOurs = cause instanceof CatchlightError || options.signal?.aborted;
    throw isOurs ? cause : new CatchlightError('io', `${name}: ${messageOf(cause)}`, { cause });
  });
}

export function isAddress(source: Source): source is string | URL {
  return typeof source === 'string' || source instanceof URL;
}

function nameOf(contents: Contents, options: LoadOptions): string {
  return options.name ?? (contents instanceof Blob && 'name' in contents ? String(contents.name) : 'the input');
}

function noNeighbours(name: string): Neighbours {
  const detail = 'which did not come with it: pass the files too, or give --root DIR';
  return { sibling: (reference) => Promise.reject(notFound(name, reference, detail)) };
}

/** Opens contents that have no place of their own. `neighboursOf` is given the name that messages call them by. */
export async function openContents(
  contents: Contents,
  options: LoadOptions,
  neighboursOf: (name: string) => Neighbours = noNeighbours,
): Promise<SourceFile> {
  const name = nameOf(contents, options);
  return memoryFile(await hold(contents, name, options), { name, key: '', ...neighboursOf(name) });
}

interface Companion {
  readonly path: Path;
  readonly held: Held;
}

/** Opens a source among its companions. A string is the path of one of them. */
export async function openAmong(files: Companions, source: Source, options: LoadOptions): Promise<SourceFile> {
  const companions = [...files].map((item): Companion => {
    const [name, held] = Array.isArray(item) ? item : [item.webkitRelativePath || item.name, item];
    return { path: resolvePath([], name), held };
  });
  const path = isAddress(source)
    ? resolvePath([], String(source))
    : (companions.find(({ held }) => held === source)?.path ?? resolvePath([], nameOf(source, options)));
  const folder = path.slice(0, -1);
  const tree = new MemoryTree(companions, folder);
  if (!isAddress(source)) return openContents(source, options, (name) => tree.neighbours(name, folder));
  // The caller, unlike a model, may name a hidden file.
  return (await tree.open(path)) ?? locate(tree, 'the call', [], String(source));
}

class MemoryTree implements FileTree {
  readonly roots: readonly Path[];
  readonly #files: Map<string, Companion>;
  readonly #listings = new Map<string, Listing>();

  /** Every path in a dropped folder starts with that folder's name, so the first segment is a root as well. */
  constructor(companions: readonly Companion[], sourceFolder: Path) {
    this.roots = [sourceFolder, sourceFolder.slice(0, 1), []];
    this.#files = new Map(companions.map((companion) => [companion.path.join('/'), companion]));
  }

  neighbours(referrer: string, folder: Path): Neighbours {
    return { sibling: (reference) => locate(this, referrer, folder, reference) };
  }

  async open(path: Path): Promise<SourceFile | undefined> {
    const name = path.join('/');
    const held = this.#files.get(name)?.held;
    return held && memoryFile(held, { name, key: name, ...this.neighbours(name, path.slice(0, -1)) });
  }

  async list(folder: Path): Promise<Listing> {
    const id = folder.join('/');
    const listing = this.#listings.get(id) ?? new Listing(this.#entriesOf(folder));
    this.#listings.set(id, listing);
    return listing;
  }

  #entriesOf(folder: Path): Entry[] {
    const entries = new Map<string, Entry>();
    for (const { path } of this.#files.values()) {
      if (path.length === folder.length || !isWithin(folder, path)) continue;
      const name = path[folder.length];
      entries.set(name, { name, isFolder: path.length > folder.length + 1 });
    }
    return [...entries.values()];
  }
}
