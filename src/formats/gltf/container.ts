import { messageOf } from '../faults.ts';
import { refuse } from './faults.ts';
import { Cursor, isObject, type JsonObject, object, type Rule, satisfying } from './rules.ts';

/** A .gltf or .glb file, taken apart. */
export interface Container {
  readonly json: JsonObject;
  /** A GLB's own buffer. */
  readonly binary?: Uint8Array;
}

const GLB = { magic: 0x46546c67, versionAt: 4, lengthAt: 8, headerBytes: 12 };
const CHUNK = { typeAt: 4, headerBytes: 8, json: 0x4e4f534a, binary: 0x004e4942 };

/** The latest version that is read in full. A later 2.x is read too, unless its `minVersion` says that it cannot be. */
const VERSION = { major: 2, minor: 0 };

/** Some exporters write a number. */
const version: Rule<string | number> = satisfying(
  'a version such as "2.0"',
  (value) => (typeof value === 'string' || typeof value === 'number') && /^\d/.test(`${value}`),
);
const versions = object({ minVersion: version }, { version });

/** `pay` is given the JSON's text before it is parsed. */
export function openContainer(bytes: Uint8Array, pay?: (text: Uint8Array) => void): Container {
  const { text, binary } = splitChunks(bytes);
  pay?.(text);
  return { json: parseJson(text), binary };
}

function splitChunks(bytes: Uint8Array): { text: Uint8Array; binary?: Uint8Array } {
  const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  const word = (at: number): number => view.getUint32(at, true);
  if (bytes.length < 4 || word(0) !== GLB.magic) return { text: bytes };

  if (bytes.length < GLB.headerBytes) refuse('the GLB header', 'is cut short');
  checkVersion(`${word(GLB.versionAt)}`);
  const length = word(GLB.lengthAt);
  const chunks = new Map<number, Uint8Array>();
  for (let at = GLB.headerBytes; at + CHUNK.headerBytes <= Math.min(length, bytes.length); ) {
    const start = at + CHUNK.headerBytes;
    const end = start + word(at);
    if (end > bytes.length) {
      refuse(`the chunk at byte ${at}`, `is cut short: it ends at byte ${end}, and the file at ${bytes.length}`);
    }
    const type = word(at + CHUNK.typeAt);
    chunks.set(type, chunks.get(type) ?? bytes.subarray(start, end));
    if (type === CHUNK.binary) break;
    at = end;
  }
  // Some exporters miscount the total, so it matters only where a chunk is missing.
  if (length > bytes.length && !chunks.has(CHUNK.binary)) {
    refuse('the file', `is cut short: its header declares ${length} bytes, and it has ${bytes.length}`);
  }
  const text = chunks.get(CHUNK.json) ?? refuse('the GLB', 'has no JSON chunk');
  return { text: withoutZeroPadding(text), binary: chunks.get(CHUNK.binary) };
}

/** The format pads JSON with spaces, and some exporters pad it with zeros. */
function withoutZeroPadding(text: Uint8Array): Uint8Array {
  return text.subarray(0, text.findLastIndex(Boolean) + 1);
}

function parseJson(text: Uint8Array): JsonObject {
  let json: unknown;
  try {
    json = JSON.parse(new TextDecoder().decode(text));
  } catch (error) {
    refuse('the JSON', `is cut short or damaged: ${messageOf(error).replace(/\s+/g, ' ')}`);
  }
  if (!isObject(json) || !isObject(json.asset) || json.asset.version === undefined) {
    refuse('asset.version', 'is missing, so this is not a glTF file');
  }
  const { version, minVersion } = versions(json.asset, new Cursor({}, 'asset'));
  checkVersion(`${version}`);
  if (minVersion !== undefined) checkMinVersion(`${minVersion}`);
  return json;
}

function checkVersion(version: string): void {
  if (Number.parseInt(version, 10) === VERSION.major) return;
  refuse(`glTF ${version}`, `is not supported, only glTF ${VERSION.major}`, 'unsupported');
}

function checkMinVersion(minVersion: string): void {
  const [major, minor = 0] = minVersion.split('.').map(Number);
  if (major < VERSION.major || (major === VERSION.major && minor <= VERSION.minor)) return;
  const cause = `is ${minVersion}, and only glTF ${VERSION.major}.${VERSION.minor} is supported`;
  refuse('asset.minVersion', cause, 'unsupported');
}
