import { Material, srgbToLinear } from '../../scene/index.ts';

const BYTE_MAX = 255;

/**
 * Turns sRGB colours with alpha, from 0 to `full`, into linear ones from 0 to 1, in place. Files do not say which
 * curve they use, but scanners, MeshLab and Blender all write sRGB.
 */
export function decodeColors(colors: Float32Array, full: number, fullAlpha = full): Float32Array {
  const fromByte = Float32Array.from({ length: BYTE_MAX + 1 }, (_, byte) => srgbToLinear(byte / BYTE_MAX));
  for (let at = 0; at < colors.length; at += 4) {
    for (let i = at; i < at + 3; i++) {
      const byte = share(colors[i], full) * BYTE_MAX;
      // Nearly all colours began as bytes, and the table saves a power for each.
      colors[i] = Math.abs(byte - Math.round(byte)) < 0.01 ? fromByte[Math.round(byte)] : srgbToLinear(byte / BYTE_MAX);
    }
    colors[at + 3] = share(colors[at + 3], fullAlpha);
  }
  return colors;
}

function share(value: number, full: number): number {
  return value > 0 ? Math.min(value / full, 1) : 0;
}

/** For colours stored as floats: 1, unless some are so large that they must be bytes. */
export function fullScaleOf(colors: Float32Array): number {
  for (let i = 0; i < colors.length; i++) if (colors[i] > 2 && i % 4 !== 3) return BYTE_MAX;
  return 1;
}

/** For a model that has colours or a texture but no material: white, so that they show as they are, and a little gloss. */
export function paintedMaterial(): Material {
  return new Material({ name: 'painted', diffuse: [1, 1, 1], specular: [0.12, 0.12, 0.12] });
}
