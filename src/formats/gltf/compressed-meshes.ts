// Loaded only for a file that has Draco meshes.
import type { GLTF, TypedArray } from '@gltf-transform/core';
import { KHRDracoMeshCompression } from '@gltf-transform/extensions';
import { readLists } from './library.ts';
import { dracoAccessors, dracoOf, meshoptOf } from './ranges.ts';

/** The numbers of the accessors that compressed primitives fill, by the accessors' indices. */
export async function unpackDraco(json: GLTF.IGLTF, buffers: readonly Uint8Array[]): Promise<Map<number, TypedArray>> {
  const { loadDraco } = await import('#codecs/draco');
  const primitives = (json.meshes ?? []).flatMap((mesh) => mesh.primitives).filter(dracoOf);
  const lists = {
    buffers: buffers.map(({ length }, i) => ({ uri: `${i}`, byteLength: length })),
    // Meshopt's views lie in a buffer that is never loaded.
    bufferViews: json.bufferViews?.map((view) => (meshoptOf(view) ? { buffer: view.buffer, byteLength: 0 } : view)),
    // With no elements, the other accessors cost no memory.
    accessors: json.accessors?.map(({ componentType, type }) => ({ componentType, type, count: 0 })),
    meshes: [
      { primitives: primitives.map(({ attributes, indices, extensions }) => ({ attributes, indices, extensions })) },
    ],
  };
  const document = await readLists(lists, buffers, [KHRDracoMeshCompression], { 'draco3d.decoder': await loadDraco() });
  const accessors = document.getRoot().listAccessors();
  return new Map([...dracoAccessors(json)].map((index) => [index, accessors[index].getArray() as TypedArray]));
}
