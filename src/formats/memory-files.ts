// Sources that are not on a disk or a server: bytes, blobs, streams and dropped folders.
import { CatchlightError, invalid } from '../scene/errors.ts';
import { checkLimit } from '../scene/limits.ts';
import { blobReader } from './blobs.ts';
import { Chunks } from './chunks.ts';
import type { SourceFile } from './context.ts';
import { messageOf } from './faults.ts';
import { type Entry, type FileTree, isWithin, locate, notFound, type Path, resolvePath } from './locate.ts';
import type { Companions, Contents, LoadOptions, Source } from './options.ts';

type Held = Uint8Array | Blob | Chunks;
export type Identity = Pick<SourceFile, 'name' | 'key' | 'sibling'>;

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

/** Opens contents that have no place of their own. The files that they name are asked of `findSibling`, if given. */
export async function openContents(
  contents: Contents,
  options: LoadOptions,
  findSibling?: (referrer: string, reference: string) => Promise<SourceFile>,
): Promise<SourceFile> {
  const name = nameOf(contents, options);
  const sibling = async (reference: string): Promise<SourceFile> => {
    if (findSibling) return findSibling(name, reference);
    throw notFound(name, reference, 'which did not come with it: pass the files too, or give --root DIR');
  };
  return memoryFile(await hold(contents, name, options), { name, key: '', sibling });
}

/** Opens a source among its companions. A string is the path of one of them. */
export async function openAmong(files: Companions, source: Source, options: LoadOptions): Promise<SourceFile> {
  const tree = new MemoryTree(files);
  if (isAddress(source)) return locate(tree, 'the call', [], String(source));
  const folder = (tree.pathOf(source) ?? resolvePath([], nameOf(source, options))).slice(0, -1);
  return openContents(source, options, (referrer, reference) => locate(tree, referrer, folder, reference));
}

class MemoryTree implements FileTree {
  readonly roots = [[]];
  readonly #files = new Map<string, { path: Path; held: Held }>();

  constructor(files: Companions) {
    for (const item of files) {
      const [name, held] = Array.isArray(item) ? item : [item.webkitRelativePath || item.name, item];
      const path = resolvePath([], name);
      this.#files.set(path.join('/'), { path, held });
    }
  }

  pathOf(contents: Contents): Path | undefined {
    return [...this.#files.values()].find(({ held }) => held === contents)?.path;
  }

  async open(path: Path): Promise<SourceFile | undefined> {
    const name = path.join('/');
    const held = this.#files.get(name)?.held;
    const sibling = (reference: string): Promise<SourceFile> => locate(this, name, path.slice(0, -1), reference);
    return held && memoryFile(held, { name, key: name, sibling });
  }

  async list(folder: Path): Promise<Entry[]> {
    const entries = new Map<string, Entry>();
    for (const { path } of this.#files.values()) {
      if (path.length === folder.length || !isWithin(folder, path)) continue;
      const name = path[folder.length];
      entries.set(name, { name, isFolder: path.length > folder.length + 1 });
    }
    return [...entries.values()];
  }
}
