import {
  type Color,
  type ColorSpace,
  colorToRgb,
  MAP_SLOTS,
  type MapSlot,
  type Material,
  type Mesh,
  type Texture,
} from '../scene/index.ts';
import { holdsColor, type Layer, PARAMETER_ROWS, type ParameterRow } from '../scene/material-parameters.ts';
import { ATTRIBUTES, type Attribute, UV_SETS } from '../scene/mesh.ts';
import { pictureVersion } from '../scene/texture.ts';
import { MATERIAL, PLACEMENT } from '../shading/layouts.ts';
import type { MapFeatures, MaterialFeatures, PhysicalModel } from '../shading/shader.ts';
import type { Image } from './images.ts';
import {
  ALPHA_CHANNEL,
  type Alpha,
  type MapUse,
  Pictures,
  packPlacement,
  scanAlpha,
  type Textures,
} from './material-maps.ts';
import { Memo } from './memo.ts';

/** A material as it is drawn on one kind of mesh. It is replaced, never changed. */
export interface PackedMaterial {
  readonly features: MaterialFeatures;
  /** Equal for equal features. */
  readonly key: string;
  /** A MATERIAL record, and then a PLACEMENT for each map. */
  readonly uniforms: Float32Array;
  /** The maps' images, each once. */
  readonly images: readonly Image[];
  /** The same object in this one and in those that replace it, so that a backend can reuse its buffer. */
  readonly identity: object;
}

/** What a material takes from the frame. */
export interface MaterialContext {
  readonly colorSpace: ColorSpace;
  /** False in the views that show a quantity, where a blend would mean nothing. */
  readonly lit: boolean;
  /** Set where any material is `ggx`. */
  readonly physical: PhysicalModel | undefined;
}

/** Where surfaces do not blend, those that are clearer than this are left out. */
const FAINTEST_OPACITY = 0.02;

/** When a material, or one of its maps, last changed. */
export function materialVersion(material: Material): number {
  return MAP_SLOTS.reduce((latest, slot) => Math.max(latest, textureVersion(material[slot])), material.version);
}

function textureVersion(texture: Texture | undefined): number {
  return texture ? Math.max(texture.version, pictureVersion(texture.picture)) : 0;
}

/** Packs materials, again only when they change. */
export class Materials {
  readonly #packed = new Memo<Material, PackedMaterial>();
  readonly #identities = new Memo<Material, object>();
  readonly #vertexAlphas = new Memo<Mesh, Alpha>();
  readonly #pictures = new Pictures();
  /** Tells users' models apart in a key. */
  readonly #modelNumbers = new Memo<object, number>();
  #modelCount = 0;

  packed(material: Material, mesh: Mesh, context: MaterialContext): PackedMaterial {
    const arrays = ATTRIBUTES.reduce((bits, name) => bits * 2 + Number(!!mesh[name]), 0);
    const use = `${mesh.topology}${arrays}${this.#vertexAlpha(mesh)}${context.colorSpace}${context.lit}`;
    const pack = (): PackedMaterial => ({
      ...this.#pack(material, mesh, context),
      identity: this.#identities.get(material, 0, () => ({}), use),
    });
    return this.#packed.get(material, materialVersion(material), pack, use);
  }

  #pack(
    material: Material,
    mesh: Mesh,
    { colorSpace, lit, physical }: MaterialContext,
  ): Omit<PackedMaterial, 'identity'> {
    const layers = layersOf(material);
    const textures = usableTextures(material, mesh, layers);
    const alpha = this.#alphaOf(material, mesh, textures);
    const images: Image[] = [];
    const maps = Array.from(textures, ([slot, texture], index): [MapSlot, MapFeatures] => {
      const use = this.#useOf(material, slot, alpha, colorSpace);
      const image = this.#pictures.imageOf(texture.picture, use);
      if (!images.includes(image)) images.push(image);
      return [
        slot,
        {
          index,
          image: images.indexOf(image),
          ...samplingOf(texture, use, material.model === 'ggx' && holdsColor(slot)),
        },
      ];
    });
    const features: MaterialFeatures = {
      ...lightingFeatures(material, mesh, textures, layers, lit),
      physical: material.model === 'ggx' ? physical : undefined,
      alpha: alpha === 'blend' && !lit ? 'mask' : alpha,
      maps: Object.fromEntries(maps),
      opacityChannel: this.#alphaChannel('opacityMap', textures.get('opacityMap')),
    };
    const numbered = (_: string, value: unknown): unknown =>
      typeof value === 'function' ? this.#modelNumbers.get(value, 0, () => ++this.#modelCount) : value;
    const uniforms = packRecord(material, textures, colorSpace);
    if (alpha === 'blend') uniforms[MATERIAL.at.alphaCutoff] = FAINTEST_OPACITY;
    return { features, key: JSON.stringify(features, numbered), uniforms, images };
  }

  #alphaOf(material: Material, mesh: Mesh, textures: Textures): Alpha {
    if (material.model === 'shadow-catcher') return 'blend';
    if (material.alphaMode === 'mask' && material.alphaCutoff === 0) return 'opaque';
    if (material.alphaMode !== 'auto') return material.alphaMode;
    if (material.opacity < 1 || (material.vertexColors && this.#vertexAlpha(mesh) !== 'opaque')) return 'blend';
    const kinds = Array.from(textures, ([slot, texture]) => this.#mapAlpha(slot, texture));
    return kinds.includes('blend') ? 'blend' : kinds.includes('mask') ? 'mask' : 'opaque';
  }

  #vertexAlpha(mesh: Mesh): Alpha {
    const { colors, version } = mesh;
    return colors ? this.#vertexAlphas.get(mesh, version, () => scanAlpha(colors, ALPHA_CHANNEL, 1)) : 'opaque';
  }

  #alphaChannel(slot: MapSlot, texture: Texture | undefined): number {
    return slot === 'opacityMap' && texture ? this.#pictures.opacityChannel(texture.picture) : ALPHA_CHANNEL;
  }

  /** How see-through a map makes a surface. */
  #mapAlpha(slot: MapSlot, texture: Texture): Alpha {
    if (slot !== 'map' && slot !== 'opacityMap') return 'opaque';
    return this.#pictures.alphaOf(texture.picture, this.#alphaChannel(slot, texture));
  }

  #useOf(material: Material, slot: MapSlot, alpha: Alpha, colorSpace: ColorSpace): MapUse {
    const texture = material[slot] as Texture;
    const hasHoles = alpha !== 'opaque' && this.#mapAlpha(slot, texture) !== 'opaque';
    const cutoff = Math.min(material.alphaCutoff / material.opacity, 2);
    return {
      isSrgb: colorSpace === 'srgb' && holdsColor(slot),
      premultiplied: hasHoles && slot === 'map',
      mipmaps: texture.mipmaps,
      alphaTest: hasHoles && alpha === 'mask' ? { channel: this.#alphaChannel(slot, texture), cutoff } : undefined,
    };
  }
}

/** The layers that a material has switched on. */
function layersOf(material: Material): Layer[] {
  if (material.model !== 'ggx') return [];
  const isSet = ({ name, kind, initial }: ParameterRow): boolean =>
    kind === 'color' ? `${colorToRgb(material[name] as Color)}` !== `${initial}` : material[name] !== initial;
  // Only the specular layer's parameters start above 0, where a map has something to multiply.
  const switchesOn = (row: ParameterRow): boolean =>
    !!row.switches && (isSet(row) || (row.layer === 'specular' && !!row.map && !!material[row.map]));
  return [...new Set(PARAMETER_ROWS.filter(switchesOn).map(({ layer }) => layer as Layer))];
}

const TILTING_SLOTS: readonly MapSlot[] = ['normalMap', 'bumpMap', 'clearcoatNormalMap'];

/** A map needs its layer and its set of UVs, and one that tilts the normal needs a surface. */
function usableTextures(material: Material, mesh: Mesh, layers: readonly Layer[]): Textures {
  const textures = new Map<MapSlot, Texture>();
  for (const { map: slot, layer } of PARAMETER_ROWS) {
    const texture = slot && material[slot];
    if (!texture || !mesh[UV_SETS[texture.uvSet]] || (layer && !layers.includes(layer))) continue;
    if (TILTING_SLOTS.includes(slot) && mesh.topology !== 'triangles') continue;
    textures.set(slot, texture);
  }
  return textures;
}

function samplingOf(texture: Texture, use: MapUse, isPhysicalColor: boolean): Omit<MapFeatures, 'index' | 'image'> {
  const { uvSet, wrapU, wrapV, filter, mipmaps } = texture;
  const { isSrgb, premultiplied, alphaTest } = use;
  const nearest = filter === 'nearest';
  const anisotropic = mipmaps && (texture.anisotropic ?? isPhysicalColor);
  return {
    uvSet,
    wrap: [wrapU, wrapV],
    nearest,
    mipmaps,
    anisotropic,
    isSrgb,
    premultiplied,
    holdsCoverage: !!alphaTest,
  };
}

function lightingFeatures(
  material: Material,
  mesh: Mesh,
  textures: Textures,
  layers: readonly Layer[],
  lit: boolean,
): Omit<MaterialFeatures, 'alpha' | 'maps' | 'opacityChannel'> {
  const triangles = mesh.topology === 'triangles';
  const normals = !!mesh.normals && !(triangles && material.shading === 'flat');
  const model = (triangles || normals ? material.model : 'unlit') as MaterialFeatures['model'];
  const perVertex =
    material.shading === 'vertex' &&
    normals &&
    lit &&
    model !== 'unlit' &&
    model !== 'shadow-catcher' &&
    !layers.includes('transmission');
  const brushed = layers.includes('anisotropy');
  const wanted: Partial<Record<Attribute, boolean>> = {
    uvs: brushed && triangles && !normals,
    ...Object.fromEntries(Array.from(textures.values(), ({ uvSet }) => [UV_SETS[uvSet], true])),
    positions: true,
    normals,
    tangents: normals && (brushed || textures.has('normalMap') || textures.has('clearcoatNormalMap')),
    colors: material.vertexColors,
  };
  return {
    topology: mesh.topology,
    model,
    layers: model === 'ggx' ? layers : [],
    shading: perVertex ? 'vertex' : 'pixel',
    doubleSided: material.doubleSided,
    attributes: ATTRIBUTES.filter((name) => wanted[name] && mesh[name]),
    mixesMap: material.mapMix !== undefined && textures.has('map'),
    mirrorsSky: material.reflectivity > 0,
  };
}

function packRecord(material: Material, textures: Textures, space: ColorSpace): Float32Array {
  const record = new Float32Array(MATERIAL.floats + textures.size * PLACEMENT.floats);
  for (const { name, kind, follows } of PARAMETER_ROWS) {
    const value = material[name] ?? (follows && material[follows]) ?? 0;
    if (kind === 'color') record.set(colorToRgb(value as Color, space), MATERIAL.at[name]);
    else record[MATERIAL.at[name]] = value as number;
  }
  for (const [index, texture] of [...textures.values()].entries()) {
    record.set(packPlacement(texture), MATERIAL.floats + index * PLACEMENT.floats);
  }
  return record;
}
