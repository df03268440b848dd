// The data that a glTF file names by URI.
import { decodeBase64 } from '#base64';
import type { SourceFile } from '../context.ts';
import type { BufferViews } from './buffer-views.ts';
import { faultAt, refuse } from './faults.ts';
import { meshoptOf } from './ranges.ts';
import type { JsonObject } from './rules.ts';
import type { BufferJson, GltfJson, ImageJson } from './schema.ts';

const DATA_URI = /^data:/i;

/** Meshes are views of these bytes, so they must not be an array that the caller still holds. */
export async function ownBytes(file: SourceFile): Promise<Uint8Array> {
  const bytes = new Uint8Array(file.size);
  await file.read(bytes, 0);
  return bytes;
}

/** Reports every file that is named, also by extensions that are not read and in JSON that is going to be refused. */
export function mentionFiles({ buffers, images, extensions }: JsonObject, file: SourceFile): void {
  const pending = [buffers, images, extensions];
  for (const value of pending) {
    if (typeof value !== 'object' || value === null) continue;
    const name = fileNameOf(value);
    if (name !== undefined) file.mentions?.(name);
    for (const member of Object.values(value)) pending.push(member);
  }
}

/** The bytes of each buffer. One that only stands in for compressed data is left empty. `binary` is a GLB's own. */
export function loadBuffers(json: GltfJson, binary: Uint8Array | undefined, file: SourceFile): Promise<Uint8Array[]> {
  const needed = new Set(json.bufferViews?.map((view) => (meshoptOf(view) ?? view).buffer));
  const opened = new Map<string, Promise<Uint8Array>>();
  const readOnce = (source: SourceFile): Promise<Uint8Array> => {
    const bytes = opened.get(source.key) ?? ownBytes(source);
    opened.set(source.key, bytes);
    return bytes;
  };
  const load = async ({ uri }: BufferJson, index: number): Promise<Uint8Array> => {
    if (!needed.has(index)) return new Uint8Array();
    if (uri === undefined) return binary ?? refuse(`buffers[${index}]`, 'has no uri, and there is no binary chunk');
    return readUri(uri, file, readOnce).catch((error) => Promise.reject(faultAt(`buffers[${index}]`, error)));
  };
  return Promise.all((json.buffers ?? []).map(load));
}

export async function loadImage(image: ImageJson, views: BufferViews, file: SourceFile): Promise<Uint8Array> {
  if (image.bufferView !== undefined) return views(image.bufferView);
  return readUri(image.uri ?? refuse('it', 'has neither a uri nor a bufferView'), file);
}

/** The file that a buffer or an image names, if it is not embedded. */
export function fileNameOf({ uri }: { readonly uri?: unknown }): string | undefined {
  return typeof uri === 'string' && !DATA_URI.test(uri) ? unescaped(uri) : undefined;
}

async function readUri(uri: string, file: SourceFile, read = ownBytes): Promise<Uint8Array> {
  return DATA_URI.test(uri) ? readDataUri(uri) : read(await file.sibling(unescaped(uri)));
}

function readDataUri(uri: string): Uint8Array {
  const start = uri.indexOf(',') + 1;
  if (!/;base64,$/i.test(uri.slice(0, start))) refuse('its data URI', 'is not in base64');
  return decodeBase64(uri.slice(start));
}

/** Exporters also write names as they are, with a bare percent sign. A whole URL stays a URL. */
function unescaped(uri: string): string {
  try {
    return /^https?:/i.test(uri) ? uri : decodeURIComponent(uri);
  } catch {
    return uri;
  }
}
