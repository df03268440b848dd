// Paths whose bytes need not be UTF-8. Node would replace such bytes, and the path would then lead nowhere.
import { readdirSync, realpathSync } from 'node:fs';
import type { Entry } from '../formats/listing.ts';
import { bytesOfName, nameFromBytes } from '../formats/name-bytes.ts';

/** A path as the functions of `node:fs` must be given it. */
export function systemPath(path: string): string | Buffer {
  return path.isWellFormed() ? path : Buffer.from(bytesOfName(path), 'latin1');
}

export function realPathOf(path: string): string {
  return nameFromBytes(realpathSync.native(systemPath(path), 'latin1'));
}

export function entriesOf(folder: string): Entry[] {
  const entries = readdirSync(systemPath(folder), { withFileTypes: true, encoding: 'buffer' });
  return entries.map((entry) => ({
    name: nameFromBytes(entry.name.toString('latin1')),
    isFolder: entry.isDirectory(),
  }));
}
