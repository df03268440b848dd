import { BARE_MESH } from './bare-mesh.ts';
import { between, type Check, finite, flag, instanceOf, oneOf, positive } from './checks.ts';
import { color } from './color.ts';
import { eachParameter, MAP_SLOTS, type MapSlot, type Parameter, type ParameterValues } from './material-parameters.ts';
import { Texture } from './texture.ts';
import { assign, type Properties, Tracked, track } from './tracked.ts';

export { MAP_SLOTS, type MapSlot };

export const MODELS = ['blinn-phong', 'phong', 'lambert', 'unlit', 'ggx', 'toon', 'gooch', 'shadow-catcher'] as const;
export const SHADINGS = ['pixel', 'vertex', 'flat'] as const;
export const ALPHA_MODES = ['auto', 'opaque', 'mask', 'blend'] as const;

export type ModelName = (typeof MODELS)[number];
export type Shading = (typeof SHADINGS)[number];
export type AlphaMode = (typeof ALPHA_MODES)[number];

/** A function of your own, typed as `ReflectionModel`. The scene only carries it to the shading code. */
export type CustomModel = (...inputs: never[]) => unknown;

export type MaterialOptions = Partial<Omit<Material, keyof Tracked | 'clone'>>;

/** `track`, below, makes good this promise of a property for each parameter and each map. */
const WithParameters = Tracked as new () => Tracked & ParameterValues & Record<MapSlot, Texture | undefined>;

/**
 * How a surface answers light. One material may serve any number of nodes.
 *
 * @example
 * const varnished = new Material({ diffuse: '#8a5a2b', specular: '#c0c0c0', shininess: 120 });
 * const steel = new Material({ model: 'ggx', metallic: 1, roughness: 0.3 });
 */
export class Material extends WithParameters {
  name = '';
  declare model: ModelName | CustomModel;
  declare shading: Shading;
  /** `'auto'` blends where the opacity or a map calls for it, and cuts out where alpha is only ever 0 or 1. */
  declare alphaMode: AlphaMode;
  declare doubleSided: boolean;
  /** Whether a mesh's colours multiply the ambient and diffuse terms. */
  declare vertexColors: boolean;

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

function checkOf({ kind, range }: Parameter): typeof color | Check<number> {
  if (kind === 'color') return color;
  if (range === 'positive') return positive;
  return range ? between(range[0], Math.min(range[1], Number.MAX_VALUE)) : finite;
}

track(Material, {
  model: ['blinn-phong', model],
  shading: ['pixel', oneOf(SHADINGS)],
  alphaMode: ['auto', oneOf(ALPHA_MODES)],
  doubleSided: [true, flag],
  vertexColors: [true, flag],
  ...(eachParameter((row) => [row.initial, checkOf(row)]) as unknown as Properties<ParameterValues>),
  ...Object.fromEntries(MAP_SLOTS.map((slot) => [slot, [undefined, instanceOf(Texture, 'a Texture')]])),
});

/** For a node that has none. */
export const DEFAULT_MATERIAL = /* @__PURE__ */ new Material(BARE_MESH);
