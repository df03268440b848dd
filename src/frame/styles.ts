import {
  type ColorSpace,
  colorToRgb,
  MAP_SLOTS,
  type MapSlot,
  type Material,
  type Mesh,
  type Picture,
  type Texture,
} from '../scene/index.ts';
import { RADIANS_PER_DEGREE } from '../scene/matrix.ts';
import { pictureVersion } from '../scene/texture.ts';
import { MATERIAL, PLACEMENT } from '../shading/layouts.ts';
import type { Features, MapFeatures } from '../shading/shader.ts';

/** A material as it is drawn on one kind of mesh. It is replaced, never changed. */
export interface Style {
  readonly features: Features;
  /** Equal for equal features. */
  readonly key: string;
  /** A MATERIAL record. */
  readonly uniforms: Float32Array;
  /** The maps that `features` names. */
  readonly textures: ReadonlyMap<MapSlot, Texture>;
}

/** What a style takes from the frame. */
export interface StyleContext {
  readonly colorSpace: ColorSpace;
  /** False in the views that show a quantity, where a blend would mean nothing. */
  readonly lit: boolean;
}

/** Where surfaces do not blend, those that are clearer than this are left out. */
const FAINTEST_OPACITY = 0.02;
const ALPHA = 3;
const GREEN = 1;

const styles = new WeakMap<Material, { version: number; byUse: Map<string, Style> }>();

export function styleOf(material: Material, mesh: Mesh, context: StyleContext): Style {
  const version = MAP_SLOTS.reduce(
    (latest, slot) => Math.max(latest, textureVersion(material[slot])),
    material.version,
  );
  let known = styles.get(material);
  if (known?.version !== version) {
    known = { version, byUse: new Map() };
    styles.set(material, known);
  }
  const arrays = `${!!mesh.normals}${!!mesh.uvs}${!!mesh.uvs2}${mesh.colors && vertexAlpha(mesh)}`;
  const use = `${mesh.topology}${arrays}${context.colorSpace}${context.lit}`;
  const style = known.byUse.get(use) ?? createStyle(material, mesh, context);
  known.byUse.set(use, style);
  return style;
}

function textureVersion(texture: Texture | undefined): number {
  return texture ? Math.max(texture.version, pictureVersion(texture.picture)) : 0;
}

function createStyle(material: Material, mesh: Mesh, { colorSpace, lit }: StyleContext): Style {
  const textures = new Map<MapSlot, Texture>();

  for (const slot of MAP_SLOTS) {
    const texture = material[slot];
    const tilts = slot === 'normalMap' || slot === 'bumpMap';
    if (!texture || !(texture.uvSet ? mesh.uvs2 : mesh.uvs) || (tilts && mesh.topology !== 'triangles')) continue;
    textures.set(slot, texture);
  }
  const colors = material.vertexColors && !!mesh.colors;
  const alpha = alphaOf(material, textures, colors ? vertexAlpha(mesh) : 'opaque');
  const maps: Partial<Record<MapSlot, MapFeatures>> = {};
  for (const [slot, { uvSet, wrapU, wrapV, filter, picture }] of textures) {
    const premultiplied = slot === 'map' && alpha !== 'opaque' && pictureAlpha(picture) !== 'opaque';
    maps[slot] = { uvSet, wrap: [wrapU, wrapV], nearest: filter === 'nearest', premultiplied };
  }
  const faceted = mesh.topology === 'triangles' && material.shading === 'flat';
  const normals = !!mesh.normals && !faceted;
  const model = (mesh.topology === 'triangles' || normals ? material.model : 'unlit') as Features['model'];
  const perVertex = material.shading === 'vertex' && normals && lit && model !== 'unlit' && model !== 'shadow-catcher';
  const reads = (uvSet: number): boolean => [...textures.values()].some((texture) => texture.uvSet === uvSet);
  const opacityMap = textures.get('opacityMap');
  const features: Features = {
    topology: mesh.topology,
    model,
    shading: perVertex ? 'vertex' : 'pixel',
    alpha: alpha === 'blend' && !lit ? 'mask' : alpha,
    doubleSided: material.doubleSided,
    normals,
    uvs: [reads(0), reads(1)],
    colors,
    maps,
    opacityChannel: opacityMap && pictureAlpha(opacityMap.picture) !== 'opaque' ? ALPHA : GREEN,
    mixesMap: material.mapMix !== undefined && textures.has('map'),
    mirrorsSky: material.reflectivity > 0,
  };
  const key = JSON.stringify(features, (_, value) => (typeof value === 'function' ? numberOf(value) : value));
  return { features, key, textures, uniforms: packMaterial(material, features, alpha, colorSpace) };
}

function packMaterial(material: Material, { topology }: Features, alpha: Alpha, space: ColorSpace): Float32Array {
  const placements = MAP_SLOTS.flatMap((slot) => [...packPlacement(material[slot])]);
  const { opacity, shininess, reflectivity, metallic, roughness, normalScale, bumpScale, occlusionStrength } = material;
  return MATERIAL.pack({
    ...{ opacity, shininess, reflectivity, metallic, roughness, normalScale, bumpScale, occlusionStrength, placements },
    diffuse: colorToRgb(material.diffuse, space),
    ambient: colorToRgb(material.ambient ?? material.diffuse, space),
    specular: colorToRgb(material.specular, space),
    emissive: colorToRgb(material.emissive, space),
    alphaCutoff: alpha === 'blend' ? FAINTEST_OPACITY : material.alphaCutoff,
    mapMix: material.mapMix ?? 1,
    width: topology === 'points' ? material.pointSize : material.lineWidth,
    unused: 0,
  });
}

function packPlacement(texture: Texture | undefined): Float32Array {
  if (!texture) return new Float32Array(PLACEMENT.floats);
  const { offset, scale, rotation, picture } = texture;
  const [cos, sin] = [Math.cos(rotation * RADIANS_PER_DEGREE), Math.sin(rotation * RADIANS_PER_DEGREE)];
  return PLACEMENT.pack({
    x: [cos * scale[0], -sin * scale[1], offset[0]],
    y: [-sin * scale[0], -cos * scale[1], 1 - offset[1]],
    width: picture.width,
    height: picture.height,
  });
}

type Alpha = Features['alpha'];

function alphaOf(material: Material, textures: Style['textures'], vertices: Alpha): Alpha {
  if (material.model === 'shadow-catcher') return 'blend';
  if (material.alphaMode === 'mask' && material.alphaCutoff === 0) return 'opaque';
  if (material.alphaMode !== 'auto') return material.alphaMode;
  if (material.opacity < 1 || vertices !== 'opaque') return 'blend';
  const [map, opacityMap] = [textures.get('map'), textures.get('opacityMap')];
  const kinds = [map && pictureAlpha(map.picture), opacityMap && opacityMapAlpha(opacityMap.picture)];
  return kinds.includes('blend') ? 'blend' : kinds.includes('mask') ? 'mask' : 'opaque';
}

const scans = new WeakMap<object, { version: number; byChannel: Alpha[] }>();

/** Whether every fourth value from `channel` on is `full`, is either that or 0, or is anything between. */
function scan(owner: object, version: number, values: ArrayLike<number>, channel: number, full: number): Alpha {
  const known = scans.get(owner);
  const byChannel = known?.version === version ? known.byChannel : [];
  scans.set(owner, { version, byChannel });
  byChannel[channel] ??= classify(values, channel, full);
  return byChannel[channel];
}

function classify(values: ArrayLike<number>, channel: number, full: number): Alpha {
  let kind: Alpha = 'opaque';
  for (let i = channel; i < values.length; i += 4) {
    if (values[i] >= full) continue;
    if (values[i] > 0) return 'blend';
    kind = 'mask';
  }
  return kind;
}

function pictureAlpha(picture: Picture, channel = ALPHA): Alpha {
  return scan(picture, pictureVersion(picture), picture.data, channel, 255);
}

function opacityMapAlpha(picture: Picture): Alpha {
  return pictureAlpha(picture, pictureAlpha(picture) === 'opaque' ? GREEN : ALPHA);
}

function vertexAlpha(mesh: Mesh): Alpha {
  return scan(mesh, mesh.version, mesh.colors ?? [], ALPHA, 1);
}

const modelNumbers = new WeakMap<object, number>();
let modelCount = 0;

function numberOf(model: object): number {
  const number = modelNumbers.get(model) ?? ++modelCount;
  modelNumbers.set(model, number);
  return number;
}
