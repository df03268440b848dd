// The records that the frame packs and shaders read, on both backends.
//
// Shading happens in frame space: the world with the eye at the origin, scaled so that the scene measures about 1.
// Far from the world's origin, and at any size of model, 32-bit floats then have all their precision where it shows.

import { Layout } from '../language/layout.ts';
import { eachParameter, type PerParameter } from '../scene/material-parameters.ts';

/** The procedural sky. */
export const DAYLIGHT = new Layout({ skyZenith: 3, skyHorizon: 3, skyGround: 3, skySun: 3, skyClouds: 1 });

/** What lies around a point, where `shadows` is on. Rectangles are their least x and z, and then their greatest. */
const SURROUNDINGS = {
  occlusionSize: 2,
  /** The mean colour of what keeps the sky off, and what lamps and a sun give it on average. */
  blockerAlbedo: 3,
  blockerLight: 3,
  floorLevel: 1,
  floorExtent: 4,
  /** The part of the floor that its map shows. */
  floorWindow: 4,
  /** The middle of the scene's foot on the ground, and the scene's half width and height. */
  groundCenter: 3,
  groundRadius: 1,
  groundHeight: 1,
  groundReflection: 1,
} as const;

export const FRAME = new Layout({
  /** From frame space to clip space. Depth is reversed: 1 at the near plane and 0 at the far one. */
  viewProjection: 16,
  /** While a shadow map is drawn, this and the matrix are those of its SHADOW_VIEW. */
  shadowChannel: 3,
  /** Where shadows are tinted, the number of layers from a view's map of one channel to that of the next. */
  shadowChannelStep: 1,
  /** The eye in world space, as the sum of two floats. */
  eyeHigh: 3,
  /** Frame units in one world unit. */
  scale: 1,
  eyeLow: 3,
  exposure: 1,
  right: 3,
  up: 3,
  back: 3,
  size: 2,
  /** Half the window, across and up: tangents under perspective, and lengths otherwise. */
  spread: 2,
  /** Added to a line's or point's clip-space depth for each pixel of its width, so that it shows on a surface. */
  lineBias: 1,
  pixelRatio: 1,
  ambient: 3,
  background: 3,
  /** The scene's box, and the depths of its nearest and farthest corners. */
  boundsMin: 3,
  boundsSize: 3,
  depthRange: 2,
  shadowSize: 1,
  /** Of the blocker pyramids: the first level's side, how many levels there are, and the rows from one channel to the next. */
  blockerSide: 1,
  blockerLevels: 1,
  blockerShelf: 1,
  /** The axes that the studio stands along. */
  studioRight: 3,
  studioUp: 3,
  studioBack: 3,
  /** Of the sky, or of the studio where there is no sky. */
  environmentStrength: 1,
  /** The cosine and sine of the sky's rotation. */
  skyTurn: 2,
  skyWidth: 1,
  /** The depth at which the window is taken to stand when the sky is seen through it. */
  skyDepth: 1,
  /** Without a sky, its three colours are those of the studio's dome. */
  ...DAYLIGHT.sizes,
  studioPanels: 1,
  /** How much lamps count in a shadow catcher's shadow, beside the light from all around. */
  caughtLamps: 1,
  /** Where a sun has been split off a sky's picture, at `skySun`, the radiance of the sky around it. */
  skyCeiling: 3,
  /** In a pass that is not the camera's, where its eye is. */
  eye: 3,
  /** The part of the picture that glass may show: its left, top, right and bottom, from 0 to 1. */
  backdropWindow: 4,
  ...SURROUNDINGS,
});

/** One node's mesh. It does not depend on the camera, so it is written only when the node moves. */
export const INSTANCE = new Layout({
  axisX: 3,
  axisY: 3,
  axisZ: 3,
  /** The translation in world space, as the sum of two floats. */
  originHigh: 3,
  originLow: 3,
  /** The node's id, negated where its transform mirrors. */
  signedId: 1,
});

/** How one map lies on the surface. */
export const PLACEMENT = new Layout({
  /** The picture's x and y, from 0 to 1 and top down, as rows that multiply (u, v, 1). */
  x: 3,
  y: 3,
  size: 2,
});

/** A field for each row of the table of parameters. In a material's record, a PLACEMENT for each of its maps follows. */
export const MATERIAL = new Layout(eachParameter(({ kind }) => (kind === 'color' ? 3 : 1)) as PerParameter<3, 1>);

/** The colours are multiplied by the intensity, and lengths are in frame units. */
export const LIGHT = new Layout({
  position: 3,
  /** 0 without a range. */
  inverseRangeSquared: 1,
  color: 3,
  /** The cosine at the cone's edge. Below -1 for a point light. */
  coneEdge: 1,
  specular: 3,
  exponent: 1,
  attenuation: 3,
  /** One over the width, in cosines, of the cone's soft rim. */
  coneSharpness: 1,
  /** Against the way that the light travels. */
  backward: 3,
  firstShadowView: 1,
  ambient: 3,
  shadowViewCount: 1,
  /** From a rectangle's middle to the middles of two of its sides. Their cross product points `backward`. */
  halfWidth: 3,
  /** Of a bulb, or the sine of a sun's angular radius. */
  radius: 1,
  halfHeight: 3,
});

/** One shadow map: a cascade, a cube's face or a spot light's cone. */
export const SHADOW_VIEW = new Layout({
  viewProjection: 16,
  /** The weights of red, green and blue in what its map holds of glass. */
  shadowChannel: 3,
  /** The light's axes. A light's cascades have the same ones, and the same `depth`. */
  right: 3,
  up: 3,
  back: 3,
  /** The window's middle, and a texel's side: tangents for a light with a position, and lengths otherwise. */
  center: 2,
  texelSize: 1,
  /** Clip-space z is the first of these plus the second times the distance along the axis. */
  depth: 2,
  /** For a light with a size: the part of the window whose points this view serves, which may reach past the map. */
  servedCenter: 2,
  servedSpread: 2,
  /** The penumbra's radius in texels: for each unit of depth behind a blocker, and at most. */
  penumbraGrowth: 1,
  widestPenumbra: 1,
  /** No caster has a greater depth. */
  frontDepth: 1,
  /** The change of level ground's depth for each texel right and down. */
  shear: 2,
  /** The column at which its blocker pyramid starts. */
  pyramidLeft: 1,
});
