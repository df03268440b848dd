// The older way to describe a surface, turned into metallic and roughness.
import type { Vector3 } from '../../scene/checks.ts';
import { linearToSrgb, srgbToLinear } from '../../scene/color.ts';
import type { Picture } from '../../scene/texture.ts';
import type { LoadContext } from '../context.ts';
import { warnLeftOut } from './extensions.ts';
import { saturate } from './material-parameters.ts';
import { type Checked, float, floats, memberAt, object, type Rule } from './rules.ts';
import { textureInfo } from './schema.ts';
import { lieAlike, type MaterialDraft, type TextureLoader } from './textures.ts';

/** What a dielectric reflects head-on. */
const DIELECTRIC_REFLECTANCE = 0.04;

/** For each texel: two pictures, and about as much again for the time that solving it takes. */
const BAKING_BYTES = 16;

const specularGlossiness = object({
  diffuseFactor: floats(3, 4),
  diffuseTexture: textureInfo,
  specularFactor: floats(3, 4),
  glossinessFactor: float,
  specularGlossinessTexture: textureInfo,
});

export type SpecularGlossiness = Checked<typeof specularGlossiness>;

export const specularGlossinessOf: Rule<SpecularGlossiness | undefined> = memberAt(
  'extensions.KHR_materials_pbrSpecularGlossiness',
  specularGlossiness,
);

interface Factors {
  readonly diffuse: Vector3;
  readonly specular: Vector3;
  readonly glossiness: number;
}

/** Replaces the draft's base colour, metallic and roughness, and their maps. */
export async function applySpecularGlossiness(
  { options, maps }: MaterialDraft,
  source: SpecularGlossiness,
  loadTexture: TextureLoader,
  context: LoadContext,
): Promise<void> {
  const { diffuseFactor = [1, 1, 1], specularFactor = [1, 1, 1], glossinessFactor = 1 } = source;
  const factors = {
    diffuse: rgbOf(diffuseFactor),
    specular: rgbOf(specularFactor),
    glossiness: saturate(glossinessFactor),
  };
  const [diffuse, specular] = await Promise.all(
    [source.diffuseTexture, source.specularGlossinessTexture].map(loadTexture),
  );
  options.opacity = saturate(diffuseFactor[3] ?? 1);

  const map = diffuse ?? specular;
  const variesInFinish = specular || Math.max(...factors.specular) > DIELECTRIC_REFLECTANCE;
  if (map && variesInFinish) {
    if (specular && !lieAlike(map.info, specular.info)) {
      warnLeftOut("a specularGlossinessTexture's own placement, apart from the diffuseTexture's,", context);
    }
    const baked = bakeMetalMaps(factors, diffuse?.picture ?? WHITE, specular?.picture ?? WHITE, context);
    Object.assign(options, { diffuse: [1, 1, 1], metallic: 1, roughness: 1 });
    maps.map = { ...map, picture: baked.map };
    maps.metallicRoughnessMap = { ...map, picture: baked.metallicRoughnessMap };
  } else {
    const base = [0, 0, 0];
    const metallic = solveMetal(factors.diffuse, factors.specular, base);
    Object.assign(options, { diffuse: base, metallic, roughness: 1 - factors.glossiness });
    maps.map = diffuse;
  }
}

function rgbOf([r, g, b]: readonly number[]): Vector3 {
  return [saturate(r), saturate(g), saturate(b)];
}

/**
 * Writes the base colour, and returns the metallic factor m, that come nearest to
 * `diffuse (1 - specular) = base (1 - m) (1 - F0)` and `specular = mix(F0, base, m)`.
 */
function solveMetal(diffuse: Readonly<number[]>, specular: Readonly<number[]>, base: number[]): number {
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
function bakeMetalMaps(
  factors: Factors,
  diffuseMap: Picture,
  specularMap: Picture,
  { budget }: LoadContext,
): Record<'map' | 'metallicRoughnessMap', Picture> {
  const width = Math.max(diffuseMap.width, specularMap.width);
  const height = Math.max(diffuseMap.height, specularMap.height);
  budget.spend(width * height * BAKING_BYTES, 'converting specular and glossiness maps');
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
