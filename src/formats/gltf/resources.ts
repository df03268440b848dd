import { BufferUtils, type GLTF } from '@gltf-transform/core';
import type { SourceFile } from '../context.ts';
import type { Container } from './container.ts';
import { faultAt, refuse } from './faults.ts';
import { meshoptOf } from './ranges.ts';

const DATA_URI = /^data:/i;

/** Meshes are views of these bytes, so they must not be an array that the caller still holds. */
export async function ownBytes(file: SourceFile): Promise<Uint8Array> {
  const bytes = new Uint8Array(file.size);
  await file.read(bytes, 0);
  return bytes;
}

/** The bytes of each buffer. One that only stands in for compressed data is left empty. */
export function loadBuffers({ json, binary }: Container, file: SourceFile): Promise<Uint8Array[]> {
  const needed = new Set(json.bufferViews?.map((view) => (meshoptOf(view) ?? view).buffer));
  const opened = new Map<string, Promise<Uint8Array>>();
  const readOnce = (source: SourceFile): Promise<Uint8Array> => {
    const bytes = opened.get(source.key) ?? ownBytes(source);
    opened.set(source.key, bytes);
    return bytes;
  };
  const load = async ({ uri }: GLTF.IBuffer, index: number): Promise<Uint8Array> => {
    if (!needed.has(index)) return new Uint8Array();
    if (uri === undefined) return binary ?? refuse(`buffers[${index}]`, 'has no uri, and there is no binary chunk');
    return readUri(uri, file, readOnce).catch((error) => Promise.reject(faultAt(`buffers[${index}]`, error)));
  };
  return Promise.all((json.buffers ?? []).map(load));
}

/** The bytes of each buffer view, unpacked where meshopt has compressed them. */
export async function loadViews(
  { bufferViews = [] }: GLTF.IGLTF,
  buffers: readonly Uint8Array[],
): Promise<Uint8Array[]> {
  const meshopt = bufferViews.some(meshoptOf) ? await (await import('#codecs/meshopt')).loadMeshopt() : undefined;
  return bufferViews.map((view) => {
    const packed = meshoptOf(view);
    const { buffer, byteOffset = 0, byteLength } = packed ?? view;
    const stored = buffers[buffer].subarray(byteOffset, byteOffset + byteLength);
    if (!packed) return stored;
    const { count, byteStride, mode, filter } = packed;
    const bytes = new Uint8Array(count * byteStride);
    meshopt?.decodeGltfBuffer(bytes, count, byteStride, stored, mode, filter);
    return bytes;
  });
}

/** Opens an image only when it is asked for. */
export async function loadImage(
  { uri, bufferView }: GLTF.IImage,
  views: readonly Uint8Array[],
  file: SourceFile,
): Promise<Uint8Array> {
  if (bufferView !== undefined) return views[bufferView];
  return readUri(uri ?? refuse('it', 'has no data in a format that is supported'), file);
}

/** The file that an image names, if it is not embedded. */
export function fileNameOf({ uri }: GLTF.IImage): string | undefined {
  return typeof uri === 'string' && !DATA_URI.test(uri) ? unescaped(uri) : undefined;
}

async function readUri(uri: string, file: SourceFile, read = ownBytes): Promise<Uint8Array> {
  if (DATA_URI.test(uri)) return BufferUtils.createBufferFromDataURI(uri);
  return read(await file.sibling(unescaped(uri)));
}

/** Exporters also write names as they are, with a bare percent sign. A whole URL stays a URL. */
function unescaped(uri: string): string {
  try {
    return /^https?:/i.test(uri) ? uri : decodeURIComponent(uri);
  } catch {
    return uri;
  }
}
