// Files on the web. A model may come from a stranger, so what it names is kept to its own origin and `root`.
import { Chunks } from '../formats/chunks.ts';
import type { SourceFile } from '../formats/context.ts';
import { printable } from '../formats/faults.ts';
import { isHidden } from '../formats/listing.ts';
import { forbidden, HIDDEN, notFound, resolvePath } from '../formats/locate.ts';
import { drain, isAddress, memoryFile, openContents } from '../formats/memory-files.ts';
import { escapeName, unescapeName } from '../formats/name-bytes.ts';
import type { LoadOptions, Source } from '../formats/options.ts';
import { CatchlightError, invalid } from '../scene/errors.ts';
import { checkLimit } from '../scene/limits.ts';

const WEB_ADDRESS = /^https?:\/\//i;

function toUrl(
  address: string | URL,
  base: string | URL = globalThis.document?.baseURI ?? globalThis.location?.href,
): URL {
  try {
    return new URL(address, base);
  } catch {
    return invalid('the address', 'a URL', String(address));
  }
}

function nameOf(url: URL): string {
  if (url.protocol === 'data:' || url.protocol === 'blob:') return 'the input';
  return printable(segmentsOf(url).at(-1) || url.href);
}

/** Unescaped before they are split, as some servers do it. */
function segmentsOf({ pathname }: URL): string[] {
  return unescapeName(pathname).split(/[\\/]/);
}

/** Whether a URL leads through a hidden name, other than those that lead to `known` as well. */
function isHiddenFrom(known: URL, url: URL): boolean {
  const [trusted, segments] = [segmentsOf(known), segmentsOf(url)];
  const parting = segments.findIndex((segment, i) => segment !== trusted[i]);
  return parting >= 0 && segments.slice(parting).some(isHidden);
}

async function download(url: URL, name: string, options: LoadOptions): Promise<Chunks> {
  try {
    const response = await fetch(url, { signal: options.signal });
    if (!response.ok) {
      const code = response.status === 404 ? 'not-found' : response.status === 403 ? 'forbidden-path' : 'io';
      throw new CatchlightError(code, `${name}: the server answered with status ${response.status}`);
    }
    const expectedBytes = Number(response.headers.get('Content-Length'));
    checkLimit('inputBytes', expectedBytes, `the size of ${name} in bytes`);
    return response.body ? await drain(response.body, name, options, expectedBytes) : new Chunks();
  } catch (cause) {
    if (cause instanceof CatchlightError || options.signal?.aborted) throw cause;
    throw new CatchlightError('io', `${name}: it could not be fetched from ${url.origin} (network or CORS)`, { cause });
  }
}

/** A URL that the caller gave, and how the URLs start that it allows. */
interface Place {
  readonly given: URL;
  readonly prefix: string;
}

/** The places that one load may fetch from. */
class Site {
  readonly #places: readonly Place[];
  readonly #signal: AbortSignal | undefined;
  readonly #files = new Map<string, Promise<SourceFile>>();

  constructor(places: readonly Place[], signal: AbortSignal | undefined) {
    this.#places = places;
    this.#signal = signal;
  }

  async open(url: URL, options: LoadOptions, base = url): Promise<SourceFile> {
    const name = options.name ?? nameOf(url);
    const sibling = (reference: string): Promise<SourceFile> => this.find(name, base, reference);
    return memoryFile(await download(url, name, options), { name, key: url.href, sibling });
  }

  /** A server lists no folders, so a file that is not where the path says is only looked for beside the referrer. */
  async find(referrer: string, base: URL, reference: string): Promise<SourceFile> {
    const encoded = reference.split(/[\\/]/).map(escapeName).join('/');
    const name = escapeName(resolvePath([], reference).at(-1) ?? '');
    const addresses = [WEB_ADDRESS.test(reference) ? reference : encoded, name];
    const urls = addresses.map((address) => (URL.canParse(address, base) ? new URL(address, base) : undefined));
    const [exact, beside] = urls.map((url) => (this.#objectionTo(url) ? undefined : url));
    const objection = this.#objectionTo(urls[0]);
    let refusal = objection ? forbidden(referrer, reference, objection) : notFound(referrer, reference);
    for (const url of [exact, beside]) {
      try {
        if (url) return await this.#openOnce(url);
      } catch (error) {
        if (!(error instanceof CatchlightError)) throw error;
        if (url === exact && error.code !== 'not-found') refusal = error;
      }
    }
    throw refusal;
  }

  /** Why a URL may not be fetched, if it may not. */
  #objectionTo(url: URL | undefined): string | undefined {
    const places = this.#places.filter(({ prefix }) => url?.href.startsWith(prefix));
    if (!url || places.length === 0) return 'which is on another site';
    return places.every(({ given }) => isHiddenFrom(given, url)) ? HIDDEN : undefined;
  }

  #openOnce(url: URL): Promise<SourceFile> {
    const file = this.#files.get(url.href) ?? this.open(url, { signal: this.#signal });
    this.#files.set(url.href, file);
    return file;
  }
}

export async function openSource(source: Source, options: LoadOptions): Promise<SourceFile> {
  const root = options.root === undefined ? undefined : toUrl(String(options.root).replace(/\/?$/, '/'));
  const widened = root ? [{ given: root, prefix: root.href }] : [];
  if (!isAddress(source)) {
    const site = new Site(widened, options.signal);
    return openContents(
      source,
      options,
      root && ((name) => ({ sibling: (reference) => site.find(name, root, reference) })),
    );
  }
  const url = toUrl(source);
  const hasFolder = URL.canParse('.', url);
  const site = new Site([{ given: url, prefix: `${url.origin}/` }, ...widened], options.signal);
  return site.open(url, options, hasFolder ? url : root);
}
