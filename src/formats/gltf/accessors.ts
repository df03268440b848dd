import {
  Accessor,
  ComponentTypeToTypedArray,
  Extension,
  type GLTF,
  MathUtils,
  type ReaderContext,
  type TypedArray,
} from '@gltf-transform/core';
import { refuse } from './faults.ts';
import { type Elements, sparseParts } from './ranges.ts';

export const IN_PLACE = 'CATCHLIGHT_in_place';

/** An accessor as glTF-Transform should see it: without storage, which `InPlaceAccessors` then supplies. */
export function withoutStorage(accessor: GLTF.IAccessor): GLTF.IAccessor {
  const { componentType, type, count, normalized } = accessor;
  return { componentType, type, count, normalized, extensions: { [IN_PLACE]: accessor } };
}

/** Makes accessors views of the file's own bytes. glTF-Transform would copy them, and double a large model's memory. */
export class InPlaceAccessors extends Extension {
  static override readonly EXTENSION_NAME = IN_PLACE;
  override readonly extensionName = IN_PLACE;

  read(context: ReaderContext): this {
    context.jsonDoc.json.accessors?.forEach(({ extensions }, i) => {
      const stored = extensions?.[IN_PLACE] as GLTF.IAccessor;
      const accessor = context.accessors[i];
      const array = accessor.getArray() ?? readElements(stored, context);
      accessor.setArray(stored.sparse ? withSparse(array, sparseParts(stored, stored.sparse), context, i) : array);
    });
    return this;
  }

  write(): this {
    return this;
  }
}

function readElements(elements: Elements, { bufferViews, jsonDoc }: ReaderContext): TypedArray {
  const { bufferView, byteOffset = 0, count } = elements;
  const ArrayType = ComponentTypeToTypedArray[elements.componentType];
  const size = Accessor.getElementSize(elements.type);
  if (bufferView === undefined || count === 0) return new ArrayType(count * size);

  const width = ArrayType.BYTES_PER_ELEMENT;
  const stride = (jsonDoc.json.bufferViews?.[bufferView].byteStride || size * width) / width;
  if (!Number.isInteger(stride)) refuse(`bufferViews[${bufferView}].byteStride`, `must be a multiple of ${width}`);
  const length = (count - 1) * stride + size;
  const stored = bufferViews[bufferView].subarray(byteOffset, byteOffset + length * width);
  const aligned = stored.byteOffset % width === 0 ? stored : new Uint8Array(stored);
  const source = new ArrayType(aligned.buffer, aligned.byteOffset, length);
  return stride === size ? source : unstride(source, stride, size, new ArrayType(count * size));
}

function unstride(source: TypedArray, stride: number, size: number, packed: TypedArray): TypedArray {
  for (let from = 0, to = 0; to < packed.length; from += stride, to += size) {
    for (let i = 0; i < size; i++) packed[to + i] = source[from + i];
  }
  return packed;
}

function withSparse(
  base: TypedArray,
  parts: Record<'indices' | 'values', Elements>,
  context: ReaderContext,
  accessor: number,
): TypedArray {
  const indices = readElements(parts.indices, context);
  const values = readElements(parts.values, context);
  const size = Accessor.getElementSize(parts.values.type);
  const count = base.length / size;
  const array = base.slice();
  for (let at = 0; at < indices.length; at++) {
    if (!(indices[at] >= 0 && indices[at] < count)) {
      refuse(`accessors[${accessor}].sparse.indices`, `holds ${indices[at]}, which is out of range: count is ${count}`);
    }
    for (let i = 0; i < size; i++) array[indices[at] * size + i] = values[at * size + i];
  }
  return array;
}

/** An accessor's numbers as they are stored. */
export function arrayOf(accessor: Accessor): TypedArray {
  return accessor.getArray() as TypedArray;
}

const converted = new WeakMap<Accessor, Float32Array>();

/** An accessor's values, with quantisation undone. Others may share the array, so it must not be written to. */
export function floatsOf(accessor: Accessor): Float32Array {
  const array = arrayOf(accessor);
  if (array instanceof Float32Array) return array;
  const floats = converted.get(accessor) ?? new Float32Array(array);
  if (accessor.getNormalized() && !converted.has(accessor)) {
    const step = MathUtils.decodeNormalizedInt(1, accessor.getComponentType());
    for (let i = 0; i < floats.length; i++) floats[i] = Math.max(floats[i] * step, -1);
  }
  converted.set(accessor, floats);
  return floats;
}

/** Refuses an accessor that has the wrong shape for its use. */
export function checkShape(name: string, accessor: Accessor, sizes: readonly number[], count?: number): Accessor {
  if (!sizes.includes(accessor.getElementSize())) refuse(name, `cannot be of type ${accessor.getType()}`);
  if (count !== undefined && accessor.getCount() !== count) {
    refuse(name, `has ${accessor.getCount()} elements, and needs ${count}`);
  }
  return accessor;
}
