// The paths by which a saved scene finds its files.
import type { SourceFile } from '../context.ts';
import { unescapeName } from '../name-bytes.ts';
import { once } from './reading.ts';
import type { ModelSource } from './sources.ts';
import { filesToEmbed } from './write-files.ts';

/** Gives each file its path, and gathers the files that have to travel in the scene file. */
export class Paths {
  readonly #folder: string[] | undefined;
  readonly #embedsAll: boolean;
  readonly #paths = new Map<string | SourceFile, string>();
  readonly #toEmbed: { file: SourceFile; path: string; model?: ModelSource }[] = [];

  /** `folder` is where the scene file will be. Without one, paths are the files' names alone. */
  constructor(folder: string | undefined, embedsAll: boolean) {
    this.#folder = folder === undefined ? undefined : segmentsOf(folder);
    this.#embedsAll = embedsAll;
  }

  of(file: SourceFile, model?: ModelSource): string {
    const location = locationOf(file);
    return once(this.#paths, location ?? file, () => {
      const path = location && !this.#embedsAll && this.#relative(location);
      if (path) return path;
      // Each has a folder of its own, so that two models' companions never share a path.
      const embeddedPath = `${this.#toEmbed.length + 1}/${segmentsOf(file.name).at(-1)}`;
      this.#toEmbed.push({ file, path: embeddedPath, model });
      return embeddedPath;
    });
  }

  /** Each file as base64, by its path. */
  async embeddedFiles(): Promise<Record<string, string>> {
    const files: Record<string, string> = {};
    for (const { file, path, model } of this.#toEmbed)
      Object.assign(files, await filesToEmbed(file, path, model?.context));
    return files;
  }

  /** Nothing for a file on another drive or another site. */
  #relative(location: string): string | undefined {
    const segments = segmentsOf(location);
    const folder = this.#folder ?? segments.slice(0, -1);
    let common = 0;
    while (common < folder.length && folder[common] === segments[common]) common++;
    if (common === 0 && /:/.test(`${folder[0]}${segments[0]}`)) return undefined;
    return [...folder.slice(common).map(() => '..'), ...segments.slice(common)].join('/');
  }
}

/** A file's absolute path or plain URL. One that came as bytes, or was dropped on a page, has none. */
function locationOf({ key }: SourceFile): string | undefined {
  return /^([/\\]|[a-z]:[/\\]|https?:\/\/[^?#]*$)/i.test(key) ? key : undefined;
}

/** The first segment of a URL is its scheme and host. */
function segmentsOf(location: string): string[] {
  const segments = location.match(/^https?:\/\/[^/]*|[^/\\]+/g) ?? [];
  return /^https?:/.test(location) ? segments.map(unescapeName) : segments;
}

export function folderOf(file: SourceFile | undefined): string | undefined {
  return file && locationOf(file)?.replace(/[^/\\]*$/, '');
}
