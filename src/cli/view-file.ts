import { EventEmitter } from 'node:events';
import { watchFile } from 'node:fs';
import { basename, posix, resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { unescapeName } from '../formats/name-bytes.ts';
import { openSource } from '../node/files.ts';
import { type LoadSceneOptions, loadScene } from '../node/index.ts';
import { systemPath } from '../node/system-paths.ts';

const FILES = 'files';
/** Polling follows a file that an editor saves by renaming another over it. */
const POLL_MS = 200;
/** A change is announced once no other has followed for this long, so that a long export loads only once. */
const SETTLE_MS = 1.5 * POLL_MS;

/** The file that `catchlight view` was given, and those that it names. It emits `change` when one of them does. */
export class ViewedFile extends EventEmitter {
  readonly #path: string;
  readonly #options: LoadSceneOptions;
  readonly #watched = new Set<string>();
  #named: Promise<Set<string>> | undefined;
  #settling: NodeJS.Timeout | undefined;

  /** Rejects where there is no such file. */
  static async open(input: string, options: LoadSceneOptions): Promise<ViewedFile> {
    await openSource(input, options);
    return new ViewedFile(resolve(input), options);
  }

  private constructor(path: string, options: LoadSceneOptions) {
    super();
    this.setMaxListeners(0);
    this.#path = path;
    this.#options = options;
    this.#watch(path);
  }

  /** What the page needs to load it. Its URL holds its whole path, so that `..` leads where it does on the disk. */
  get description(): { url: string; options: LoadSceneOptions } {
    const { root, ...options } = this.#options;
    return {
      url: `${FILES}${pathToFileURL(this.#path).pathname}`,
      options: { ...options, name: basename(this.#path) },
    };
  }

  /** The real path of the file that a URL's path stands for, if it is this file or one that this file names. */
  async find(urlPath: string): Promise<string | undefined> {
    const source = await openSource(this.#path, this.#options);
    const [asked, own] = [unescapeName(urlPath), unescapeName(`/${this.description.url}`)];
    if (asked === own) {
      this.#named = undefined;
      return source.key;
    }
    this.#named ??= this.#listNamed();
    const named = await this.#named;
    // A path outside FILES is an absolute one from a file's author, which the browser took for a path on the server.
    const isAuthors = !asked.startsWith(`/${FILES}/`);
    // The request does not say which file gave that path, and so beside which file to look for it.
    const [namesake, rival] = isAuthors ? [...named].filter((path) => basename(path) === posix.basename(asked)) : [];
    if (namesake && !rival) return namesake;
    const { key } = await source.sibling(isAuthors ? asked : posix.relative(posix.dirname(own), asked));
    return named.has(key) ? key : undefined;
  }

  /** Loading the file here as well tells which of its neighbours it reads. The rest of its folder stays private. */
  async #listNamed(): Promise<Set<string>> {
    const named = new Set<string>();
    const onFile = (path: string): void => {
      named.add(path);
      this.#watch(path);
    };
    // The page meets the same faults, and shows them.
    await loadScene(this.#path, { ...this.#options, onFile, onWarning: () => undefined }).catch(() => undefined);
    return named;
  }

  #watch(path: string): void {
    if (this.#watched.has(path)) return;
    this.#watched.add(path);
    watchFile(systemPath(path), { interval: POLL_MS, persistent: false }, () => {
      clearTimeout(this.#settling);
      this.#settling = setTimeout(() => this.emit('change'), SETTLE_MS);
    });
  }
}
