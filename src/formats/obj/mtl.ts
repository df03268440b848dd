// The text of a material library.
import type { Vector3 } from '../../scene/index.ts';
import { LONGEST_STATEMENT, nameIn, pathIn } from './names.ts';

/** One material's statements: the rest of each line, by its keyword in lower case. */
export type MtlStatements = Map<string, { readonly text: string; readonly line: number }>;

export interface MapStatement {
  readonly path: string;
  /** The values of each option, by its name without the dash. */
  readonly options: ReadonlyMap<string, readonly string[]>;
}

const NUMBER = /^[-+]?(\d+([.,]\d*)?|[.,]\d+)(e[-+]?\d+)?$/i;

/** The most numbers that each option of a map takes. */
const NUMBER_OPTIONS = new Map(Object.entries({ o: 3, s: 3, t: 3, mm: 2, bm: 1, boost: 1, texres: 1 }));
const WORD_OPTIONS = new Set(['blendu', 'blendv', 'cc', 'clamp', 'imfchan', 'type', 'colorspace']);

/** From CIE XYZ to linear sRGB (IEC 61966-2-1). */
const XYZ_TO_RGB = [
  [3.2406, -1.5372, -0.4986],
  [-0.9689, 1.8758, 0.0415],
  [0.0557, -0.204, 1.057],
];

/** The materials of a library. `mention` hears of each file that any statement may name, even one that is overruled. */
export function parseMtl(text: string, mention: (path: string) => void): [name: string, MtlStatements][] {
  const materials: [string, MtlStatements][] = [];
  let statements: MtlStatements = new Map();
  let continued = '';
  for (const [index, line] of text.split(/\r\n?|\n/).entries()) {
    const whole = (continued + line).trim().slice(0, LONGEST_STATEMENT);
    continued = whole.endsWith('\\') && !whole.startsWith('#') ? `${whole.slice(0, -1)} ` : '';
    if (continued) continue;
    const [word] = whole.split(/\s/, 1);
    const rest = whole.slice(word.length).trim();
    if (word.toLowerCase() === 'newmtl') {
      statements = new Map();
      materials.push([nameIn(rest), statements]);
    } else {
      statements.set(word.toLowerCase(), { text: rest, line: index + 1 });
      if (/^[a-z]/i.test(word) && rest && !parseNumbers(rest)) mention(parseMap(rest.replace(/^spectral\s/i, '')).path);
    }
  }
  return materials;
}

export function toNumber(word: string): number {
  return NUMBER.test(word) ? Number(word.replace(',', '.')) : Number.NaN;
}

/** The numbers of a statement, or `undefined` where it has none or something else. */
export function parseNumbers(text: string): number[] | undefined {
  const [values] = text.replace(/^-halo\s/i, '').split('#', 1);
  const numbers = values.trim().split(/\s+/).map(toNumber);
  return numbers.every(Number.isFinite) ? numbers : undefined;
}

/** A colour of one number is a grey. */
export function parseColor(text: string): Vector3 | undefined {
  const isXyz = /^xyz\s/i.test(text);
  const numbers = parseNumbers(isXyz ? text.slice('xyz'.length) : text);
  if (!numbers || numbers.length === 2) return undefined;
  const [a, b = a, c = a] = numbers;
  const [red, green, blue] = isXyz ? XYZ_TO_RGB.map(([x, y, z]) => x * a + y * b + z * c) : [a, b, c];
  return [Math.max(red, 0), Math.max(green, 0), Math.max(blue, 0)];
}

/** Options come before or after the name, and take as many numbers as they are given. */
export function parseMap(text: string): MapStatement {
  const words = [...pathIn(text).matchAll(/(\S+)\s*/g)];
  const options = new Map<string, string[]>();
  let path = '';
  for (let i = 0; i < words.length; i++) {
    const option = words[i][1].startsWith('-') ? words[i][1].slice(1).toLowerCase() : '';
    const most = WORD_OPTIONS.has(option) ? 1 : NUMBER_OPTIONS.get(option);
    if (most === undefined) {
      path += words[i][0];
      continue;
    }
    const values: string[] = [];
    const takes = (word: string): boolean => WORD_OPTIONS.has(option) || NUMBER.test(word);
    while (values.length < most && i + 1 < words.length && takes(words[i + 1][1])) values.push(words[++i][1]);
    options.set(option, values);
  }
  return { path: pathIn(path), options };
}
