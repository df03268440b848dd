// Where in a glTF material each option of a `Material` comes from.
import type { Vector3 } from '../../scene/checks.ts';
import type { AlphaMode, MapSlot, MaterialOptions } from '../../scene/material.ts';
import { RADIANS_PER_DEGREE } from '../../scene/matrix.ts';
import { distance, flag, float, floats, oneOf, type Rule } from './rules.ts';
import { type TextureInfoJson, textureInfo } from './schema.ts';

/** A material's options, with each map still a reference to one of the file's textures. */
export type GltfMaterialOptions = Omit<MaterialOptions, MapSlot> & Partial<Record<MapSlot, TextureInfoJson>>;

/** The path in the material's JSON, how to read what is there, and glTF's default where it is not `Material`'s own. */
export type ParameterSource<T> = readonly [path: string, rule: Rule<T>, initial?: T];

/** Exporters overshoot 0 to 1, by rounding or by carelessness. */
export function saturate(value: number): number {
  return Math.min(Math.max(value, 0), 1);
}

const color = floats(3, 4);
const alphaModes = oneOf(['OPAQUE', 'MASK', 'BLEND']);

export const share: Rule<number> = (value, cursor) => saturate(float(value, cursor));
export const rgb: Rule<Vector3> = (value, cursor) => {
  const [red, green, blue] = color(value, cursor).map((part) => Math.max(part, 0));
  return [red, green, blue];
};
export const alpha: Rule<number> = (value, cursor) => saturate(color(value, cursor)[3] ?? 1);
const boolean: Rule<boolean> = (value, cursor) => Boolean(flag(value, cursor));
const alphaMode: Rule<AlphaMode> = (value, cursor) =>
  alphaModes(typeof value === 'string' ? value.toUpperCase() : value, cursor).toLowerCase() as AlphaMode;

const atLeast =
  (least: number): Rule<number> =>
  (value, cursor) =>
    Math.max(float(value, cursor), least);
/** A colour that scales light, and so cannot add any. */
const tint: Rule<Vector3> = (value, cursor) => rgb(value, cursor).map(saturate) as unknown as Vector3;
const degrees: Rule<number> = (value, cursor) => float(value, cursor) / RADIANS_PER_DEGREE;
/** Below 1 only 0 is allowed, which stands for infinity. */
const ior: Rule<number> = (value, cursor) => (value === 0 ? 0 : atLeast(1)(value, cursor));
/** Exporters write infinity as null, as 0, or as the largest double. */
const finiteDistance: Rule<number | undefined> = (value, cursor) => {
  const length = Math.fround(distance(value ?? 0, cursor));
  return length > 0 && length < Infinity ? (value as number) : undefined;
};

/**
 * A line here is all that the reader needs for a new parameter, and for animating it. An extension that a path names
 * counts as supported.
 */
// biome-ignore format: a row to a parameter
export const PARAMETERS: { readonly [K in keyof GltfMaterialOptions]: ParameterSource<GltfMaterialOptions[K]> } = {
  doubleSided: ['doubleSided', boolean, false],
  alphaMode: ['alphaMode', alphaMode, 'opaque'],
  alphaCutoff: ['alphaCutoff', float],
  diffuse: ['pbrMetallicRoughness.baseColorFactor', rgb, [1, 1, 1]],
  opacity: ['pbrMetallicRoughness.baseColorFactor', alpha],
  map: ['pbrMetallicRoughness.baseColorTexture', textureInfo],
  metallic: ['pbrMetallicRoughness.metallicFactor', share, 1],
  roughness: ['pbrMetallicRoughness.roughnessFactor', share, 1],
  metallicRoughnessMap: ['pbrMetallicRoughness.metallicRoughnessTexture', textureInfo],
  normalMap: ['normalTexture', textureInfo],
  normalScale: ['normalTexture.scale', float],
  emissive: ['emissiveFactor', rgb],
  emissiveMap: ['emissiveTexture', textureInfo],
  occlusionMap: ['occlusionTexture', textureInfo],
  occlusionStrength: ['occlusionTexture.strength', share],

  ior: ['extensions.KHR_materials_ior.ior', ior],
  specularStrength: ['extensions.KHR_materials_specular.specularFactor', share],
  specularStrengthMap: ['extensions.KHR_materials_specular.specularTexture', textureInfo],
  specularTint: ['extensions.KHR_materials_specular.specularColorFactor', rgb],
  specularTintMap: ['extensions.KHR_materials_specular.specularColorTexture', textureInfo],
  clearcoat: ['extensions.KHR_materials_clearcoat.clearcoatFactor', share],
  clearcoatMap: ['extensions.KHR_materials_clearcoat.clearcoatTexture', textureInfo],
  clearcoatRoughness: ['extensions.KHR_materials_clearcoat.clearcoatRoughnessFactor', share],
  clearcoatRoughnessMap: ['extensions.KHR_materials_clearcoat.clearcoatRoughnessTexture', textureInfo],
  clearcoatNormalMap: ['extensions.KHR_materials_clearcoat.clearcoatNormalTexture', textureInfo],
  clearcoatNormalScale: ['extensions.KHR_materials_clearcoat.clearcoatNormalTexture.scale', float],
  sheenColor: ['extensions.KHR_materials_sheen.sheenColorFactor', tint],
  sheenColorMap: ['extensions.KHR_materials_sheen.sheenColorTexture', textureInfo],
  sheenRoughness: ['extensions.KHR_materials_sheen.sheenRoughnessFactor', share],
  sheenRoughnessMap: ['extensions.KHR_materials_sheen.sheenRoughnessTexture', textureInfo],
  anisotropy: ['extensions.KHR_materials_anisotropy.anisotropyStrength', share],
  anisotropyRotation: ['extensions.KHR_materials_anisotropy.anisotropyRotation', degrees],
  anisotropyMap: ['extensions.KHR_materials_anisotropy.anisotropyTexture', textureInfo],
  iridescence: ['extensions.KHR_materials_iridescence.iridescenceFactor', share],
  iridescenceMap: ['extensions.KHR_materials_iridescence.iridescenceTexture', textureInfo],
  iridescenceIor: ['extensions.KHR_materials_iridescence.iridescenceIor', atLeast(1)],
  iridescenceThickness: ['extensions.KHR_materials_iridescence.iridescenceThicknessMaximum', atLeast(0)],
  iridescenceThicknessMin: ['extensions.KHR_materials_iridescence.iridescenceThicknessMinimum', atLeast(0)],
  iridescenceThicknessMap: ['extensions.KHR_materials_iridescence.iridescenceThicknessTexture', textureInfo],
  diffuseTransmission: ['extensions.KHR_materials_diffuse_transmission.diffuseTransmissionFactor', share],
  diffuseTransmissionMap: ['extensions.KHR_materials_diffuse_transmission.diffuseTransmissionTexture', textureInfo],
  diffuseTransmissionColor: ['extensions.KHR_materials_diffuse_transmission.diffuseTransmissionColorFactor', tint],
  diffuseTransmissionColorMap: ['extensions.KHR_materials_diffuse_transmission.diffuseTransmissionColorTexture', textureInfo],
  transmission: ['extensions.KHR_materials_transmission.transmissionFactor', share],
  transmissionMap: ['extensions.KHR_materials_transmission.transmissionTexture', textureInfo],
  thickness: ['extensions.KHR_materials_volume.thicknessFactor', atLeast(0)],
  thicknessMap: ['extensions.KHR_materials_volume.thicknessTexture', textureInfo],
  attenuationColor: ['extensions.KHR_materials_volume.attenuationColor', tint],
  attenuationDistance: ['extensions.KHR_materials_volume.attenuationDistance', finiteDistance],
  dispersion: ['extensions.KHR_materials_dispersion.dispersion', atLeast(0)],
};

/** It has no option of its own, and multiplies `emissive`. */
export const EMISSIVE_STRENGTH = 'extensions.KHR_materials_emissive_strength.emissiveStrength';

/** The only ones that an unlit material has. */
export const UNLIT_PARAMETERS: readonly string[] = [
  'doubleSided',
  'alphaMode',
  'alphaCutoff',
  'diffuse',
  'opacity',
  'map',
] satisfies (keyof GltfMaterialOptions)[];

export const EXTENSIONS_IN_PARAMETERS: readonly string[] = Object.values(PARAMETERS).flatMap(
  ([path]) => /^extensions\.(\w+)/.exec(path)?.[1] ?? [],
);
