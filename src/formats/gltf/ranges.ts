// Holds every declared size against the bytes that are really there, before anything is allocated.
import { Accessor, ComponentTypeToTypedArray, type GLTF } from '@gltf-transform/core';
import { checkLimit } from '../../scene/limits.ts';
import { refuse, within } from './faults.ts';

/** How many times its own size a file may unpack to. Meshopt's densest coding gives 1024. */
const MAX_EXPANSION = 2048;
/** What even the smallest file may unpack to, as sparse accessors and zeros. */
const FREE_BYTES = 2 ** 24;

const MESHOPT_MODES = ['ATTRIBUTES', 'TRIANGLES', 'INDICES'];

interface Span {
  readonly buffer: number;
  readonly byteOffset?: number;
  readonly byteLength: number;
}

interface MeshoptView extends Span {
  readonly count: number;
  readonly byteStride: number;
  readonly mode: string;
  readonly filter?: string;
}

/** The elements that an accessor, or a part of a sparse one, takes from a buffer view. */
export type Elements = Pick<GLTF.IAccessor, 'bufferView' | 'byteOffset' | 'componentType' | 'type' | 'count'>;

export function meshoptOf({ extensions }: GLTF.IBufferView): MeshoptView | undefined {
  return (extensions?.EXT_meshopt_compression ?? extensions?.KHR_meshopt_compression) as MeshoptView | undefined;
}

export function dracoOf({ extensions }: GLTF.IMeshPrimitive): Partial<GLTF.IMeshPrimitive> | undefined {
  return extensions?.KHR_draco_mesh_compression as Partial<GLTF.IMeshPrimitive> | undefined;
}

export function sparseParts(
  { componentType, type }: GLTF.IAccessor,
  { count, indices, values }: GLTF.IAccessorSparse,
): Record<'indices' | 'values', Elements> {
  return { indices: { ...indices, type: 'SCALAR', count }, values: { ...values, componentType, type, count } };
}

export function checkRanges(json: GLTF.IGLTF, buffers: readonly Uint8Array[], fileBytes: number): void {
  const views = json.bufferViews ?? [];
  const budget =
    [...new Set(buffers)].reduce((sum, { length }) => sum + length, fileBytes) * MAX_EXPANSION + FREE_BYTES;
  const spend = (place: string, spent: number, bytes: number): number => {
    if (spent + bytes > budget) refuse(place, `declares ${bytes} bytes, which is more than the file can hold`);
    checkLimit('inputBytes', bytes, `the size in bytes of ${place}`);
    return spent + bytes;
  };

  let unpacked = 0;
  const lengths = views.map((view, i) => {
    const place = `bufferViews[${i}]`;
    const packed = meshoptOf(view);
    checkSpan(place, packed ?? view, buffers);
    if (!packed) return view.byteLength;
    if (!MESHOPT_MODES.includes(packed.mode)) refuse(`${place}: mode`, `cannot be ${JSON.stringify(packed.mode)}`);
    const length = whole(`${place}: count`, packed.count) * whole(`${place}: byteStride`, packed.byteStride);
    unpacked = spend(place, unpacked, length);
    return length;
  });

  const checkElements = (place: string, elements: Elements): void => {
    const { bufferView, byteOffset = 0, count } = elements;
    if (bufferView === undefined) return;
    const size = bytesPerElement(place, elements);
    const stride = whole(`bufferViews[${bufferView}].byteStride`, views[bufferView].byteStride || size);
    const end = whole(`${place}.byteOffset`, byteOffset) + (whole(`${place}.count`, count) - 1) * stride + size;
    if (end <= lengths[bufferView]) return;
    refuse(
      place,
      `needs ${end} bytes for ${count} elements, and bufferViews[${bufferView}] has ${lengths[bufferView]}`,
    );
  };

  const fromDraco = dracoAccessors(json);
  let read = 0;
  json.accessors?.forEach((accessor, i) => {
    const place = `accessors[${i}]`;
    const bytes = whole(`${place}.count`, accessor.count) * bytesPerElement(place, accessor);
    checkElements(place, accessor);
    if (!fromDraco.has(i)) read = spend(place, read, bytes);
    if (!accessor.sparse) return;
    for (const [part, elements] of Object.entries(sparseParts(accessor, accessor.sparse))) {
      checkElements(`${place}.sparse.${part}`, elements);
    }
  });
}

function checkSpan(place: string, { buffer, byteOffset = 0, byteLength }: Span, buffers: readonly Uint8Array[]): void {
  const end = whole(`${place}.byteOffset`, byteOffset) + whole(`${place}.byteLength`, byteLength);
  const { length } = buffers[buffer];
  if (end > length) refuse(place, `ends at byte ${end}, and buffers[${buffer}] is cut short at ${length}`);
}

function bytesPerElement(place: string, { componentType, type }: Elements): number {
  const componentBytes = ComponentTypeToTypedArray[componentType]?.BYTES_PER_ELEMENT;
  if (!componentBytes) refuse(`${place}.componentType`, `is ${componentType}, which is not a known type`);
  return (
    componentBytes *
    within(
      () => `${place}.type`,
      () => Accessor.getElementSize(type),
    )
  );
}

function whole(place: string, value: number): number {
  if (Number.isSafeInteger(value) && value >= 0) return value;
  return refuse(place, `must be a whole number, not ${JSON.stringify(value)}`);
}

/** The accessors that Draco fills. It takes their counts from its own data, and the declared ones go unused. */
export function dracoAccessors(json: GLTF.IGLTF): Set<number> {
  const primitives = (json.meshes ?? []).flatMap((mesh) => mesh.primitives).filter(dracoOf);
  const filled = primitives.flatMap((primitive) => {
    const semantics = Object.keys(dracoOf(primitive)?.attributes ?? {});
    return [primitive.indices, ...semantics.map((name) => primitive.attributes[name])];
  });
  return new Set(filled.filter((index) => index !== undefined));
}
