import {
  type ColorSpace,
  colorToRgb,
  MAP_SLOTS,
  type MapSlot,
  type Material,
  type Mesh,
  type Texture,
} from '../scene/index.ts';
import { pictureVersion } from '../scene/texture.ts';
import { MATERIAL } from '../shading/layouts.ts';
import type { Features } from '../shading/shader.ts';
import { ALPHA_CHANNEL, type Alpha, scanAlpha } from './alpha.ts';
import { moreFrame } from './optional.ts';

export type Textures = ReadonlyMap<MapSlot, Texture>;

/** A material as it is drawn on one kind of mesh. It is replaced, never changed. */
export interface Style {
  readonly features: Features;
  /** Equal for equal features. */
  readonly key: string;
  /** A MATERIAL record. */
  readonly uniforms: Float32Array;
  /** The maps that `features` names. */
  readonly textures: Textures;
  /** The same object in a style and in those that replace it. */
  readonly lineage: object;
}

/** What a style takes from the frame. */
export interface StyleContext {
  readonly colorSpace: ColorSpace;
  /** False in the views that show a quantity, where a blend would mean nothing. */
  readonly lit: boolean;
}

/** Where surfaces do not blend, those that are clearer than this are left out. */
const FAINTEST_OPACITY = 0.02;

interface KnownStyle {
  readonly version: number;
  readonly style: Style;
}

const styles = new WeakMap<Material, Map<string, KnownStyle>>();

/** When a material, or one of its maps, last changed. */
export function materialVersion(material: Material): number {
  return MAP_SLOTS.reduce((latest, slot) => Math.max(latest, textureVersion(material[slot])), material.version);
}

export function styleOf(material: Material, mesh: Mesh, context: StyleContext): Style {
  const arrays = `${!!mesh.normals}${!!mesh.uvs}${!!mesh.uvs2}${mesh.colors && vertexAlpha(mesh)}`;
  const use = `${mesh.topology}${arrays}${context.colorSpace}${context.lit}`;
  const version = materialVersion(material);
  const byUse = styles.get(material) ?? new Map<string, KnownStyle>();
  const known = byUse.get(use);
  if (known?.version === version) return known.style;
  const style = { ...createStyle(material, mesh, context), lineage: known?.style.lineage ?? {} };
  styles.set(material, byUse.set(use, { version, style }));
  return style;
}

function textureVersion(texture: Texture | undefined): number {
  return texture ? Math.max(texture.version, pictureVersion(texture.picture)) : 0;
}

function createStyle(material: Material, mesh: Mesh, { colorSpace, lit }: StyleContext): Omit<Style, 'lineage'> {
  const textures = usableTextures(material, mesh);
  const alpha = alphaOf(material, mesh, textures);
  const features = featuresOf(material, mesh, textures, alpha, lit);
  const key = JSON.stringify(features, (_, value) => (typeof value === 'function' ? numberOf(value) : value));
  return { features, key, textures, uniforms: packMaterial(material, mesh, textures, alpha, colorSpace) };
}

/** A map needs its set of UVs, and one that tilts the normal needs a surface. */
function usableTextures(material: Material, mesh: Mesh): Textures {
  const textures = new Map<MapSlot, Texture>();
  for (const slot of MAP_SLOTS) {
    const texture = material[slot];
    const tilts = slot === 'normalMap' || slot === 'bumpMap';
    if (!texture || !(texture.uvSet ? mesh.uvs2 : mesh.uvs) || (tilts && mesh.topology !== 'triangles')) continue;
    textures.set(slot, texture);
  }
  return textures;
}

function alphaOf(material: Material, mesh: Mesh, textures: Textures): Alpha {
  if (material.model === 'shadow-catcher') return 'blend';
  if (material.alphaMode === 'mask' && material.alphaCutoff === 0) return 'opaque';
  if (material.alphaMode !== 'auto') return material.alphaMode;
  if (material.opacity < 1 || (material.vertexColors && vertexAlpha(mesh) !== 'opaque')) return 'blend';
  return textures.size > 0 ? moreFrame.code.mapsAlpha(textures) : 'opaque';
}

function vertexAlpha(mesh: Mesh): Alpha {
  return scanAlpha(mesh, mesh.version, mesh.colors ?? [], ALPHA_CHANNEL, 1);
}

function featuresOf(material: Material, mesh: Mesh, textures: Textures, alpha: Alpha, lit: boolean): Features {
  const triangles = mesh.topology === 'triangles';
  const normals = !!mesh.normals && !(triangles && material.shading === 'flat');
  const model = (triangles || normals ? material.model : 'unlit') as Features['model'];
  const perVertex = material.shading === 'vertex' && normals && lit && model !== 'unlit' && model !== 'shadow-catcher';
  const reads = (uvSet: number): boolean => [...textures.values()].some((texture) => texture.uvSet === uvSet);
  const opacityMap = textures.get('opacityMap');
  return {
    topology: mesh.topology,
    model,
    shading: perVertex ? 'vertex' : 'pixel',
    alpha: alpha === 'blend' && !lit ? 'mask' : alpha,
    doubleSided: material.doubleSided,
    normals,
    uvs: [reads(0), reads(1)],
    colors: material.vertexColors && !!mesh.colors,
    maps: textures.size > 0 ? moreFrame.code.mapFeatures(textures, alpha) : {},
    opacityChannel: opacityMap ? moreFrame.code.opacityChannel(opacityMap) : ALPHA_CHANNEL,
    mixesMap: material.mapMix !== undefined && textures.has('map'),
    mirrorsSky: material.reflectivity > 0,
  };
}

function packMaterial(
  material: Material,
  mesh: Mesh,
  textures: Textures,
  alpha: Alpha,
  space: ColorSpace,
): Float32Array {
  return MATERIAL.pack({
    diffuse: colorToRgb(material.diffuse, space),
    opacity: material.opacity,
    ambient: colorToRgb(material.ambient ?? material.diffuse, space),
    alphaCutoff: alpha === 'blend' ? FAINTEST_OPACITY : material.alphaCutoff,
    specular: colorToRgb(material.specular, space),
    shininess: material.shininess,
    emissive: colorToRgb(material.emissive, space),
    reflectivity: material.reflectivity,
    metallic: material.metallic,
    roughness: material.roughness,
    mapMix: material.mapMix ?? 1,
    normalScale: material.normalScale,
    bumpScale: material.bumpScale,
    occlusionStrength: material.occlusionStrength,
    width: mesh.topology === 'points' ? material.pointSize : material.lineWidth,
    unused: 0,
    placements: textures.size > 0 ? moreFrame.code.packPlacements(textures) : [],
  });
}

const modelNumbers = new WeakMap<object, number>();
let modelCount = 0;

/** Tells custom models apart in a key. */
function numberOf(model: object): number {
  const number = modelNumbers.get(model) ?? ++modelCount;
  modelNumbers.set(model, number);
  return number;
}
