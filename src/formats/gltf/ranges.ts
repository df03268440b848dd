// Holds every declared range against the bytes that are really there, before anything is read.
import { bytesPerElement, type Elements } from './elements.ts';
import { refuse } from './faults.ts';
import type { AccessorJson, BufferViewJson, GltfJson, MeshoptViewJson, SparseJson } from './schema.ts';

const WIDEST_MESHOPT_VERTEX = 256;

export function meshoptOf({ extensions }: BufferViewJson): MeshoptViewJson | undefined {
  return extensions?.EXT_meshopt_compression ?? extensions?.KHR_meshopt_compression;
}

export function sparseParts(
  { componentType, type }: AccessorJson,
  { count, indices, values }: SparseJson,
): Record<'indices' | 'values', Elements> {
  return { indices: { ...indices, type: 'SCALAR', count }, values: { ...values, componentType, type, count } };
}

export function checkRanges({ bufferViews = [], accessors = [] }: GltfJson, buffers: readonly Uint8Array[]): void {
  const lengths = bufferViews.map((view, i) => checkView(view, i, buffers));
  const checkElements = (elements: Elements, accessor: number, part = ''): void => {
    const { bufferView, byteOffset = 0, count } = elements;
    if (bufferView === undefined) return;
    const size = bytesPerElement(elements);
    const end = byteOffset + (count - 1) * (bufferViews[bufferView].byteStride || size) + size;
    if (end <= lengths[bufferView]) return;
    refuse(
      `accessors[${accessor}]${part}`,
      `needs ${end} bytes for ${count} elements, and bufferViews[${bufferView}] has ${lengths[bufferView]}`,
    );
  };
  accessors.forEach((accessor, i) => {
    checkElements(accessor, i);
    if (!accessor.sparse) return;
    const { indices, values } = sparseParts(accessor, accessor.sparse);
    checkElements(indices, i, '.sparse.indices');
    checkElements(values, i, '.sparse.values');
  });
}

/** Gives the view's length once it is unpacked. */
function checkView(view: BufferViewJson, index: number, buffers: readonly Uint8Array[]): number {
  const packed = meshoptOf(view);
  const { buffer, byteOffset = 0, byteLength } = packed ?? view;
  const end = byteOffset + byteLength;
  const { length } = buffers[buffer];
  if (end > length) {
    refuse(`bufferViews[${index}]`, `ends at byte ${end}, and buffers[${buffer}] is cut short at ${length}`);
  }
  if (!packed) return byteLength;
  const { mode, count, byteStride } = packed;
  if (!isMeshoptLayout(packed)) refuse(`bufferViews[${index}]`, `cannot hold ${count} ${mode} of ${byteStride} bytes`);
  return count * byteStride;
}

/** The decoder takes these for granted. */
function isMeshoptLayout({ mode, count, byteStride }: MeshoptViewJson): boolean {
  if (mode === 'ATTRIBUTES') return byteStride > 0 && byteStride % 4 === 0 && byteStride <= WIDEST_MESHOPT_VERTEX;
  return (byteStride === 2 || byteStride === 4) && (mode === 'INDICES' || count % 3 === 0);
}
