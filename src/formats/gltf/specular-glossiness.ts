// The older way to describe a surface. It is exactly a dielectric of infinite index whose reflection is tinted, as
// the specification of KHR_materials_specular shows.
import type { LoadBudget } from '../../scene/budget.ts';
import type { Picture } from '../../scene/texture.ts';
import { saturate } from './material-parameters.ts';
import { type Checked, float, floats, memberAt, object, type Rule } from './rules.ts';
import { textureInfo } from './schema.ts';
import type { MaterialDraft, TextureLoader } from './textures.ts';

/** glTF's way to write an infinite index, which mirrors all light. */
const INFINITE_IOR = 0;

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

/** Replaces the draft's base colour, metallic, roughness and specular layer, and their maps. */
export async function applySpecularGlossiness(
  { options, maps }: MaterialDraft,
  source: SpecularGlossiness,
  loadTexture: TextureLoader,
  budget: LoadBudget,
): Promise<void> {
  const { diffuseFactor = [1, 1, 1], specularFactor = [1, 1, 1], glossinessFactor = 1 } = source;
  const glossiness = saturate(glossinessFactor);
  const [diffuse, specular] = await Promise.all(
    [source.diffuseTexture, source.specularGlossinessTexture].map(loadTexture),
  );
  Object.assign(options, {
    diffuse: diffuseFactor.slice(0, 3).map(saturate),
    opacity: saturate(diffuseFactor[3] ?? 1),
    metallic: 0,
    roughness: specular ? 1 : 1 - glossiness,
    ior: INFINITE_IOR,
    specularStrength: 1,
    specularTint: specularFactor.slice(0, 3).map(saturate),
  });
  maps.map = diffuse;
  maps.specularTintMap = specular;
  maps.specularStrengthMap = undefined;
  maps.metallicRoughnessMap = specular && {
    ...specular,
    picture: roughnessPicture(specular.picture, glossiness, budget),
  };
}

/** Glossiness is in alpha, and roughness goes in green. */
function roughnessPicture({ width, height, data }: Picture, glossiness: number, budget: LoadBudget): Picture {
  budget.spend(data.length, 'converting specular and glossiness maps');
  const converted = new Uint8ClampedArray(data.length).fill(255);
  for (let at = 0; at < data.length; at += 4) converted[at + 1] = 255 - glossiness * data[at + 3];
  return { width, height, data: converted };
}
