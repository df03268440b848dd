import { CatchlightError } from '../scene/errors.ts';
import { readRange } from './blocks.ts';
import type { SourceFile } from './context.ts';
import { corrupt } from './faults.ts';
import { fitsBinaryStl } from './stl/layout.ts';

export type ModelFormat = 'obj' | 'stl' | 'ply' | 'gltf';
export type Format = ModelFormat | 'scene';

/** Enough to get past the licence text at the top of an OBJ file. */
const HEAD_BYTES = 16_384;

const EXTENSIONS = new Map<string, Format>([
  ['obj', 'obj'],
  ['stl', 'stl'],
  ['ply', 'ply'],
  ['gltf', 'gltf'],
  ['glb', 'gltf'],
  ['json', 'scene'],
]);

/** As it reads when taken for UTF-8. */
const GZIP_START = '\x1f\uFFFD\x08';

/** What people take for a model that we read, by how it starts. */
const MISTAKES: readonly (readonly [start: RegExp, cause: string])[] = [
  [/^version https:\/\/git-lfs/, 'this is a Git LFS pointer, not the model: run "git lfs pull"'],
  [/^\s*<(!doctype html|html)/i, 'this is a web page, not a model: the download may have failed'],
  [/^PK\p{Cc}{2}/u, 'this is a ZIP archive (as 3MF and USDZ files are): unpack it, or export the model as glTF'],
  [new RegExp(`^${GZIP_START}`), 'this is a gzip file: unpack it first'],
  [/^(Kaydara FBX|; FBX)/, 'FBX files are not supported: export the model as glTF'],
  [/^\uFFFD{2}(\0?[\t-~]\0){2}|^\uFFFD{2}(\0[\t-~]){2}/, 'this is UTF-16 text: save it as UTF-8'],
];

const JSON_END_BYTES = 2 ** 24;
const GLTF_ASSET = /"asset"\s*:\s*\{(?:[^{}]|\{[^{}]*\}){0,4096}?"version"/;
const OBJ_STATEMENT = /^[ \t]*(v[tn]?[ \t]+[-+.\d]|mtllib[ \t])/im;

/** Only a guess, which the content may overrule. */
export function formatByName(name: string): Format | undefined {
  return EXTENSIONS.get(/\.(\w+)$/.exec(name)?.[1].toLowerCase() ?? '');
}

/** Tells a file's format by its content where that is certain, and otherwise by its name. */
export async function detectFormat(file: SourceFile): Promise<Format> {
  if (file.size === 0) throw corrupt(file.name, undefined, 'the file is empty');
  const head = await readRange(file, 0, HEAD_BYTES);
  if (fitsBinaryStl(head, file.size)) return 'stl';
  const text = new TextDecoder().decode(head);
  if (text.startsWith('glTF')) return 'gltf';
  if (/^\s*ply\s/i.test(text)) return 'ply';
  const mistake = MISTAKES.find(([start]) => start.test(text));
  if (mistake) throw new CatchlightError('unknown-format', `${file.name}: ${mistake[1]}`);

  const named = formatByName(file.name);
  if (named === 'gltf') return named;
  if (/^\s*\{\s*["}]/.test(text) || named === 'scene') return (await isGltfJson(file)) ? 'gltf' : 'scene';
  if (/^\s*solid\b/i.test(text)) return 'stl';
  if (OBJ_STATEMENT.test(text) && !text.includes('\0')) return 'obj';
  if (named) return named;
  throw new CatchlightError('unknown-format', `${file.name}: this is not an OBJ, STL, PLY, glTF or scene file`);
}

/** Only glTF has an `asset` with a version. Embedded data may push it to either end of a large file. */
async function isGltfJson(file: SourceFile): Promise<boolean> {
  for (const start of new Set([0, Math.max(file.size - JSON_END_BYTES, 0)])) {
    if (GLTF_ASSET.test(new TextDecoder().decode(await readRange(file, start, JSON_END_BYTES)))) return true;
  }
  return false;
}
