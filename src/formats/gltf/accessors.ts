import {
  ComponentTypeToTypedArray,
  type GLTF,
  Accessor as LibraryAccessor,
  MathUtils,
  type TypedArray,
} from '@gltf-transform/core';
import { refuse } from './faults.ts';
import { type Elements, sparseParts } from './ranges.ts';

/** A list of scalars, vectors or matrices. Others may share its arrays, so they must not be written to. */
export class Accessor {
  /** The numbers as they are stored. */
  readonly array: TypedArray;
  /** The numbers in each element. */
  readonly size: number;
  readonly count: number;
  readonly #source: GLTF.IAccessor;
  #floats: Float32Array | undefined;

  constructor(source: GLTF.IAccessor, array: TypedArray) {
    this.array = array;
    this.size = LibraryAccessor.getElementSize(source.type);
    this.count = array.length / this.size;
    this.#source = source;
  }

  /** The values, with quantisation undone. */
  get floats(): Float32Array {
    this.#floats ??= this.array instanceof Float32Array ? this.array : toFloats(this.array, this.#source);
    return this.#floats;
  }

  /** Refuses an accessor that has the wrong shape for its use. */
  checkShape(name: string, sizes: readonly number[], count = this.count): this {
    if (!sizes.includes(this.size)) refuse(name, `cannot be of type ${this.#source.type}`);
    if (this.count !== count) refuse(name, `has ${this.count} elements, and needs ${count}`);
    return this;
  }
}

function toFloats(array: TypedArray, { normalized, componentType }: GLTF.IAccessor): Float32Array {
  const floats = new Float32Array(array);
  if (!normalized) return floats;
  const step = MathUtils.decodeNormalizedInt(1, componentType);
  for (let i = 0; i < floats.length; i++) floats[i] = Math.max(floats[i] * step, -1);
  return floats;
}

/** A file's accessors. Each is read when it is first needed, as a view of the file's own bytes where it can be. */
export class Accessors {
  readonly #json: GLTF.IGLTF;
  readonly #views: readonly Uint8Array[];
  readonly #unpacked: ReadonlyMap<number, TypedArray>;
  readonly #read: (Accessor | undefined)[];

  /** `unpacked` holds the numbers of those that a decoder has filled. */
  constructor(json: GLTF.IGLTF, views: readonly Uint8Array[], unpacked: ReadonlyMap<number, TypedArray> = new Map()) {
    this.#json = json;
    this.#views = views;
    this.#unpacked = unpacked;
    this.#read = new Array(json.accessors?.length ?? 0);
  }

  at(index: number): Accessor {
    this.#read[index] ??= this.#readAccessor(index);
    return this.#read[index];
  }

  #readAccessor(index: number): Accessor {
    const source = this.#json.accessors?.[index] as GLTF.IAccessor;
    const array = this.#unpacked.get(index) ?? this.#readElements(source);
    if (!source.sparse) return new Accessor(source, array);
    const { indices, values } = sparseParts(source, source.sparse);
    const changes = new Accessor(source, this.#readElements(values));
    return new Accessor(source, withChanges(array, this.#readElements(indices), changes, index));
  }

  #readElements({ bufferView, byteOffset = 0, count, componentType, type }: Elements): TypedArray {
    const ArrayType = ComponentTypeToTypedArray[componentType];
    const size = LibraryAccessor.getElementSize(type);
    if (bufferView === undefined || count === 0) return new ArrayType(count * size);

    const width = ArrayType.BYTES_PER_ELEMENT;
    const stride = (this.#json.bufferViews?.[bufferView].byteStride || size * width) / width;
    if (!Number.isInteger(stride)) refuse(`bufferViews[${bufferView}].byteStride`, `must be a multiple of ${width}`);
    const length = (count - 1) * stride + size;
    const view = this.#views[bufferView];
    const start = view.byteOffset + byteOffset;
    const buffer = view.buffer as ArrayBuffer;
    const isAligned = start % width === 0;
    const source = isAligned
      ? new ArrayType(buffer, start, length)
      : new ArrayType(buffer.slice(start, start + length * width));
    return stride === size ? source : unstride(source, stride, size, new ArrayType(count * size));
  }
}

function unstride(source: TypedArray, stride: number, size: number, packed: TypedArray): TypedArray {
  for (let from = 0, to = 0; to < packed.length; from += stride, to += size) {
    for (let i = 0; i < size; i++) packed[to + i] = source[from + i];
  }
  return packed;
}

/** A copy of `base` in which the elements at `indices` are replaced. */
function withChanges(base: TypedArray, indices: TypedArray, changes: Accessor, accessor: number): TypedArray {
  const { array: values, size } = changes;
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
