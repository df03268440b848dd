// Files that travel inside a scene file.
import { decodeBase64 } from '#base64';
import { CatchlightError } from '../../scene/index.ts';
import type { SourceFile } from '../context.ts';
import { printable } from '../faults.ts';
import { memoryFile } from '../memory-files.ts';

/** `String.fromCharCode` takes each byte as an argument. */
const BYTES_PER_CALL = 8192;

export function toBase64(bytes: Uint8Array | Uint8ClampedArray): string {
  const parts: string[] = [];
  for (let at = 0; at < bytes.length; at += BYTES_PER_CALL) {
    parts.push(Reflect.apply(String.fromCharCode, undefined, bytes.subarray(at, at + BYTES_PER_CALL)));
  }
  return btoa(parts.join(''));
}

export function fromBase64(text: string, what: string): Uint8Array {
  const groupsAreWhole = text.endsWith('=') ? text.length % 4 === 0 : text.length % 4 !== 1;
  if (!groupsAreWhole) throw new CatchlightError('invalid-file', `${what} is base64 that has been cut short`);
  return decodeBase64(text);
}

/** The key in `files` of what the file at `path` refers to. */
export function beside(path: string, reference: string): string {
  return path.slice(0, path.lastIndexOf('/') + 1) + reference;
}

/** The scene file, whose references now lead to `files` before they lead to its folder. */
export function withEmbedded(scene: SourceFile, files: Record<string, string>): SourceFile {
  const open = async (path: string): Promise<SourceFile> => {
    if (!Object.hasOwn(files, path)) return scene.sibling(path);
    const name = printable(path);
    const sibling = (reference: string): Promise<SourceFile> => open(beside(path, reference));
    const mentions = (reference: string): void => mention(beside(path, reference));
    return memoryFile(fromBase64(files[path], name), { name, key: `files/${path}`, sibling, mentions });
  };
  const mention = (path: string): void => {
    if (!Object.hasOwn(files, path)) scene.mentions?.(path);
  };
  return { ...scene, sibling: open, mentions: mention };
}
