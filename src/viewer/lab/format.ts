import {
  Camera,
  type Color,
  type ColorSpace,
  colorToRgb,
  Light,
  linearToSrgb,
  type Node,
} from '../../browser/index.ts';
import { clamp } from '../numbers.ts';

const NAMES: Record<string, string> = {
  true: 'On',
  false: 'Off',
  cpu: 'CPU',
  gpu: 'GPU',
  ggx: 'GGX',
  agx: 'AgX',
  aces: 'ACES',
  srgb: 'sRGB',
  'blinn-phong': 'Blinn-Phong',
  pixel: 'Per pixel',
  vertex: 'Per vertex',
  'base-color': 'Base colour',
  normal: 'World normal',
  position: 'World position',
  id: 'Object ids',
  'light-count': 'Lights per pixel',
};

/** How the page spells the value of a setting. */
export function nameOf(value: unknown): string {
  const text = String(value);
  return Object.hasOwn(NAMES, text) ? NAMES[text] : text.replaceAll('-', ' ').replace(/^./, (c) => c.toUpperCase());
}

/** A node's own name, or else what it is. The nameless mesh of a model goes by the model's name. */
export function titleOf(node: Node): string {
  if (node.name) return node.name;
  if (node instanceof Light) return `${nameOf(node.type)} light`;
  return node instanceof Camera ? 'Camera' : node.mesh ? node.mesh.name || node.parent?.name || 'Mesh' : 'Group';
}

/** A number to three significant digits, or whole where it has more digits than that. */
export function short(value: number): string {
  return String(Math.abs(value) >= 1000 ? Math.round(value) : Number(value.toPrecision(3)));
}

export function counted(count: number, noun: string): string {
  return `${count.toLocaleString('en')} ${noun}${count === 1 ? '' : 's'}`;
}

/** The nearest `#rrggbb` to a colour, as a scene in that colour space reads it. */
export function toHex(color: Color, space: ColorSpace = 'srgb'): string {
  const encode = space === 'srgb' ? linearToSrgb : Number;
  const level = (value: number): number => Math.round(255 * encode(clamp(value, 0, 1)));
  return `#${colorToRgb(color, space)
    .map((channel) => level(channel).toString(16).padStart(2, '0'))
    .join('')}`;
}
