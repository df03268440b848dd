// The values that a PLY element has for each of its rows, under the names that programs give them.
import { decodeColors, fullScaleOf } from '../geometry/colors.ts';
import { copyColumns } from '../geometry/list.ts';
import { FLOAT32, FLOAT64, SCALAR, UINT8 } from '../kernels/layouts.ts';
import type { Element } from './header.ts';
import type { RowBatch, Sink } from './rows.ts';

export const POSITION_NAMES = ['x y z'];
export const NORMAL_NAMES = ['nx ny nz', 'normal_x normal_y normal_z'];
export const UV_NAMES = ['s t', 'u v', 'texture_u texture_v', 'texture_s texture_t'];
const COLOR_NAMES = ['red green blue', 'r g b', 'diffuse_red diffuse_green diffuse_blue'];
const ALPHA_NAMES = ['alpha', 'a', 'diffuse_alpha'];
/** Gaussian splats keep a colour as the first term of its spherical harmonics. */
const HARMONIC_NAMES = ['f_dc_0 f_dc_1 f_dc_2'];
const FIRST_HARMONIC = 1 / Math.sqrt(4 * Math.PI);

/** The places among the properties of the first set of names that the element has in full. */
export function findColumns(element: Element, choices: string[], areLists = false): number[] | undefined {
  const placeOf = (wanted: string): number =>
    element.properties.findIndex(({ name, countType }) => name === wanted && (countType !== SCALAR) === areLists);
  return choices.map((names) => names.split(' ').map(placeOf)).find((places) => !places.includes(-1));
}

/** Copies some of each row's values into an array. */
export class Columns<T extends Float32Array | Float64Array> implements Sink {
  readonly values: T;
  readonly #places: number[];
  readonly #size: number;

  /** `size` numbers are set aside for each row. */
  constructor(type: new (length: number) => T, element: Element, places: number[], size = places.length) {
    this.values = new type(element.count * size);
    this.#places = places;
    this.#size = size;
  }

  take(batch: RowBatch): void {
    const at = batch.index * this.#size;
    const columns = this.#places.map((place) => batch.offsets[place]);
    const areAdjacent = columns.every((column, i) => column === columns[0] + i);
    if (areAdjacent) copyColumns(batch, columns[0], columns.length, this.values, at, this.#size);
    else for (const [i, column] of columns.entries()) copyColumns(batch, column, 1, this.values, at + i, this.#size);
  }
}

export function floatColumns(element: Element, choices: string[]): Columns<Float32Array> | undefined {
  const places = findColumns(element, choices);
  return places && new Columns(Float32Array, element, places);
}

export class ColorColumns extends Columns<Float32Array> {
  readonly #isHarmonic: boolean;
  readonly #type: number;

  static of(element: Element): ColorColumns | undefined {
    const plain = findColumns(element, COLOR_NAMES);
    if (plain) return new ColorColumns(element, [...plain, ...(findColumns(element, ALPHA_NAMES) ?? [])], false);
    const harmonic = findColumns(element, HARMONIC_NAMES);
    return harmonic && new ColorColumns(element, harmonic, true);
  }

  constructor(element: Element, places: number[], isHarmonic: boolean) {
    super(Float32Array, element, places, 4);
    this.#isHarmonic = isHarmonic;
    this.#type = element.properties[places[0]].type;
  }

  /** Linear colours from 0 to 1. Call it once, after the last row. */
  decode(): Float32Array {
    const colors = this.values;
    if (this.#isHarmonic)
      for (let i = 0; i < colors.length; i++) if (i % 4 < 3) colors[i] = 0.5 + FIRST_HARMONIC * colors[i];
    const isFloat = this.#type === FLOAT32 || this.#type === FLOAT64;
    const full = this.#isHarmonic ? 1 : this.#type === UINT8 ? 255 : fullScaleOf(colors, isFloat ? 1 : 255);
    return decodeColors(colors, full);
  }
}
