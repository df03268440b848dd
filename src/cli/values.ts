// From the text of a flag to a value. Ranges are the library's to check.
import { InvalidArgumentError } from 'commander';
import { type Color, LIGHT_TYPES, type LightPlacement, type Vector2, type Vector3 } from '../node/index.ts';

/** As in CSS. */
const COLOR_NAMES = new Map([
  ['black', '#000000'],
  ['white', '#ffffff'],
  ['gray', '#808080'],
  ['grey', '#808080'],
  ['silver', '#c0c0c0'],
  ['red', '#ff0000'],
  ['orange', '#ffa500'],
  ['yellow', '#ffff00'],
  ['green', '#008000'],
  ['cyan', '#00ffff'],
  ['blue', '#0000ff'],
  ['purple', '#800080'],
  ['magenta', '#ff00ff'],
]);

function expected(what: string): never {
  throw new InvalidArgumentError(`Expected ${what}.`);
}

function isNumber(text: string): boolean {
  return text.trim() !== '' && Number.isFinite(Number(text));
}

export function number(text: string): number {
  return isNumber(text) ? Number(text) : expected('a number');
}

export function vector(text: string, what = 'three numbers, such as 0,1.5,-2'): Vector3 {
  const parts = text.split(',');
  if (parts.length !== 3 || !parts.every(isNumber)) expected(what);
  return [Number(parts[0]), Number(parts[1]), Number(parts[2])];
}

export function size(text: string): Vector2 {
  const [, width, height = width] = /^(\d+)(?:x(\d+))?$/i.exec(text) ?? expected('a size such as 1280x720, or 512');
  return [Number(width), Number(height)];
}

const BYTES_BY_UNIT: Record<string, number> = { k: 2 ** 10, m: 2 ** 20, g: 2 ** 30, t: 2 ** 40 };

/** The unit must be given, since a bare 500 could mean bytes as well as megabytes. */
export function bytes(text: string): number {
  const [, amount, unit] = /^(\d+(?:\.\d+)?)([kmgt])(?:i?b)?$/i.exec(text) ?? expected('a size such as 500M or 8G');
  return Number(amount) * BYTES_BY_UNIT[unit.toLowerCase()];
}

export function shard(text: string): [index: number, count: number] {
  const [, index, count] = /^(\d+)\/(\d+)$/.exec(text) ?? expected('a part and a count, such as 1/8');
  return [Number(index), Number(count)];
}

/** The `#` may be left out, because a shell takes it for a comment. */
export function color(text: string): Color {
  const [, hex] = /^#?((?:[\da-f]{3}){1,2})$/i.exec(text) ?? [];
  if (hex) return `#${hex}`;
  return COLOR_NAMES.get(text.toLowerCase()) ?? vector(text, 'a colour: #rrggbb, linear r,g,b, or a name like white');
}

/** Light may be any brightness, but 200,30,30 for a surface would quietly come out white. */
export function surfaceColor(text: string): Color {
  const value = color(text);
  const isPossible = typeof value === 'string' || Math.max(...value) <= 1;
  return isPossible ? value : expected('linear r,g,b from 0 to 1. Write a colour from 0 to 255 as #rrggbb');
}

export function background(text: string): Color {
  return text === 'transparent' ? text : surfaceColor(text);
}

/** Choices with commas between them, or `all`. The flag may be repeated. */
export function listOf<T extends string>(choices: readonly T[]): (text: string, earlier?: readonly T[]) => T[] {
  const choose = (word: string): T => choices.find((choice) => choice === word) ?? expected(choices.join(', '));
  return (text, earlier = []) => [
    ...new Set([...earlier, ...(text === 'all' ? choices : text.split(',').map(choose))]),
  ];
}

const LIGHT_VALUES = new Map<string, (text: string) => unknown>([
  ...['azimuth', 'elevation', 'intensity', 'lumens', 'range'].map((key) => [key, number] as const),
  ...['angle', 'innerAngle', 'exponent', 'angularRadius', 'radius', 'width', 'height'].map(
    (key) => [key, number] as const,
  ),
  ...['position', 'direction', 'attenuation'].map((key) => [key, vector] as const),
  ...['color', 'specular', 'ambient'].map((key) => [key, color] as const),
]);

/** `spot:azimuth=40:color=ffd0a0`. The flag may be repeated. */
export function light(text: string, earlier: readonly LightPlacement[] = []): LightPlacement[] {
  const [first, ...pairs] = text.trim().split(/[:\s]+/);
  const type = LIGHT_TYPES.find((name) => name === first) ?? expected(`a type first: ${LIGHT_TYPES.join(', ')}`);
  const entries = pairs.map((pair) => {
    const [key, value = ''] = pair.split('=');
    const parse = LIGHT_VALUES.get(key) ?? expected(`KEY=VALUE, where KEY is ${[...LIGHT_VALUES.keys()].join(', ')}`);
    return [key, parse(value)];
  });
  return [...earlier, { type, ...Object.fromEntries(entries) }];
}
