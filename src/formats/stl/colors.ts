// Two conventions put a 15-bit colour in each triangle's spare bytes. Materialise Magics announces itself by "COLOR="
// and an RGBA colour in the title, has red in the low bits, and sets the top bit where that colour holds instead.
// VisCAM and SolidView have blue in the low bits, and set the top bit where there is a colour.
import { Material, type Vector3 } from '../../scene/index.ts';
import { decodeColors, paintedMaterial } from '../geometry/colors.ts';
import type { Geometry } from '../geometry/geometry.ts';

const MAGICS_MARK = 'COLOR=';
const TOP_BIT = 0x8000;
const CHANNEL_BITS = 5;
const CHANNEL_MAX = 31;
/** Codes that are no colour: uninitialised memory, or the flag bit alone. */
const FILLERS = [0, TOP_BIT, 0xcccc, 0xcdcd, 0xffff];
/** For a triangle without a colour among those that have one: the default material's grey, in sRGB. */
const GREY: Vector3 = [0.8, 0.8, 0.8];

function channels(code: number): [low: number, middle: number, high: number] {
  const channel = (place: number): number => ((code >> (place * CHANNEL_BITS)) & CHANNEL_MAX) / CHANNEL_MAX;
  return [channel(0), channel(1), channel(2)];
}

/** The sRGB colour that each of a file's distinct codes stands for, where it stands for one. */
function paletteOf(title: Uint8Array, codes: number[]): (readonly number[] | undefined)[] {
  const isFiller = codes.length === 1 && FILLERS.includes(codes[0]);
  const mark = String.fromCharCode(...title).indexOf(MAGICS_MARK);
  if (mark < 0) return codes.map((code) => (code & TOP_BIT && !isFiller ? channels(code).reverse() : undefined));
  const stated = [...title.subarray(mark + MAGICS_MARK.length).subarray(0, 4)].map((byte) => byte / 255);
  const overall = stated.length === 4 && stated.some(Boolean) ? stated.slice(0, 3) : undefined;
  // MeshLab writes Magics' title and order with the top bit always set.
  const ignoresTopBit = codes.length > 1 && codes.every((code) => code & TOP_BIT);
  return codes.map((code) => (isFiller || (code & TOP_BIT && !ignoresTopBit) ? overall : channels(code)));
}

/** Gives the geometry the file's colours, if it has any, and returns the material that shows them. */
export async function applyColors(
  geometry: Geometry,
  title: Uint8Array,
  codes: Uint16Array | undefined,
): Promise<Material | undefined> {
  const distinct = codes ? distinctCodes(codes) : [0];
  const palette = paletteOf(title, distinct);
  if (!palette.some(Boolean)) return undefined;
  const colors = decodeColors(Float32Array.from(palette.flatMap((color) => [...(color ?? GREY), 1])), 1);
  if (!codes || distinct.length === 1) return new Material({ diffuse: [colors[0], colors[1], colors[2]] });

  const places = new Uint16Array(2 ** 16);
  for (const [place, code] of distinct.entries()) places[code] = place;
  const keys = new Uint32Array(codes.length * 3);
  for (let corner = 0; corner < keys.length; corner++) keys[corner] = places[codes[(corner / 3) | 0]];
  await geometry.setByCorner('colors', colors, keys);
  return paintedMaterial();
}

function distinctCodes(codes: Uint16Array): number[] {
  const distinct = new Set<number>();
  for (let i = 0; i < codes.length; i++) if (i === 0 || codes[i] !== codes[i - 1]) distinct.add(codes[i]);
  return [...distinct];
}
