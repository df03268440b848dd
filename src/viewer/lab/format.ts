import { Camera, type Color, colorToRgb, Light, linearToSrgb, type Node } from '../../browser/index.ts';
import { clamp } from '../numbers.ts';

const NAMES: Record<string, string> = {
  true: 'On',
  false: 'Off',
  cpu: 'CPU',
  gpu: 'GPU',
  ggx: 'GGX',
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

/** A node's own name, or else what it is. */
export function titleOf(node: Node): string {
  if (node.name) return node.name;
  if (node instanceof Light) return `${nameOf(node.type)} light`;
  return node instanceof Camera ? 'Camera' : node.mesh ? node.mesh.name || 'Mesh' : 'Group';
}

/** A number to three significant digits, or whole where it has more digits than that. */
export function short(value: number): string {
  return String(Math.abs(value) >= 1000 ? Math.round(value) : Number(value.toPrecision(3)));
}

export function counted(count: number, noun: string): string {
  return `${count.toLocaleString('en')} ${noun}${count === 1 ? '' : 's'}`;
}

/** The nearest `#rrggbb` to a colour. */
export function toHex(color: Color): string {
  const level = (linear: number): number => Math.round(255 * linearToSrgb(clamp(linear, 0, 1)));
  return `#${colorToRgb(color)
    .map((channel) => level(channel).toString(16).padStart(2, '0'))
    .join('')}`;
}
