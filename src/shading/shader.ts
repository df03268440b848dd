// What a shader is specialised by, and what a backend hands to the shading functions.
import type { MapSlot, ModelName, Shading, Term, Topology, View, Wrap } from '../scene/index.ts';
import type { Float, Index, Mask, Vec2, Vec3, Vec4 } from '../trace/index.ts';
import type { Fields } from '../trace/layout.ts';
import type { FRAME, INSTANCE, LIGHT, MATERIAL, SHADOW_VIEW } from './layouts.ts';
import type { ReflectionModel } from './models/reflection.ts';

export type FrameFields = Fields<typeof FRAME>;
export type MaterialFields = Fields<typeof MATERIAL>;
export type LightFields = Fields<typeof LIGHT>;
export type ShadowViewFields = Fields<typeof SHADOW_VIEW>;

/** An INSTANCE record, and what follows from it. */
export interface InstanceFields extends Fields<typeof INSTANCE> {
  readonly id: Float;
  /** -1 where the transform mirrors, and otherwise 1. */
  readonly handedness: Float;
  /** The inverse transpose of the axes, but for a factor above 0. */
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

/** The choices that hold for a whole frame. */
export interface Look {
  /** `'data'` gives exact numbers in place of colours. */
  readonly view: Exclude<View, 'highlights' | 'wireframe'> | 'data';
  readonly terms: readonly Term[];
  readonly infiniteViewer: boolean;
  /** Whether colour textures are decoded from sRGB. */
  readonly decodes: boolean;
  readonly encodes: boolean;
  readonly toneMaps: boolean;
  readonly transparent: boolean;
  readonly sky: 'none' | 'procedural' | 'picture';
  readonly lights: readonly LightKind[];
}

export interface MapFeatures {
  readonly uvSet: number;
  readonly wrap: readonly [Wrap, Wrap];
  readonly nearest: boolean;
  /** Stored times its alpha, so that the colour of its holes does not seep into their rims. */
  readonly premultiplied: boolean;
}

/** The choices that come from a material and the mesh that it is on. */
export interface Features {
  readonly topology: Topology;
  readonly model: ModelName | ReflectionModel;
  readonly shading: Shading;
  readonly alpha: 'opaque' | 'mask' | 'blend';
  readonly doubleSided: boolean;
  /** Which of the mesh's arrays are read. */
  readonly normals: boolean;
  readonly uvs: readonly [first: boolean, second: boolean];
  readonly colors: boolean;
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
  readonly look: Look;
  readonly frame: FrameFields;
  readonly fetch: Fetches;
}

/** All that shading reads, apart from the point and the light. */
export interface Shader extends FrameShader {
  readonly features: Features;
  readonly material: MaterialFields;
  /** A trilinear sample of a map, in linear light. `at` runs from 0 to 1, top down. */
  fetchMap(slot: MapSlot, at: Vec2, level: Float): Vec4;
}

/** A value, and how much it changes from one pixel to the next on the right and to the next below. */
export interface Sloped<T> {
  readonly at: T;
  readonly dx: T;
  readonly dy: T;
}

/** The mesh's attributes at one pixel or vertex. Those that `Features` does not name are never read. */
export interface SurfacePoint {
  readonly position: Sloped<Vec3>;
  /** Of the front side; not necessarily unit length. */
  readonly normal: Vec3;
  readonly front: Mask;
  readonly uvs: readonly Sloped<Vec2>[];
  readonly color: Vec4;
  /** Under vertex shading, the interpolated light of the front side and then of the back. */
  readonly lit: readonly Float[];
  readonly id: Float;
}

/** The maps whose texels are colours, and so are stored in sRGB. */
export function holdsColor(slot: MapSlot): boolean {
  return slot === 'map' || slot === 'specularMap' || slot === 'emissiveMap';
}

/** Under vertex shading, the light that the map multiplies is kept apart from the rest. */
export function keepsApart({ maps, mixesMap }: Features): boolean {
  return !!maps.map && !mixesMap;
}

/** How many values each vertex hands to the pixels. */
export function vertexLightCount(features: Features): number {
  if (features.shading !== 'vertex') return 0;
  return keepsApart(features) ? 12 : 6;
}
