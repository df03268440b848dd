import { type Check, type Vector3, vector3 } from './checks.ts';
import { invalid } from './errors.ts';

/** `[r, g, b]` in linear light, or `'#rrggbb'` (also `'#rgb'`) in sRGB. */
export type Color = Vector3 | string;

/** `'srgb'` lights in linear space and encodes the picture; `'none'` converts nothing, as classic OpenGL did. */
export type ColorSpace = 'srgb' | 'none';

const HEX_COLOR = /^#([\da-f]{3}){1,2}$/i;

export const color: Check<Color> = (value, name) => {
  if (typeof value !== 'string') return vector3(value, name);
  return HEX_COLOR.test(value) ? value : invalid(name, '[r, g, b] or "#rrggbb"', value);
};

/** The piecewise sRGB curve (IEC 61966-2-1), from an encoded value to linear light. */
export function srgbToLinear(encoded: number): number {
  return encoded <= 0.04045 ? encoded / 12.92 : ((encoded + 0.055) / 1.055) ** 2.4;
}

export function linearToSrgb(linear: number): number {
  return linear <= 0.0031308 ? linear * 12.92 : 1.055 * linear ** (1 / 2.4) - 0.055;
}

/** The three numbers that the lighting equation uses for a colour. */
export function colorToRgb(value: Color, space: ColorSpace = 'srgb'): Vector3 {
  if (typeof value !== 'string') return value;
  const bits = Number.parseInt(value.length === 4 ? value.slice(1).replace(/./g, '$&$&') : value.slice(1), 16);
  const channel = (shift: number): number => {
    const encoded = ((bits >> shift) & 255) / 255;
    return space === 'srgb' ? srgbToLinear(encoded) : encoded;
  };
  return [channel(16), channel(8), channel(0)];
}
