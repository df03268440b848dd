// What a shader is specialised by, and what a backend hands to the shading functions.

import type { Float, Index, Mask, Vec2, Vec3, Vec4 } from '../language/index.ts';
import type { Fields } from '../language/layout.ts';
import type { MapSlot, ModelName, Shading, Term, Topology, View, Wrap } from '../scene/index.ts';
import type { Layer } from '../scene/material-parameters.ts';
import type { Attribute } from '../scene/mesh.ts';
import type { PresentFeatures } from './color.ts';
import type { Geometry, Orientation } from './geometry.ts';
import type { FRAME, INSTANCE, LIGHT, MATERIAL, PLACEMENT, SHADOW_VIEW } from './layouts.ts';
import type { Cone, Lobe } from './lobes/lobe.ts';
import type { ReflectionModel } from './models/incidence.ts';
import type { PassInput } from './pass-inputs.ts';

export type FrameFields = Fields<typeof FRAME>;
export type MaterialFields = Fields<typeof MATERIAL>;
export type PlacementFields = Fields<typeof PLACEMENT>;
export type LightFields = Fields<typeof LIGHT>;
export type ShadowViewFields = Fields<typeof SHADOW_VIEW>;

/** An INSTANCE record, and what follows from it. */
export interface InstanceFields extends Fields<typeof INSTANCE> {
  readonly id: Float;
  /** The mean length of its axes. */
  readonly scale: Float;
  /** -1 where the transform mirrors, and otherwise 1. */
  readonly handedness: Float;
  /** The axes, and their inverse transpose, each but for a factor above 0. */
  readonly tangentAxes: readonly [Vec3, Vec3, Vec3];
  readonly normalAxes: readonly [Vec3, Vec3, Vec3];
}

/** What the lights of one group have in common. A flag is set where any of them needs it. */
export interface LightKind {
  readonly directional: boolean;
  /** A sun with an angular radius and a bulb with a radius are `'round'`. A sun without one counts as a `'point'`. */
  readonly shape: 'point' | 'round' | 'rectangle';
  readonly shadowed: boolean;
  /** Whether any of them may look narrower than NARROW_LIGHT. Shaders for the others are shorter. */
  readonly narrow: boolean;
  /** Set for a sun that casts a soft shadow, where no other does. */
  readonly alone: boolean;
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

/**
 * What a pass does with glass. A frame that has some draws it `alone` to find the nearest, then what lies behind that
 * with the glass `hidden`, then the same with the further glass, which is `peeled`, and at last the picture, where it is
 * `shown`. In a shadow map it is `casting`.
 */
export type GlassRole = 'none' | 'alone' | 'hidden' | 'peeled' | 'shown' | 'casting';

/** The choices that hold for every surface in a raster pass. */
export interface PassFeatures extends PresentFeatures {
  /** `'data'` gives exact numbers in place of colours, and `'guide'` the positions and normals that occlusion needs. */
  readonly view: Exclude<View, 'highlights' | 'wireframe'> | 'data' | 'guide';
  /** Set where it is not the camera that looks, but one above the floor or one that the ground mirrors. */
  readonly camera?: 'overhead' | 'mirrored';
  readonly terms: readonly Term[];
  readonly infiniteViewer: boolean;
  readonly glass: GlassRole;
  /** Whether each shadow view has a map for each of red, green and blue. */
  readonly tintsShadows: boolean;
  readonly sky: 'none' | 'procedural' | 'picture';
  /** What the sky, or else the studio's dome, gives diffuse light to. */
  readonly environmentLights: 'nothing' | 'physical' | 'all';
  /** Whether the sky's sun is among the lights, and so has to be left out of what is mirrored. */
  readonly splitsSun?: boolean;
  /** These two come with the passes that they read. */
  readonly shadowAt?: ShadowLookup;
  readonly surroundings?: SurroundingsModel;
  /** It is fetched for the first scene that may have a light with a size. */
  readonly sizedLight?: SizedLightLookup;
  readonly lights: readonly LightKind[];
}

export interface MapFeatures {
  /** Its place among the material's maps, and among their images, which maps may share. */
  readonly index: number;
  readonly image: number;
  readonly uvSet: number;
  readonly wrap: readonly [Wrap, Wrap];
  readonly nearest: boolean;
  readonly mipmaps: boolean;
  readonly anisotropic: boolean;
  readonly isSrgb: boolean;
  /** Stored times its alpha, so that the colour of its holes does not seep into their rims. */
  readonly premultiplied: boolean;
  /** Its coarser mip levels hold, in place of alpha, the share of the texels that pass the alpha test. */
  readonly holdsCoverage: boolean;
}

/** What comes through a point's glass towards the eye. */
export interface Transmitted {
  /** Before exposure. */
  readonly light: Vec3;
  /** The share of the background colour, which is added after tone mapping. */
  readonly background: Vec3;
}

/** The code of the `ggx` model. It is large, so it comes with the materials that use it, and a page may never fetch it. */
export interface PhysicalModel {
  lobes(at: Orientation, parameters: MaterialFields, layers: readonly Layer[]): Lobe[];
  /** The emitted light that leaves through the layers. */
  emission(at: Orientation, parameters: MaterialFields): Vec3;
  transmitted(shader: Shader, geometry: Geometry, parameters: MaterialFields, glass: Lobe): Transmitted;
}

/** 1 in full light and 0 in full shadow: one value, or one for each channel where glass tints it. */
export type Shadow = Float | Vec3;

/** A light with a size, as one point sees it. */
export interface SizedLight {
  /** Above 0 where any of it is in front of the surface. */
  readonly aboveHorizon: Float;
  /** `Lobe.evaluate` for all of it. Its part behind the surface is left out unless that `showsFromBehind`. */
  evaluate(lobe: Lobe, showsFromBehind: boolean): Float | Vec3;
}

export type SizedLightLookup = (
  surface: Geometry,
  light: LightFields,
  kind: LightKind,
  toMiddle: Vec3,
  inverseDistance: Float,
) => SizedLight;

export type ShadowLookup = (
  shader: Shader,
  surface: Geometry,
  light: LightFields,
  kind: LightKind,
  needed: Mask,
) => Shadow;

/** What a point gets of the light from all around it. */
export interface Surroundings {
  /** The share of ambient light. */
  readonly ambient: Float;
  /** The shadow of the frame's wide sun, where the guide holds it. */
  readonly wideShadow?: Float;
  /** The mean radiance in a cone. */
  arriving(cone: Cone): Vec3;
}

/** The code for what geometry keeps from a point, and sends to it. It comes with the passes that need it. */
export interface SurroundingsModel {
  /** Which of the pass's inputs there are. */
  readonly inputs: readonly PassInput[];
  readonly ground: boolean;
  /** Whether the guide holds the shadow of a wide sun, which is soft enough to be looked up for its texels alone. */
  readonly holdsShadow: boolean;
  /** `open` is the radiance with nothing in the way, and `baked` the occlusion map's share. */
  at(shader: Shader, geometry: Geometry, open: (cone: Cone) => Vec3, baked: Float): Surroundings;
  /** What a pass that has these writes for a fragment, given what it would write otherwise. */
  finish(shader: Shader, geometry: Geometry, color: Vec4, sum: readonly Float[]): Vec4;
}

/** The choices that come from a material and the mesh that it is on. */
export interface MaterialFeatures {
  readonly topology: Topology;
  readonly model: ModelName | ReflectionModel;
  /** Set where the model is `ggx`. */
  readonly physical?: PhysicalModel;
  readonly layers: readonly Layer[];
  readonly shading: Shading;
  readonly alpha: 'opaque' | 'mask' | 'blend';
  /** Set where the pass itself leaves out some of the surface's samples. */
  readonly perforated?: boolean;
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
  /** A trilinear sample. `at` runs from 0 to 1, top down. */
  image(name: PassInput, at: Vec2, level: Float): Vec4;
  /** The texel in a column and a row, which are whole numbers inside the image. */
  texel(name: PassInput, texel: Vec2): Vec4;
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

/** Whether a lamp behind the surface shows in front of it. */
export function letsLightThrough({ layers }: MaterialFeatures): boolean {
  return layers.includes('transmission') || layers.includes('diffuseTransmission');
}

export function isGlass({ layers }: MaterialFeatures): boolean {
  return layers.includes('transmission');
}

export function isWideSun({ directional, shadowed, narrow }: LightKind): boolean {
  return directional && shadowed && !narrow;
}

/** Whether it is one of the surfaces that occlusion is found for. The others have something else behind them. */
export function isInGuide(features: MaterialFeatures): boolean {
  const { topology, alpha, model } = features;
  return topology === 'triangles' && !isGlass(features) && (alpha !== 'blend' || model === 'shadow-catcher');
}

/** Nothing but a cut-out needs its maps there, so most materials share one shader. */
function guideVariant(features: MaterialFeatures): MaterialFeatures {
  const plain = { ...features, model: 'unlit', physical: undefined, layers: [], shading: 'pixel' } as const;
  if (features.alpha === 'mask') return plain;
  const attributes = features.attributes.filter((name) => name === 'positions' || name === 'normals');
  return { ...plain, alpha: 'opaque', attributes, maps: {}, mixesMap: false, mirrorsSky: false };
}

/** Whether a pass writes numbers, which are neither blended nor tone-mapped. */
export function writesNumbers({ view }: PassFeatures): boolean {
  return view === 'data' || view === 'guide';
}

/** A material as a pass draws it, or `undefined` where the pass leaves it out. */
export function variantIn(
  { glass, view, camera }: PassFeatures,
  features: MaterialFeatures,
): MaterialFeatures | undefined {
  if (features.model === 'shadow-catcher' && camera) return undefined;
  if (view === 'guide') return isInGuide(features) ? guideVariant(features) : undefined;
  if (glass === 'none' || glass === 'shown') return features;
  const perforated = { ...features, perforated: true };
  if (!isGlass(features)) return glass === 'alone' ? undefined : glass === 'casting' ? features : perforated;
  if (glass === 'alone') return features.alpha === 'blend' ? { ...features, alpha: 'mask' } : features;
  return glass === 'hidden' ? undefined : perforated;
}

/** How the rasteriser has to treat a surface. */
export function rasterAlpha({ alpha, perforated }: MaterialFeatures): MaterialFeatures['alpha'] {
  return perforated && alpha === 'opaque' ? 'mask' : alpha;
}
