import type { Texture as GltfImage, Material as GltfMaterial, TextureInfo } from '@gltf-transform/core';
import type { EmissiveStrength, PBRSpecularGlossiness, Transmission, Volume } from '@gltf-transform/extensions';
import type { Vector3 } from '../../scene/checks.ts';
import { type AlphaMode, type MapSlot, Material, type MaterialOptions } from '../../scene/material.ts';
import type { Picture } from '../../scene/texture.ts';
import { times } from '../../scene/vector.ts';
import { bakeMetalMaps, DIELECTRIC_REFLECTANCE, solveMetal } from './specular-glossiness.ts';
import { makeTexture, type PictureSource, texCoordOf } from './textures.ts';

/** The opacity of glass that transmits everything, so that its tint and highlights still show. Frosted glass hides more. */
const GLASS_OPACITY = { smooth: 0.25, rough: 0.6 };
/** What shows of glass is mostly reflection, as on a metal. With none it looks like milk, and with only that it is lost. */
const GLASS_METALLIC = 0.75;

/** A material, and the n of each `TEXCOORD_n` that it expects in a mesh's `uvs` and `uvs2`. */
export interface Surface {
  readonly material: Material;
  readonly texCoords: readonly number[];
}

/** A picture, and the way that the file lays it on the surface. */
interface Layer {
  readonly picture: Picture;
  readonly info: TextureInfo;
  readonly name: string;
}

type LayerSource = (image: GltfImage | null, info: TextureInfo | null) => Promise<Layer | undefined>;

/** Some of a material's properties and maps. */
interface Part {
  readonly options?: MaterialOptions;
  readonly layers?: Partial<Record<MapSlot, Layer>>;
}

export async function readMaterial(source: GltfMaterial, pictureOf: PictureSource): Promise<Surface> {
  const layerOf: LayerSource = async (image, info) => {
    const picture = image && (await pictureOf(image));
    return picture && info ? { picture, info, name: image.getName() } : undefined;
  };
  const readers = source.getExtension('KHR_materials_unlit') ? [unlit] : [reflectance, details, transmission];
  const parts = await Promise.all(readers.map((read) => read(source, layerOf)));
  const material = new Material({
    name: source.getName(),
    model: 'ggx',
    doubleSided: Boolean(source.getDoubleSided()),
    alphaMode: source.getAlphaMode().toLowerCase() as AlphaMode,
    alphaCutoff: source.getAlphaCutoff(),
    ...Object.assign({}, ...parts.map((part) => part.options)),
  });
  material.opacity = parts.reduce((product, part) => product * (part.options?.opacity ?? 1), 1);

  const layers = parts.flatMap((part) => Object.entries(part.layers ?? {})).filter(([, layer]) => layer);
  const wanted = [...new Set(layers.map(([, layer]) => texCoordOf(layer.info)))];
  const texCoords = wanted.every((n) => n < 2) ? [0, 1] : wanted.slice(0, 2);
  for (const [slot, { picture, info, name }] of layers) {
    const uvSet = texCoords.indexOf(texCoordOf(info));
    if (uvSet >= 0) material[slot as MapSlot] = makeTexture(picture, info, { name, uvSet });
  }
  return { material, texCoords };
}

/** Exporters overshoot 0 to 1, by rounding or by carelessness. */
function share(value: number): number {
  return Math.min(Math.max(value, 0), 1);
}

/** An opaque material ignores its alpha. */
function colorAndOpacity(source: GltfMaterial, [r, g, b, alpha = 1]: readonly number[]): MaterialOptions {
  return { diffuse: [r, g, b], opacity: source.getAlphaMode() === 'OPAQUE' ? 1 : share(alpha) };
}

async function unlit(source: GltfMaterial, layerOf: LayerSource): Promise<Part> {
  return {
    options: { model: 'unlit', ...colorAndOpacity(source, source.getBaseColorFactor()) },
    layers: { map: await layerOf(source.getBaseColorTexture(), source.getBaseColorTextureInfo()) },
  };
}

async function reflectance(source: GltfMaterial, layerOf: LayerSource): Promise<Part> {
  const older = source.getExtension<PBRSpecularGlossiness>('KHR_materials_pbrSpecularGlossiness');
  if (older) return specularGlossiness(source, older, layerOf);
  const [map, metallicRoughnessMap] = await Promise.all([
    layerOf(source.getBaseColorTexture(), source.getBaseColorTextureInfo()),
    layerOf(source.getMetallicRoughnessTexture(), source.getMetallicRoughnessTextureInfo()),
  ]);
  const options = {
    ...colorAndOpacity(source, source.getBaseColorFactor()),
    metallic: share(source.getMetallicFactor()),
    roughness: share(source.getRoughnessFactor()),
  };
  return { options, layers: { map, metallicRoughnessMap } };
}

async function specularGlossiness(
  source: GltfMaterial,
  older: PBRSpecularGlossiness,
  layerOf: LayerSource,
): Promise<Part> {
  const [diffuseLayer, specularLayer] = await Promise.all([
    layerOf(older.getDiffuseTexture(), older.getDiffuseTextureInfo()),
    layerOf(older.getSpecularGlossinessTexture(), older.getSpecularGlossinessTextureInfo()),
  ]);
  const [r, g, b, alpha] = older.getDiffuseFactor().map(share);
  const specular = older.getSpecularFactor().map(share) as unknown as Vector3;
  const factors = { diffuse: [r, g, b] as const, specular, glossiness: share(older.getGlossinessFactor()) };
  const layer = diffuseLayer ?? specularLayer;
  if (layer && (specularLayer || Math.max(...specular) > DIELECTRIC_REFLECTANCE)) {
    const baked = bakeMetalMaps(factors, diffuseLayer?.picture, specularLayer?.picture);
    return {
      options: { ...colorAndOpacity(source, [1, 1, 1, alpha]), metallic: 1, roughness: 1 },
      layers: {
        map: { ...layer, picture: baked.map },
        metallicRoughnessMap: { ...layer, picture: baked.metallicRoughnessMap },
      },
    };
  }
  const base = [0, 0, 0, alpha];
  const metallic = solveMetal(factors.diffuse, specular, base);
  const options = { ...colorAndOpacity(source, base), metallic, roughness: 1 - factors.glossiness };
  return { options, layers: { map: diffuseLayer } };
}

async function details(source: GltfMaterial, layerOf: LayerSource): Promise<Part> {
  const [normalMap, emissiveMap, occlusionMap] = await Promise.all([
    layerOf(source.getNormalTexture(), source.getNormalTextureInfo()),
    layerOf(source.getEmissiveTexture(), source.getEmissiveTextureInfo()),
    layerOf(source.getOcclusionTexture(), source.getOcclusionTextureInfo()),
  ]);
  const strength = source.getExtension<EmissiveStrength>('KHR_materials_emissive_strength')?.getEmissiveStrength() ?? 1;
  // Without the map that says where, the whole surface would glow.
  const lostItsMap = source.getEmissiveTexture() && !emissiveMap;
  const options = {
    emissive: times(source.getEmissiveFactor(), lostItsMap ? 0 : strength),
    normalScale: source.getNormalScale(),
    occlusionStrength: share(source.getOcclusionStrength()),
  };
  return { options, layers: { normalMap, emissiveMap, occlusionMap } };
}

/** Transmission, as transparency. */
async function transmission(source: GltfMaterial, layerOf: LayerSource): Promise<Part> {
  const glass = source.getExtension<Transmission>('KHR_materials_transmission');
  if (!glass) return {};
  // Metal transmits nothing. Where a map sets the finish, the factors say little about the glass.
  const mapped = source.getMetallicRoughnessTexture() !== null;
  const [metallic, roughness] = mapped ? [0, 0] : [source.getMetallicFactor(), source.getRoughnessFactor()].map(share);
  const leastOpacity = GLASS_OPACITY.smooth + (GLASS_OPACITY.rough - GLASS_OPACITY.smooth) * roughness;
  const transmitted = share(glass.getTransmissionFactor());
  const clearness = transmitted * (1 - metallic) * (1 - leastOpacity);
  if (clearness === 0) return {};
  const options = { alphaMode: 'blend', ...tintOfVolume(source) } as const;
  const layer = await layerOf(glass.getTransmissionTexture(), glass.getTransmissionTextureInfo());
  const mirror = mapped ? {} : { metallic: metallic + (1 - metallic) * transmitted * GLASS_METALLIC };
  if (!layer) return { options: { ...options, ...mirror, opacity: 1 - clearness } };
  const opacityMap = { ...layer, picture: opacityFromTransmission(layer.picture, clearness) };
  return { options, layers: { opacityMap } };
}

/** Solid glass is often white on its surface, and takes its colour from what it absorbs on the way (Beer's law). */
function tintOfVolume(source: GltfMaterial): MaterialOptions {
  const volume = source.getExtension<Volume>('KHR_materials_volume');
  if (!volume) return {};
  const depth = volume.getThicknessFactor() / volume.getAttenuationDistance();
  if (!(depth > 0)) return {};
  const base = source.getBaseColorFactor();
  // Left to go dark, thick glass would lose its hue.
  const [r, g, b] = volume.getAttenuationColor().map((kept, i) => base[i] * share(kept) ** Math.min(depth, 1));
  return { diffuse: [r, g, b] };
}

/** Transmission is in the red channel, and opacity goes in alpha. */
function opacityFromTransmission({ width, height, data }: Picture, clearness: number): Picture {
  const opacities = new Uint8ClampedArray(data.length).fill(255);
  for (let at = 0; at < data.length; at += 4) opacities[at + 3] = 255 - clearness * data[at];
  return { width, height, data: opacities };
}
