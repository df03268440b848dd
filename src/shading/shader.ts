// What a shader is specialised by, and what a backend hands to the shading functions.
import type { Float, Index, Vec2, Vec3, Vec4 } from '../language/index.ts';
import type { Fields } from '../language/layout.ts';
import type { MapSlot, ModelName, Shading, Term, ToneMapping, Topology, View, Wrap } from '../scene/index.ts';
import type { Attribute } from '../scene/mesh.ts';
import type { FRAME, INSTANCE, LIGHT, MATERIAL, PLACEMENT, SHADOW_VIEW } from './layouts.ts';
import type { ReflectionModel } from './models/incidence.ts';

export type FrameFields = Fields<typeof FRAME>;
export type MaterialFields = Fields<typeof MATERIAL>;
export type PlacementFields = Fields<typeof PLACEMENT>;
export type LightFields = Fields<typeof LIGHT>;
export type ShadowViewFields = Fields<typeof SHADOW_VIEW>;

/** An INSTANCE record, and what follows from it. */
export interface InstanceFields extends Fields<typeof INSTANCE> {
  readonly id: Float;
  /** -1 where the transform mirrors, and otherwise 1. */
  readonly handedness: Float;
  /** The axes, and their inverse transpose, each but for a factor above 0. */
  readonly tangentAxes: readonly [Vec3, Vec3, Vec3];
  readonly normalAxes: readonly [Vec3, Vec3, Vec3];
}

/** What the lights of one group have in common. A flag is set where any of them needs it. */
export interface LightKind {
  readonly directional: boolean;
  readonly shadowed: boolean;
  /** Every one has a range, so that a backend may leave out those that do not reach. */
  readonly culled: boolean;
  /** The one term of the attenuation that all of them have, or `'mixed'`. */
  readonly falloff: 'constant' | 'quadratic' | 'mixed';
  readonly ranged: boolean;
  /** Set by a backend that passes few lights out of range, so that a test for them would not pay. */
  readonly nearby?: boolean;
  readonly spot: boolean;
  /** Whether a highlight has another colour than its light. */
  readonly tinted: boolean;
  readonly ambient: boolean;
}

/** The choices that hold for every surface in a raster pass. */
export interface PassFeatures {
  /** `'data'` gives exact numbers in place of colours. */
  readonly view: Exclude<View, 'highlights' | 'wireframe'> | 'data';
  readonly terms: readonly Term[];
  readonly infiniteViewer: boolean;
  /** Whether the picture is encoded in sRGB. */
  readonly encodes: boolean;
  /** `undefined` keeps the light as it is, however bright. */
  readonly toneMapping: ToneMapping | undefined;
  readonly transparent: boolean;
  readonly sky: 'none' | 'procedural' | 'picture';
  readonly lights: readonly LightKind[];
}

export interface MapFeatures {
  /** Its place among the material's maps, and among their images, which maps may share. */
  readonly index: number;
  readonly image: number;
  readonly uvSet: number;
  readonly wrap: readonly [Wrap, Wrap];
  readonly nearest: boolean;
  readonly isSrgb: boolean;
  /** Stored times its alpha, so that the colour of its holes does not seep into their rims. */
  readonly premultiplied: boolean;
  /** Its coarser mip levels hold, in place of alpha, the share of the texels that pass the alpha test. */
  readonly holdsCoverage: boolean;
}

/** The choices that come from a material and the mesh that it is on. */
export interface MaterialFeatures {
  readonly topology: Topology;
  readonly model: ModelName | ReflectionModel;
  readonly shading: Shading;
  readonly alpha: 'opaque' | 'mask' | 'blend';
  readonly doubleSided: boolean;
  /** The mesh's arrays that are read. */
  readonly attributes: readonly Attribute[];
  readonly maps: Readonly<Partial<Record<MapSlot, MapFeatures>>>;
  /** The channel of the opacity map that holds the opacity. */
  readonly opacityChannel: number;
  readonly mixesMap: boolean;
  readonly mirrorsSky: boolean;
}

/** The memory that a backend reads for the shading functions. */
export interface Fetches {
  /** A trilinear sample of the sky's equirectangular map. `at` runs from 0 to 1, top down. */
  sky(at: Vec2, level: Float): Vec3;
  shadowView(index: Index): ShadowViewFields;
  /** The square of SHADOW_TAPS depths each way, row by row, whose top left is the texel `corner` of shadow map `layer`. */
  shadowDepths(layer: Float, corner: Vec2): readonly Float[];
}

/** What shading reads that belongs to no material. */
export interface FrameShader {
  readonly pass: PassFeatures;
  readonly frame: FrameFields;
  readonly fetch: Fetches;
}

/** All that shading reads, apart from the point and the light. */
export interface Shader extends FrameShader {
  readonly features: MaterialFeatures;
  /** The float at an offset into the material's record: a MATERIAL, and then a PLACEMENT for each map. */
  materialFloat(offset: number): Float;
  /** A trilinear sample of a map, in linear light. `at` runs from 0 to 1, top down. */
  fetchMap(slot: MapSlot, at: Vec2, level: Float): Vec4;
}

/** Under vertex shading, the light that the map multiplies is kept apart from the rest. */
export function keepsApart({ maps, mixesMap }: MaterialFeatures): boolean {
  return !!maps.map && !mixesMap;
}

/** How many values of light each vertex hands to the pixels. */
export function vertexLightCount(features: MaterialFeatures): number {
  if (features.shading !== 'vertex') return 0;
  return keepsApart(features) ? 12 : 6;
}
