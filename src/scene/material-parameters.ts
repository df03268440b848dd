// The one table of a material's parameters. The `Material` class, the record that shaders read, the multiplying by
// maps, the scene file's schema, saving and the lab's inspector all follow from it.
import type { Color } from './color.ts';

/** The part of a map's texel that multiplies a parameter. `'rgb'` holds an sRGB colour, and the others plain numbers. */
export type Channel = 'rgb' | 'r' | 'g' | 'b' | 'a';

/** The optional parts of the physical model. Each is there, and costs anything, only where one of its `switches` is set. */
export type Layer =
  | 'specular'
  | 'clearcoat'
  | 'sheen'
  | 'anisotropy'
  | 'iridescence'
  | 'diffuseTransmission'
  | 'transmission'
  | 'volume'
  | 'dispersion';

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
  /** Whether it only sets its map's strength, and so does nothing without one. */
  readonly scalesMap?: boolean;
  /** The models that read it, where not all do. */
  readonly only?: 'classic' | 'ggx';
  /** The layer that reads it, and whether a value other than the initial one, or for the specular layer a map, switches that layer on. */
  readonly layer?: Layer;
  readonly switches?: boolean;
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
  shininess: { kind: 'number', initial: 32, range: AT_LEAST_0, usual: [1, 1000], map: 'shininessMap', channel: 'r', only: 'classic', label: 'Shininess',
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
  bumpScale: { kind: 'number', initial: 1, usual: [0, 5], map: 'bumpMap', scalesMap: true, label: 'Bump scale',
    about: "At 1, white in the bump map stands above black by a hundredth of the picture's width." },
  normalScale: { kind: 'number', initial: 1, usual: [0, 3], map: 'normalMap', scalesMap: true, label: 'Normal scale',
    about: 'How far the normal map tilts the normal.' },
  occlusionStrength: { kind: 'number', initial: 1, range: SHARE, map: 'occlusionMap', scalesMap: true, label: 'Occlusion strength',
    about: "How far the occlusion map's red channel dims the ambient term and the sky's light." },

  ior: { kind: 'number', initial: 1.5, range: AT_LEAST_0, usual: [1, 3], layer: 'specular', switches: true, label: 'Index of refraction',
    about: 'Sets how much a dielectric mirrors, and how far glass bends light. 0 mirrors all.' },
  specularStrength: { kind: 'number', initial: 1, range: SHARE, map: 'specularStrengthMap', channel: 'a', layer: 'specular', switches: true, label: 'Specular strength',
    about: "Scales a dielectric's reflection at every angle." },
  specularTint: { kind: 'color', initial: [1, 1, 1], map: 'specularTintMap', channel: 'rgb', layer: 'specular', switches: true, label: 'Specular tint',
    about: "Multiplies a dielectric's reflection head on." },
  clearcoat: { kind: 'number', initial: 0, range: SHARE, map: 'clearcoatMap', channel: 'r', layer: 'clearcoat', switches: true, label: 'Clearcoat',
    about: 'How much varnish lies over everything else.' },
  clearcoatRoughness: { kind: 'number', initial: 0, range: SHARE, map: 'clearcoatRoughnessMap', channel: 'g', layer: 'clearcoat', label: 'Clearcoat roughness',
    about: "The varnish's own roughness." },
  clearcoatNormalScale: { kind: 'number', initial: 1, usual: [0, 3], map: 'clearcoatNormalMap', scalesMap: true, layer: 'clearcoat', label: 'Clearcoat normal scale',
    about: "How far the varnish's own normal map tilts it." },
  sheenColor: { kind: 'color', initial: [0, 0, 0], map: 'sheenColorMap', channel: 'rgb', layer: 'sheen', switches: true, label: 'Sheen colour',
    about: 'The glow of fibres, as on velvet.' },
  sheenRoughness: { kind: 'number', initial: 0, range: SHARE, map: 'sheenRoughnessMap', channel: 'a', layer: 'sheen', label: 'Sheen roughness',
    about: 'From a thin rim at 0 to an even haze at 1.' },
  anisotropy: { kind: 'number', initial: 0, range: SHARE, map: 'anisotropyMap', channel: 'b', layer: 'anisotropy', switches: true, label: 'Anisotropy',
    about: "Stretches highlights along the tangent, as brushing does. Its map's red and green give a direction." },
  anisotropyRotation: { kind: 'number', initial: 0, usual: [0, 180], layer: 'anisotropy', label: 'Anisotropy rotation',
    about: 'Degrees, counter-clockwise from the tangent.' },
  iridescence: { kind: 'number', initial: 0, range: SHARE, map: 'iridescenceMap', channel: 'r', layer: 'iridescence', switches: true, label: 'Iridescence',
    about: 'How much of the surface has a thin film, like a soap bubble.' },
  iridescenceIor: { kind: 'number', initial: 1.3, range: [1, Infinity], usual: [1, 3], layer: 'iridescence', label: 'Film index of refraction',
    about: "The film's index of refraction." },
  iridescenceThickness: { kind: 'number', initial: 400, range: AT_LEAST_0, usual: [0, 1200], map: 'iridescenceThicknessMap', layer: 'iridescence', label: 'Film thickness',
    about: "In nanometres. With a map, where the map's green is 1." },
  iridescenceThicknessMin: { kind: 'number', initial: 100, range: AT_LEAST_0, layer: 'iridescence',
    about: "In nanometres, where the map's green is 0." },
  diffuseTransmission: { kind: 'number', initial: 0, range: SHARE, map: 'diffuseTransmissionMap', channel: 'a', layer: 'diffuseTransmission', switches: true, label: 'Diffuse transmission',
    about: 'The share of the diffuse light that goes through, as through a leaf.' },
  diffuseTransmissionColor: { kind: 'color', initial: [1, 1, 1], map: 'diffuseTransmissionColorMap', channel: 'rgb', layer: 'diffuseTransmission', label: 'Diffuse transmission colour',
    about: 'The colour of that light.' },
  transmission: { kind: 'number', initial: 0, range: SHARE, map: 'transmissionMap', channel: 'r', layer: 'transmission', switches: true, label: 'Transmission',
    about: 'How much of a dielectric is glass, which the base colour tints and the roughness frosts.' },
  thickness: { kind: 'number', initial: 0, range: AT_LEAST_0, usual: [0, 2], map: 'thicknessMap', channel: 'g', layer: 'volume', switches: true, label: 'Thickness',
    about: "Of the glass behind the surface, in the mesh's units. At 0 it is a thin wall, which bends no light." },
  attenuationColor: { kind: 'color', initial: [1, 1, 1], layer: 'volume', label: 'Attenuation colour',
    about: 'What white light becomes after the attenuation distance.' },
  attenuationDistance: { kind: 'number', initial: undefined, range: 'positive', usual: [0.01, 10], layer: 'volume', label: 'Attenuation distance',
    about: "In the scene's units. Unless it is set, the glass absorbs nothing." },
  dispersion: { kind: 'number', initial: 0, range: AT_LEAST_0, usual: [0, 10], layer: 'dispersion', switches: true, label: 'Dispersion',
    about: 'How far thick glass parts the colours: 20 over the Abbe number.' },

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
