// Files on the web. A model may come from a stranger, so what it names is kept to its own origin and `root`.
import { Chunks } from '../formats/chunks.ts';
import type { SourceFile } from '../formats/context.ts';
import { printable } from '../formats/faults.ts';
import { forbidden, notFound, resolvePath } from '../formats/locate.ts';
import { drain, isAddress, memoryFile, openContents } from '../formats/memory-files.ts';
import type { LoadOptions, Source } from '../formats/options.ts';
import { CatchlightError, invalid } from '../scene/errors.ts';
import { checkLimit } from '../scene/limits.ts';

const WEB_ADDRESS = /^https?:\/\//i;

function toUrl(address: string | URL, base: string | URL = globalThis.document?.baseURI ?? location.href): URL {
  try {
    return new URL(address, base);
  } catch {
    return invalid('the address', 'a URL', String(address));
  }
}

function nameOf(url: URL): string {
  if (url.protocol === 'data:' || url.protocol === 'blob:') return 'the input';
  const segment = url.pathname.replace(/.*\//, '');
  // Unlike decodeURIComponent, this never throws.
  const name = new URLSearchParams(`name=${segment.replace(/[+&]/g, encodeURIComponent)}`).get('name');
  return printable(name || url.href);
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

/** The places that one load may fetch from. */
class Site {
  readonly #prefixes: string[];
  readonly #signal: AbortSignal | undefined;
  readonly #files = new Map<string, Promise<SourceFile>>();

  constructor(prefixes: string[], signal: AbortSignal | undefined) {
    this.#prefixes = prefixes;
    this.#signal = signal;
  }

  async open(url: URL, options: LoadOptions, base = url): Promise<SourceFile> {
    const name = options.name ?? nameOf(url);
    const sibling = (reference: string): Promise<SourceFile> => this.find(name, base, reference);
    return memoryFile(await download(url, name, options), { name, key: url.href, sibling });
  }

  /** A server lists no folders, so a file that is not where the path says is only looked for beside the referrer. */
  async find(referrer: string, base: URL, reference: string): Promise<SourceFile> {
    const encoded = reference.toWellFormed().split(/[\\/]/).map(encodeURIComponent).join('/');
    const name = encodeURIComponent(resolvePath([], reference.toWellFormed()).at(-1) ?? '');
    const addresses = [WEB_ADDRESS.test(reference) ? reference : encoded, name];
    const urls = addresses.map((address) => (URL.canParse(address, base) ? new URL(address, base) : undefined));
    const [exact, beside] = urls.map((url) =>
      this.#prefixes.some((at) => url?.href.startsWith(at)) ? url : undefined,
    );
    let refusal = exact ? notFound(referrer, reference) : forbidden(referrer, reference, 'which is on another site');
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

  #openOnce(url: URL): Promise<SourceFile> {
    const file = this.#files.get(url.href) ?? this.open(url, { signal: this.#signal });
    this.#files.set(url.href, file);
    return file;
  }
}

export async function openSource(source: Source, options: LoadOptions): Promise<SourceFile> {
  const root = options.root === undefined ? undefined : toUrl(String(options.root).replace(/\/?$/, '/'));
  const widened = root ? [root.href] : [];
  if (!isAddress(source)) {
    const site = new Site(widened, options.signal);
    return openContents(source, options, root && ((name, reference) => site.find(name, root, reference)));
  }
  const url = toUrl(source);
  const hasFolder = URL.canParse('.', url);
  return new Site([`${url.origin}/`, ...widened], options.signal).open(url, options, hasFolder ? url : root);
}
