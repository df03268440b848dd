// Where a sky's light comes from, as far as shadows need to know: a few thousand patches, and its sun.
import type { SkyPicture, Vector3 } from '../scene/index.ts';
import { dotProduct, minus, plus, times, unit } from '../scene/vector.ts';
import { LUMINANCE } from '../shading/color.ts';
import { SUN_CONE } from '../shading/sky-light.ts';
import { byteTable } from './images.ts';
import { type SkyPart, skyParts } from './sky-source.ts';

/** A part of the sky. Directions are along the sky's own axes. */
export interface Patch {
  /** Towards the middle of its light. */
  readonly direction: Vector3;
  readonly solidAngle: number;
  /** Its radiance, integrated. */
  readonly power: Vector3;
}

export interface SkySun {
  readonly direction: Vector3;
  readonly power: Vector3;
  /** In radians. */
  readonly radius: number;
  /** The radiance of the sky around it. */
  readonly ceiling: Vector3;
}

export interface SkySurvey {
  readonly patches: readonly Patch[];
  /** Where the sky has one: the sun, and the patches without it. */
  readonly split?: { readonly sun: SkySun; readonly patches: readonly Patch[] };
}

/** A part of a picture is cut into about this many patches for each steradian. */
const PATCHES_PER_STERADIAN = 160;
/** A sun gives at least this share of the sky's light, and has at most this radius. */
const LEAST_SUN_SHARE = 0.12;
const WIDEST_SUN = 0.05;
/** The real one's. */
const NARROWEST_SUN = 0.0047;
/** The cosine out to which the sky around a sun is measured. */
const AROUND_SUN = 0.96;

export const brightness = (color: Vector3): number => dotProduct(color, LUMINANCE);
const total = (colors: readonly Vector3[]): Vector3 => colors.reduce(plus, [0, 0, 0]);

interface Measured extends Patch {
  /** The brightness of its brightest texel. */
  readonly peak: number;
}

export function surveyOf(pictures: readonly SkyPicture[], isSrgb: boolean): SkySurvey {
  const table = byteTable(isSrgb);
  const patches = skyParts(pictures).flatMap((part) => patchesOf(part, table));
  return { patches, split: splitSun(patches) };
}

function patchesOf(part: SkyPart, table: Float32Array): Measured[] {
  const { width, height, steradians } = part;
  const side = Math.max(Math.round(Math.sqrt((width * height) / (steradians * PATCHES_PER_STERADIAN))), 1);
  const patches: Measured[] = [];
  for (let top = 0; top < height; top += side) {
    for (let left = 0; left < width; left += side) {
      patches.push(measure(part, table, [left, top, Math.min(left + side, width), Math.min(top + side, height)]));
    }
  }
  return patches;
}

function measure(part: SkyPart, table: Float32Array, [left, top, right, bottom]: readonly number[]): Measured {
  const { picture, corner, width, height } = part;
  const { data } = picture;
  const linear =
    data.BYTES_PER_ELEMENT > 1
      ? (value: number) => (value > 0 ? Math.min(value, 1e7) : 0)
      : (byte: number) => table[byte];
  let [red, green, blue, across, down, peak] = [0, 0, 0, 0, 0, 0];
  for (let y = top; y < bottom; y++) {
    for (let x = left, at = ((corner[1] + y) * picture.width + corner[0] + left) * 4; x < right; x++, at += 4) {
      const r = linear(data[at]);
      const g = linear(data[at + 1]);
      const b = linear(data[at + 2]);
      red += r;
      green += g;
      blue += b;
      across += (r + g + b) * x;
      down += (r + g + b) * y;
      peak = Math.max(peak, r + g + b);
    }
  }
  const [sum, count] = [red + green + blue, (right - left) * (bottom - top)];
  const [x, y] = sum > 0 ? [across / sum + 0.5, down / sum + 0.5] : [(left + right) / 2, (top + bottom) / 2];
  const { direction, density } = part.at(x / width, y / height);
  const ofTexel = density / (width * height);
  return { direction, solidAngle: count * ofTexel, power: times([red, green, blue], ofTexel), peak: peak / 3 };
}

function splitSun(patches: readonly Measured[]): SkySurvey['split'] {
  const brightest = patches.reduce((best, patch) => (brightness(patch.power) > brightness(best.power) ? patch : best));
  const closeness = ({ direction }: Patch): number => dotProduct(direction, brightest.direction);
  const ring = patches.filter((patch) => closeness(patch) <= SUN_CONE && closeness(patch) > AROUND_SUN);
  const ceiling = times(
    total(ring.map(({ power }) => power)),
    1 / ring.reduce((sum, { solidAngle }) => sum + solidAngle, 1e-9),
  );
  const excessOf = (patch: Patch): Vector3 => {
    const [r, g, b] = closeness(patch) > SUN_CONE ? minus(patch.power, times(ceiling, patch.solidAngle)) : [0, 0, 0];
    return [Math.max(r, 0), Math.max(g, 0), Math.max(b, 0)];
  };
  const excesses = patches.map(excessOf);
  const power = total(excesses);
  const radius = Math.sqrt(brightness(power) / (brightest.peak * Math.PI));
  const share = brightness(power) / brightness(total(patches.map((patch) => patch.power)));
  if (!(share >= LEAST_SUN_SHARE && radius <= WIDEST_SUN)) return undefined;
  const direction = unit(total(patches.map((patch, i) => times(patch.direction, brightness(excesses[i])))));
  return {
    sun: { direction, power, radius: Math.max(radius, NARROWEST_SUN), ceiling },
    patches: patches.map((patch, i) => ({ ...patch, power: minus(patch.power, excesses[i]) })),
  };
}
