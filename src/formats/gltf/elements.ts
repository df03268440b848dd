// The types that an accessor's numbers and elements may have.

export type NumberArray = Int8Array | Uint8Array | Int16Array | Uint16Array | Uint32Array | Float32Array;

export interface NumberArrayType {
  readonly BYTES_PER_ELEMENT: number;
  new (length: number): NumberArray;
  new (buffer: ArrayBuffer, byteOffset?: number, length?: number): NumberArray;
}

interface Component {
  readonly ArrayType: NumberArrayType;
  /** The stored number that stands for 1 where an accessor is normalised. */
  readonly one: number;
}

/** By OpenGL's number for each. */
export const COMPONENTS: Readonly<Record<number, Component>> = {
  5120: { ArrayType: Int8Array, one: 2 ** 7 - 1 },
  5121: { ArrayType: Uint8Array, one: 2 ** 8 - 1 },
  5122: { ArrayType: Int16Array, one: 2 ** 15 - 1 },
  5123: { ArrayType: Uint16Array, one: 2 ** 16 - 1 },
  5125: { ArrayType: Uint32Array, one: 2 ** 32 - 1 },
  5126: { ArrayType: Float32Array, one: 1 },
};
export const COMPONENT_TYPES: readonly number[] = Object.keys(COMPONENTS).map(Number);

/** The numbers in one element. */
export const ELEMENT_SIZES = { SCALAR: 1, VEC2: 2, VEC3: 3, VEC4: 4, MAT2: 4, MAT3: 9, MAT4: 16 } as const;
export type ElementType = keyof typeof ELEMENT_SIZES;
export const ELEMENT_TYPES = Object.keys(ELEMENT_SIZES) as ElementType[];

/** The elements that an accessor, or a part of a sparse one, takes from a buffer view. */
export interface Elements {
  readonly bufferView?: number;
  readonly byteOffset?: number;
  readonly componentType: number;
  readonly type: ElementType;
  readonly count: number;
}

export function bytesPerElement({ componentType, type }: Elements): number {
  return COMPONENTS[componentType].ArrayType.BYTES_PER_ELEMENT * ELEMENT_SIZES[type];
}
