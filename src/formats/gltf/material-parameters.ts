// Where in a glTF material each option of a `Material` comes from.
import type { Vector3 } from '../../scene/checks.ts';
import type { AlphaMode, MapSlot, MaterialOptions } from '../../scene/material.ts';
import { flag, float, floats, oneOf, type Rule } from './rules.ts';
import { type TextureInfoJson, textureInfo } from './schema.ts';

/** A material's options, with each map still a reference to one of the file's textures. */
export type ParameterValues = Omit<MaterialOptions, MapSlot> & Partial<Record<MapSlot, TextureInfoJson>>;

/** The path in the material's JSON, how to read what is there, and glTF's default where it is not `Material`'s own. */
export type Parameter<T> = readonly [path: string, rule: Rule<T>, initial?: T];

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

/**
 * A line here is all that the reader needs for a new parameter, and for animating it. An extension that a path names
 * counts as supported:
 *
 *     clearcoat: ['extensions.KHR_materials_clearcoat.clearcoatFactor', share],
 */
export const PARAMETERS: { readonly [K in keyof ParameterValues]: Parameter<ParameterValues[K]> } = {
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
] satisfies (keyof ParameterValues)[];

export const EXTENSIONS_IN_PARAMETERS: readonly string[] = Object.values(PARAMETERS).flatMap(
  ([path]) => /^extensions\.(\w+)/.exec(path)?.[1] ?? [],
);
