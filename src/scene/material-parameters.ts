// The one table of a material's parameters. The `Material` class, the record that shaders read, the multiplying by
// maps, the scene file's schema, saving and the lab's inspector all follow from it.
import type { Color } from './color.ts';

/** The part of a map's texel that multiplies a parameter. `'rgb'` holds an sRGB colour, and the others plain numbers. */
export type Channel = 'rgb' | 'r' | 'g' | 'b' | 'a';

export interface Parameter {
  readonly kind: 'color' | 'number';
  /** `undefined` leaves it unset. */
  readonly initial: Color | number | undefined;
  /** The parameter whose value it has while it is unset. */
  readonly follows?: string;
  /** What a number may be. Without it, anything finite. */
  readonly range?: readonly [least: number, most: number] | 'positive';
  /** What the inspector's slider spans, where the range is open. */
  readonly usual?: readonly [least: number, most: number];
  /** The property that holds its map. Without a `channel`, the map is not a factor but has a formula of its own. */
  readonly map?: string;
  readonly channel?: Channel;
  /** The models that read it, where not all do. */
  readonly only?: 'classic' | 'ggx';
  /** In the inspector, which leaves out a parameter that has none. */
  readonly label?: string;
  /** Editors show it beside the key of a scene file. */
  readonly about: string;
}

const SHARE = [0, 1] as const;
const AT_LEAST_0 = [0, Infinity] as const;

// biome-ignore format: a row to a parameter
export const PARAMETERS = {
  diffuse: { kind: 'color', initial: [0.6, 0.6, 0.6], map: 'map', channel: 'rgb', label: 'Colour',
    about: 'The base colour.' },
  specular: { kind: 'color', initial: [0.25, 0.25, 0.25], map: 'specularMap', channel: 'rgb', only: 'classic', label: 'Specular colour',
    about: "The highlight's colour." },
  shininess: { kind: 'number', initial: 32, range: AT_LEAST_0, map: 'shininessMap', channel: 'r', only: 'classic', label: 'Shininess',
    about: "The highlight's exponent." },
  metallic: { kind: 'number', initial: 0, range: SHARE, map: 'metallicRoughnessMap', channel: 'b', only: 'ggx', label: 'Metallic',
    about: 'From a dielectric at 0 to a metal at 1.' },
  roughness: { kind: 'number', initial: 0.5, range: SHARE, map: 'metallicRoughnessMap', channel: 'g', only: 'ggx', label: 'Roughness',
    about: 'From a mirror at 0 to matt at 1.' },
  ambient: { kind: 'color', initial: undefined, follows: 'diffuse', map: 'map', channel: 'rgb', label: 'Ambient colour',
    about: 'The diffuse colour, unless it is given.' },
  emissive: { kind: 'color', initial: [0, 0, 0], map: 'emissiveMap', channel: 'rgb', label: 'Emissive colour',
    about: 'The light that the surface gives off.' },
  opacity: { kind: 'number', initial: 1, range: SHARE, map: 'opacityMap', label: 'Opacity',
    about: "Its map's alpha multiplies it, or green does where the picture has no alpha." },
  alphaCutoff: { kind: 'number', initial: 0.5, range: AT_LEAST_0,
    about: 'In "mask" mode, what is less opaque than this is cut out.' },
  reflectivity: { kind: 'number', initial: 0, range: SHARE, only: 'classic', label: 'Reflectivity',
    about: 'How much of the sky, or else of a studio, the specular colour mirrors.' },
  mapMix: { kind: 'number', initial: undefined, range: SHARE,
    about: 'When it is set, `map` multiplies nothing, and the colour is mix(texture, lit, mapMix).' },
  bumpScale: { kind: 'number', initial: 1, usual: [0, 5], map: 'bumpMap', label: 'Bump scale',
    about: "At 1, white in the bump map stands above black by a hundredth of the picture's width." },
  normalScale: { kind: 'number', initial: 1, usual: [0, 3], map: 'normalMap', label: 'Normal scale',
    about: 'How far the normal map tilts the normal.' },
  occlusionStrength: { kind: 'number', initial: 1, range: SHARE, map: 'occlusionMap', label: 'Occlusion strength',
    about: "How far the occlusion map's red channel dims the ambient term and the sky's light." },
  lineWidth: { kind: 'number', initial: 1.5, range: 'positive', about: 'In pixels.' },
  pointSize: { kind: 'number', initial: 3, range: 'positive', about: 'In pixels.' },
} as const satisfies Record<string, Parameter>;

type Table = typeof PARAMETERS;

export type ParameterName = keyof Table;
export type MapSlot = Extract<Table[ParameterName], { map: string }>['map'];

/** For each parameter, `OfColor` or `OfNumber`. */
export type PerParameter<OfColor, OfNumber> = {
  -readonly [Name in ParameterName]: Table[Name]['kind'] extends 'color' ? OfColor : OfNumber;
};

export type ParameterValues = {
  -readonly [Name in ParameterName]: PerParameter<Color, number>[Name] | Extract<Table[Name]['initial'], undefined>;
};

export interface ParameterRow extends Parameter {
  readonly name: ParameterName;
  readonly follows?: ParameterName;
  readonly map?: MapSlot;
}

export const PARAMETER_ROWS: readonly ParameterRow[] = /* @__PURE__ */ Object.entries(PARAMETERS).map(
  ([name, row]) => ({ name: name as ParameterName, ...row }),
);

export const MAP_SLOTS: readonly MapSlot[] = [
  .../* @__PURE__ */ new Set(PARAMETER_ROWS.flatMap(({ map }) => map ?? [])),
];

/** An object with an entry for each parameter. */
export function eachParameter<T>(entry: (row: ParameterRow) => T): Record<ParameterName, T> {
  return Object.fromEntries(PARAMETER_ROWS.map((row) => [row.name, entry(row)])) as Record<ParameterName, T>;
}

/** Whether a map's texels are colours, and so are stored in sRGB. */
export function holdsColor(slot: MapSlot): boolean {
  return PARAMETER_ROWS.some(({ map, channel }) => map === slot && channel === 'rgb');
}
