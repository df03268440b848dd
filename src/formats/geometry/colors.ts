import { Material, srgbToLinear } from '../../scene/index.ts';

const BYTE_MAX = 255;
const SHORT_MAX = 65_535;
/** How far past full brightness a colour may stray before it is taken to be on a larger scale. */
const OVERSHOOT = 2;

/**
 * Turns sRGB colours with alpha, from 0 to `full`, into linear ones from 0 to 1, in place. Files do not say which
 * curve they use, but scanners, MeshLab and Blender all write sRGB.
 */
export function decodeColors(colors: Float32Array, full: number): Float32Array {
  const fromByte = Float32Array.from({ length: BYTE_MAX + 1 }, (_, byte) => srgbToLinear(byte / BYTE_MAX));
  const fullAlpha = fullAlphaOf(colors, full);
  for (let at = 0; at < colors.length; at += 4) {
    for (let i = at; i < at + 3; i++) {
      const byte = share(colors[i], full) * BYTE_MAX;
      const nearest = (byte + 0.5) | 0;
      // Nearly all colours began as bytes, and the table saves a power for each.
      colors[i] = Math.abs(byte - nearest) < 0.02 ? fromByte[nearest] : srgbToLinear(byte / BYTE_MAX);
    }
    colors[at + 3] = fullAlpha === 0 ? 1 : share(colors[at + 3], fullAlpha);
  }
  return colors;
}

function share(value: number, full: number): number {
  return value > 0 ? Math.min(value / full, 1) : 0;
}

/** Alpha may run to 1 beside colours in bytes. It is 0 where the file has none, or leaves it unused. */
function fullAlphaOf(colors: Float32Array, full: number): number {
  let largest = 0;
  for (let at = 3; at < colors.length; at += 4) if (colors[at] > largest) largest = colors[at];
  return largest > 1 ? full : Math.ceil(largest);
}

/** What stands for full brightness: `least`, unless some colours are so large that they must be of 8 or 16 bits. */
export function fullScaleOf(colors: Float32Array, least: number): number {
  let largest = 0;
  for (let i = 0; i < colors.length; i++) if (colors[i] > largest && i % 4 !== 3) largest = colors[i];
  if (largest > BYTE_MAX * OVERSHOOT) return SHORT_MAX;
  return largest > OVERSHOOT ? BYTE_MAX : least;
}

/** For a model that has colours or a texture but no material: white, so that they show as they are, and a little gloss. */
export function paintedMaterial(): Material {
  return new Material({ name: 'painted', diffuse: [1, 1, 1], specular: [0.12, 0.12, 0.12] });
}
