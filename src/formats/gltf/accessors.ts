import type { LoadBudget } from '../../scene/budget.ts';
import type { BufferViews } from './buffer-views.ts';
import { bytesPerElement, COMPONENTS, ELEMENT_SIZES, type Elements, type NumberArray } from './elements.ts';
import { refuse } from './faults.ts';
import { sparseParts } from './ranges.ts';
import type { AccessorJson, GltfJson } from './schema.ts';

export const FLOAT_BYTES = 4;

type Format = Pick<AccessorJson, 'type' | 'componentType' | 'normalized'>;

/** A list of scalars, vectors or matrices. Others may share its arrays, so they must not be written to. */
export class Accessor {
  /** The numbers as they are stored. */
  readonly array: NumberArray;
  /** The numbers in each element. */
  readonly size: number;
  readonly count: number;
  readonly #format: Format;
  readonly #budget: LoadBudget;
  #floats: Float32Array | undefined;

  constructor(format: Format, array: NumberArray, budget: LoadBudget) {
    this.array = array;
    this.size = ELEMENT_SIZES[format.type];
    this.count = array.length / this.size;
    this.#format = format;
    this.#budget = budget;
  }

  /** The values, with quantisation undone. */
  get floats(): Float32Array {
    this.#floats ??= this.array instanceof Float32Array ? this.array : this.#toFloats();
    return this.#floats;
  }

  /** Refuses an accessor that has the wrong shape for its use. */
  checkShape(name: string, sizes: readonly number[], count = this.count): this {
    if (!sizes.includes(this.size)) refuse(name, `cannot be of type ${this.#format.type}`);
    if (this.count !== count) refuse(name, `has ${this.count} elements, and needs ${count}`);
    return this;
  }

  #toFloats(): Float32Array {
    this.#budget.spend(this.array.length * FLOAT_BYTES, 'its quantised data');
    const floats = new Float32Array(this.array);
    if (!this.#format.normalized) return floats;
    const step = 1 / COMPONENTS[this.#format.componentType].one;
    for (let i = 0; i < floats.length; i++) floats[i] = Math.max(floats[i] * step, -1);
    return floats;
  }
}

/** A file's accessors. Each is read when it is first needed, as a view of the file's own bytes where it can be. */
export class Accessors {
  readonly #json: GltfJson;
  readonly #views: BufferViews;
  readonly #budget: LoadBudget;
  readonly #read: (Accessor | undefined)[];

  constructor(json: GltfJson, views: BufferViews, budget: LoadBudget) {
    this.#json = json;
    this.#views = views;
    this.#budget = budget;
    this.#read = new Array(json.accessors?.length ?? 0);
  }

  at(index: number): Accessor {
    this.#read[index] ??= new Accessor(this.declared(index), this.#readNumbers(index), this.#budget);
    return this.#read[index];
  }

  /** What the JSON says of an accessor, which costs nothing to look at. */
  declared(index: number): AccessorJson {
    return this.#json.accessors?.[index] as AccessorJson;
  }

  #readNumbers(index: number): NumberArray {
    const source = this.declared(index);
    const array = this.#readElements(source, index);
    if (!source.sparse) return array;
    const { indices, values } = sparseParts(source, source.sparse);
    this.#budget.spend(array.byteLength + values.count * bytesPerElement(values), `accessors[${index}].sparse`);
    const changed = array.slice();
    const size = ELEMENT_SIZES[source.type];
    scatter(this.#readElements(values, index), size, this.#readElements(indices, index), changed, index);
    return changed;
  }

  #readElements(elements: Elements, index: number): NumberArray {
    const { bufferView, byteOffset = 0, count } = elements;
    if (bufferView === undefined || count === 0) return this.#allocate(elements, index);

    const { ArrayType } = COMPONENTS[elements.componentType];
    const size = ELEMENT_SIZES[elements.type];
    const width = ArrayType.BYTES_PER_ELEMENT;
    const stride = (this.#json.bufferViews?.[bufferView].byteStride || size * width) / width;
    if (!Number.isInteger(stride)) refuse(`bufferViews[${bufferView}].byteStride`, `must be a multiple of ${width}`);
    const length = (count - 1) * stride + size;
    const view = this.#views(bufferView);
    const start = view.byteOffset + byteOffset;
    const buffer = view.buffer as ArrayBuffer;
    const isAligned = start % width === 0;
    if (!isAligned) this.#budget.spend(length * width, `accessors[${index}]`);
    const source = isAligned
      ? new ArrayType(buffer, start, length)
      : new ArrayType(buffer.slice(start, start + length * width));
    return stride === size ? source : unstride(source, stride, size, this.#allocate(elements, index));
  }

  #allocate(elements: Elements, index: number): NumberArray {
    this.#budget.spend(elements.count * bytesPerElement(elements), `accessors[${index}]`);
    return new COMPONENTS[elements.componentType].ArrayType(elements.count * ELEMENT_SIZES[elements.type]);
  }
}

function unstride(source: NumberArray, stride: number, size: number, packed: NumberArray): NumberArray {
  for (let from = 0, to = 0; to < packed.length; from += stride, to += size) {
    for (let i = 0; i < size; i++) packed[to + i] = source[from + i];
  }
  return packed;
}

/** Writes elements of `size` numbers from `values` into `target`, at `indices`. */
function scatter(values: NumberArray, size: number, indices: NumberArray, target: NumberArray, accessor: number): void {
  const count = target.length / size;
  for (let at = 0; at < indices.length; at++) {
    if (!(indices[at] >= 0 && indices[at] < count)) {
      refuse(`accessors[${accessor}].sparse.indices`, `holds ${indices[at]}, which is out of range: count is ${count}`);
    }
    for (let i = 0; i < size; i++) target[indices[at] * size + i] = values[at * size + i];
  }
}
