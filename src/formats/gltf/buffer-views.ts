import type { LoadBudget } from '../../scene/budget.ts';
import { within } from './faults.ts';
import { meshoptOf } from './ranges.ts';
import type { GltfJson } from './schema.ts';

/** Gives a buffer view's bytes. */
export type BufferViews = (index: number) => Uint8Array;

/** A view that meshopt has compressed is unpacked when it is first asked for. */
export async function openBufferViews(
  { bufferViews = [] }: GltfJson,
  buffers: readonly Uint8Array[],
  budget: LoadBudget,
): Promise<BufferViews> {
  const meshopt = bufferViews.some(meshoptOf) ? await (await import('#codecs/meshopt')).loadMeshopt() : undefined;
  const opened = new Array<Uint8Array | undefined>(bufferViews.length);
  const open = (index: number): Uint8Array => {
    const packed = meshoptOf(bufferViews[index]);
    const { buffer, byteOffset = 0, byteLength } = packed ?? bufferViews[index];
    const stored = buffers[buffer].subarray(byteOffset, byteOffset + byteLength);
    if (!packed) return stored;
    const { count, byteStride, mode, filter } = packed;
    budget.spend(count * byteStride, `unpacking bufferViews[${index}]`);
    const bytes = new Uint8Array(count * byteStride);
    within(
      () => `bufferViews[${index}]`,
      () => meshopt?.decodeGltfBuffer(bytes, count, byteStride, stored, mode, filter),
    );
    return bytes;
  };
  return (index) => (opened[index] ??= open(index));
}
