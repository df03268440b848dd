// The statements of MTL's PBR extension, with the meanings that Blender gives them.
import type { MaterialOptions } from '../../scene/index.ts';
import { type DerivedMaps, MIRROR_SHININESS, type TextureChannel } from './roughness.ts';

/** Each also has a map, `map_` and its name, which takes the place of its number. */
const FACTORS = ['pr', 'pm', 'ps', 'pc', 'pcr', 'aniso', 'anisor'];
/** Any one of these makes a material `ggx`. */
export const PHYSICAL_KEYWORDS = FACTORS.flatMap((keyword) => [keyword, `map_${keyword}`]);
/** MTL has no statement for it. This is Blender's default. */
const SHEEN_ROUGHNESS = 0.5;

export interface PhysicalStatements {
  readonly isFromBlender: boolean;
  /** `Ns`, from which the roughness follows where nothing else gives it. */
  readonly shininess: number;
  number(keyword: string): number | undefined;
  channel(keyword: string): Promise<TextureChannel | undefined>;
}

export function share(value: number): number {
  return Math.min(Math.max(value, 0), 1);
}

export async function readPhysical(statements: PhysicalStatements, derived: DerivedMaps): Promise<MaterialOptions> {
  const { isFromBlender, shininess, number, channel } = statements;
  const [roughness, metallic, sheen, coat, coatRoughness, anisotropy, turns] = await Promise.all(
    FACTORS.map((keyword) => channel(`map_${keyword}`)),
  );
  const factor = (keyword: string, map?: TextureChannel, initial = 0): number =>
    map ? 1 : share(number(keyword) ?? initial);
  const sheenWeight = factor('ps', sheen);
  const ior = number('ni') ?? 0;
  return {
    model: 'ggx',
    roughness: factor('pr', roughness, 1 - Math.sqrt(shininess / MIRROR_SHININESS)),
    metallic: factor('pm', metallic),
    metallicRoughnessMap: derived.packed([undefined, roughness, metallic]),
    sheenColor: [sheenWeight, sheenWeight, sheenWeight],
    sheenColorMap: derived.grey(sheen),
    sheenRoughness: sheenWeight > 0 ? SHEEN_ROUGHNESS : undefined,
    clearcoat: factor('pc', coat),
    clearcoatMap: derived.packed([coat]),
    clearcoatRoughness: factor('pcr', coatRoughness),
    clearcoatRoughnessMap: derived.packed([undefined, coatRoughness]),
    anisotropy: factor('aniso', anisotropy),
    anisotropyRotation: turns ? 0 : 360 * ((number('anisor') ?? 0) % 1),
    anisotropyMap: derived.anisotropy(anisotropy, turns),
    // Exporters write 0 or 1 where they have no index, and a white `Tf` on what is opaque.
    ior: ior > 1 ? ior : undefined,
    transmission: isFromBlender ? factor('tf') : 0,
    // These belong to the classic models.
    ambient: undefined,
    specular: undefined,
    specularMap: undefined,
    shininessMap: undefined,
  };
}
