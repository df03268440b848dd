// The older way to describe a surface, turned into metallic and roughness.
import type { Vector3 } from '../../scene/checks.ts';
import { linearToSrgb, srgbToLinear } from '../../scene/color.ts';
import type { Picture } from '../../scene/texture.ts';

/** What a dielectric reflects head-on. */
export const DIELECTRIC_REFLECTANCE = 0.04;

export interface Factors {
  readonly diffuse: Vector3;
  readonly specular: Vector3;
  readonly glossiness: number;
}

/**
 * Writes the base colour, and returns the metallic factor m, that come nearest to
 * `diffuse (1 - specular) = base (1 - m) (1 - F0)` and `specular = mix(F0, base, m)`.
 */
export function solveMetal(diffuse: Readonly<number[]>, specular: Readonly<number[]>, base: number[]): number {
  const f0 = DIELECTRIC_REFLECTANCE;
  const shine = Math.max(specular[0], specular[1], specular[2]);
  const transmitted = (1 - shine) / (1 - f0);
  // Taking `base` out of the two equations leaves f0 m^2 + b m + (f0 - shine) = 0.
  const b = Math.max(diffuse[0], diffuse[1], diffuse[2]) * transmitted + shine - 2 * f0;
  const metallic = shine > f0 ? Math.min((Math.sqrt(b * b + 4 * f0 * (shine - f0)) - b) / (2 * f0), 1) : 0;
  // The diffuse and the metal's share of the specular are base (1 - m) and base m, which add up to base.
  for (let i = 0; i < 3; i++) {
    base[i] = Math.min(diffuse[i] * transmitted + Math.max(specular[i] - f0 * (1 - metallic), 0), 1);
  }
  return metallic;
}

const WHITE: Picture = { width: 1, height: 1, data: Uint8Array.of(255, 255, 255, 255) };
/** Fine enough that neighbouring steps are less than one sRGB value apart. */
const ENCODING_STEPS = 4095;

/** Converts texel by texel, at the larger of the two sizes. The factors are baked in. */
export function bakeMetalMaps(
  factors: Factors,
  diffuseMap: Picture = WHITE,
  specularMap: Picture = WHITE,
): Record<'map' | 'metallicRoughnessMap', Picture> {
  const width = Math.max(diffuseMap.width, specularMap.width);
  const height = Math.max(diffuseMap.height, specularMap.height);
  const colors = new Uint8Array(width * height * 4);
  const finishes = new Uint8ClampedArray(width * height * 4).fill(255);
  const decoded = Float32Array.from({ length: 256 }, (_, byte) => srgbToLinear(byte / 255));
  const encoded = Uint8ClampedArray.from(
    { length: ENCODING_STEPS + 1 },
    (_, i) => 255 * linearToSrgb(i / ENCODING_STEPS),
  );
  const texelOf = (picture: Picture, x: number, y: number): number =>
    (Math.floor((y * picture.height) / height) * picture.width + Math.floor((x * picture.width) / width)) * 4;
  const [diffuse, specular, base] = [0, 1, 2].map(() => [0.5, 0.5, 0.5]);

  for (let y = 0, to = 0; y < height; y++) {
    for (let x = 0; x < width; x++, to += 4) {
      const diffuseAt = texelOf(diffuseMap, x, y);
      const specularAt = texelOf(specularMap, x, y);
      for (let i = 0; i < 3; i++) {
        diffuse[i] = factors.diffuse[i] * decoded[diffuseMap.data[diffuseAt + i]];
        specular[i] = factors.specular[i] * decoded[specularMap.data[specularAt + i]];
      }
      finishes[to + 1] = 255 - factors.glossiness * specularMap.data[specularAt + 3];
      finishes[to + 2] = 255 * solveMetal(diffuse, specular, base);
      for (let i = 0; i < 3; i++) colors[to + i] = encoded[Math.round(base[i] * ENCODING_STEPS)];
      colors[to + 3] = diffuseMap.data[diffuseAt + 3];
    }
  }
  return { map: { width, height, data: colors }, metallicRoughnessMap: { width, height, data: finishes } };
}
