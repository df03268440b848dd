import { between, type Check, finite, flag, instanceOf, oneOf, positive } from './checks.ts';
import { type Color, color } from './color.ts';
import { Texture } from './texture.ts';
import { assign, Tracked, track } from './tracked.ts';

export const MODELS = ['blinn-phong', 'phong', 'lambert', 'unlit', 'ggx', 'toon', 'gooch', 'shadow-catcher'] as const;
export const SHADINGS = ['pixel', 'vertex', 'flat'] as const;
export const ALPHA_MODES = ['auto', 'opaque', 'mask', 'blend'] as const;
export const MAP_SLOTS = [
  'map',
  'specularMap',
  'shininessMap',
  'emissiveMap',
  'opacityMap',
  'normalMap',
  'bumpMap',
  'metallicRoughnessMap',
  'occlusionMap',
] as const;

export type ModelName = (typeof MODELS)[number];
export type Shading = (typeof SHADINGS)[number];
export type AlphaMode = (typeof ALPHA_MODES)[number];
export type MapSlot = (typeof MAP_SLOTS)[number];

/** A function of your own, typed as `ReflectionModel`. The scene only carries it to the shading code. */
export type CustomModel = (...inputs: never[]) => unknown;

export type MaterialOptions = Partial<Omit<Material, keyof Tracked | 'clone'>>;

/** How a surface answers light. One material may serve any number of nodes. */
export class Material extends Tracked {
  name = '';
  declare model: ModelName | CustomModel;
  declare shading: Shading;
  /** The base colour. */
  declare diffuse: Color;
  /** Follows `diffuse` until it is set. */
  declare ambient: Color | undefined;
  declare specular: Color;
  declare emissive: Color;
  declare shininess: number;
  /** How much of the sky, or else of a studio, the specular colour mirrors: 0 to 1. `ggx` always mirrors it. */
  declare reflectivity: number;
  /** For the `ggx` model, 0 to 1. */
  declare metallic: number;
  /** For the `ggx` model, 0 to 1. */
  declare roughness: number;
  declare opacity: number;
  /** `'auto'` blends where the opacity or a map calls for it, and cuts out where alpha is only ever 0 or 1. */
  declare alphaMode: AlphaMode;
  /** In `'mask'` mode, what is less opaque than this is cut out. */
  declare alphaCutoff: number;
  declare doubleSided: boolean;
  /** Whether a mesh's colours multiply the ambient and diffuse terms. */
  declare vertexColors: boolean;
  /** In pixels. */
  declare lineWidth: number;
  /** In pixels. */
  declare pointSize: number;

  /** Multiplies the ambient and diffuse terms, and the opacity by its alpha. */
  declare map: Texture | undefined;
  /** When set, `map` multiplies nothing, and the colour is `mix(texture, lit, mapMix)`. */
  declare mapMix: number | undefined;
  declare specularMap: Texture | undefined;
  /** Its red channel multiplies the shininess. */
  declare shininessMap: Texture | undefined;
  declare emissiveMap: Texture | undefined;
  /** Multiplies the opacity by its alpha, or by its green channel where it has no alpha. */
  declare opacityMap: Texture | undefined;
  /** In tangent space, with green towards the top of the picture. */
  declare normalMap: Texture | undefined;
  declare normalScale: number;
  /** Heights, from its red channel. */
  declare bumpMap: Texture | undefined;
  /** At 1, white stands above black by a hundredth of the picture's width on the surface. */
  declare bumpScale: number;
  /** Green multiplies the roughness and blue the metallic factor, as in glTF. */
  declare metallicRoughnessMap: Texture | undefined;
  /** Its red channel dims the ambient term and the sky's light. */
  declare occlusionMap: Texture | undefined;
  declare occlusionStrength: number;

  constructor(options: MaterialOptions = {}) {
    super();
    assign(this, options);
  }

  /** A copy that shares this material's textures. */
  clone(changes: MaterialOptions = {}): Material {
    return new Material({ name: this.name, ...this.values, ...changes });
  }
}

const model: Check<ModelName | CustomModel> = (value, name) =>
  typeof value === 'function' ? value : oneOf(MODELS)(value, name);
const share = between(0, 1);

track(Material, {
  model: ['blinn-phong', model],
  shading: ['pixel', oneOf(SHADINGS)],
  diffuse: [[0.6, 0.6, 0.6], color],
  ambient: [undefined, color],
  specular: [[0.25, 0.25, 0.25], color],
  emissive: [[0, 0, 0], color],
  shininess: [32, between(0)],
  reflectivity: [0, share],
  metallic: [0, share],
  roughness: [0.5, share],
  opacity: [1, share],
  alphaMode: ['auto', oneOf(ALPHA_MODES)],
  alphaCutoff: [0.5, between(0)],
  doubleSided: [true, flag],
  vertexColors: [true, flag],
  lineWidth: [1.5, positive],
  pointSize: [3, positive],
  mapMix: [undefined, share],
  normalScale: [1, finite],
  bumpScale: [1, finite],
  occlusionStrength: [1, share],
  ...Object.fromEntries(MAP_SLOTS.map((slot) => [slot, [undefined, instanceOf(Texture, 'a Texture')]])),
});

/** For a node that has none. */
export const DEFAULT_MATERIAL = /* @__PURE__ */ new Material({
  name: 'default',
  diffuse: [0.33, 0.39, 0.48],
  specular: [0.55, 0.55, 0.55],
  shininess: 60,
});
