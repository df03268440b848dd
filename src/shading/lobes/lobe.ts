// Notation, here and in every lobe. Directions are unit length and leave the surface:
//
//   n  the normal      v  towards the eye      l  towards the light      h  halfway between v and l
import { dot, type Float, mul, type Vec2, type Vec3 } from '../../language/index.ts';

/** How a point of a surface is seen. */
export interface Outgoing {
  readonly normal: Vec3;
  readonly toEye: Vec3;
  /** n . v */
  readonly cosEye: Float;
}

/** A direction from which light arrives there. */
export interface Incoming {
  readonly toLight: Vec3;
  /** n . l, which is negative where the light is behind the surface. */
  readonly cosLight: Float;
  /** l . v */
  readonly cosBetween: Float;
  /** Where the direction stands for a light with a size: pi D(h), averaged over that light. */
  readonly meanDistribution?: Float;
}

/** The directions from which a lobe gathers most of its light. */
export interface Cone {
  readonly axis: Vec3;
  /** How wide it is, as the alpha of a GGX lobe: from 0 for a mirror to 1 for a matt surface. */
  readonly alpha: Float;
}

/** A cone's radius in radians, for each unit of its alpha. */
export const RADIANS_PER_ALPHA = 0.9;

/** The GGX distribution that a glossy lobe is shaped like, which is what a light with a size is integrated over. */
export interface Highlight {
  /** The lobe peaks at the mirror image of `toEye` about the last axis. */
  readonly basis: readonly [tangent: Vec3, bitangent: Vec3, normal: Vec3];
  readonly toEye: Vec3;
  /** Along the first two axes. */
  readonly alpha: Vec2;
  /** -1 where the light comes through the surface. */
  readonly side: 1 | -1;
  /** pi D(h), for a lobe that only resembles it. One without this takes `meanDistribution` in place of its own D. */
  distribution?(incoming: Incoming): Float;
}

/** One way in which a point scatters light towards the eye. A material is a sum of lobes. */
export interface Lobe {
  readonly term: 'diffuse' | 'specular';
  readonly color: Vec3;
  /** Set where what lies behind the surface shows through the lobe. */
  readonly isGlass?: boolean;
  /** A lobe without one is broad. */
  readonly highlight?: Highlight;
  /**
   * pi times the BRDF times n . l, so that a white matt surface returns all of a light that faces it. A single value
   * weighs `color`, and a vector replaces it.
   */
  evaluate(incoming: Incoming): Float | Vec3;
  /** A direction towards the light, from two numbers between 0 and 1. It may point into the surface. */
  sample(random: Vec2): Vec3;
  /** The density, per steradian, with which `sample` gives a direction. */
  pdf(incoming: Incoming): Float;
  /** The share of even light from all around that leaves towards the eye. */
  albedo(): Vec3;
  cone(): Cone;
}

export const BLACK: Vec3 = [0, 0, 0];
export const WHITE: Vec3 = [1, 1, 1];

export function incomingFrom({ normal, toEye }: Outgoing, toLight: Vec3): Incoming {
  return { toLight, cosLight: dot(normal, toLight), cosBetween: dot(toEye, toLight) };
}

/** `evaluate`, as a colour. */
export function reflected(lobe: Lobe, incoming: Incoming): Vec3 {
  const value = lobe.evaluate(incoming);
  return Array.isArray(value) ? (value as Vec3) : mul(lobe.color, value as Float);
}

/** The lobe, with `evaluate` multiplied by one function and `albedo` by a number. */
export function weighted(lobe: Lobe, weight: (incoming: Incoming) => Float, onAverage: Float): Lobe {
  return {
    ...lobe,
    evaluate: (incoming) => mul(lobe.evaluate(incoming) as Vec3, weight(incoming)),
    albedo: () => mul(lobe.albedo(), onAverage),
  };
}
