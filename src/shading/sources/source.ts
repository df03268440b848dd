// A light with a size, as one point sees it. Each lobe is still evaluated for one direction, a representative point
// (Karis 2013), and the source gives the weight that makes this its integral over the light.
//
// A broad lobe is about linear in the direction, so the irradiance vector stands for the light, which is exact for
// Lambert's. A highlight is GGX's distribution D times a factor that varies slowly. D is a linearly transformed cosine
// (Heitz et al. 2016) of the halfway vector, so it is integrated over the light's image among those, in closed form.
// As a light shrinks, both come to the lobe's own value, whatever its formula.
import { add, div, dot, type Float, max, mul, sum, TINY, type Vec3 } from '../../language/index.ts';
import { type Highlight, type Incoming, incomingFrom, type Lobe, type Outgoing } from '../lobes/lobe.ts';

/** A point light that has the same effect on a lobe, at `weight` times the strength of the whole light. */
export interface StandIn {
  readonly incoming: Incoming;
  readonly weight: Float;
}

/** What a light covers of a highlight. */
export interface Cover {
  /** The representative point. */
  readonly toLight: Vec3;
  /** As a `StandIn`'s, for what the lobe scatters widely. */
  readonly weight: Float;
  /** The integral of D (n . h) over the halfway vectors of the light, from 0 to 1. */
  readonly share: Float;
}

export interface Source {
  /** Its illuminance on a surface that faces it, over its radiance. */
  readonly projectedSolidAngle: Float;
  /** For broad lobes: its part above the surface, and its part below. */
  readonly above: StandIn;
  readonly below: StandIn;
  cover(highlight: Highlight): Cover;
}

/** Keeps the halfway vector off the horizon, where a normal map may take it. */
export const LEAST_COSINE = 1e-3;

/** A halfway vector in the space where the highlight has an alpha of 1, and D (n . h) is a plain cosine. */
export function stretchedHalfway({ basis, alpha, toEye }: Highlight, toLight: Vec3): Vec3 {
  const [x, y, z] = basis.map((axis) => add(dot(toLight, axis), dot(toEye, axis)));
  return [mul(x, div(1, alpha[0])), mul(y, div(1, alpha[1])), max(z, LEAST_COSINE)];
}

/**
 * How far the representative point lies towards the light's middle, from the point nearest the highlight's peak: all
 * the way for a light that is small beside the highlight. `radiusSquared` is the light's, in radians.
 */
export function towardsMiddle({ alpha }: Highlight, radiusSquared: Float): Float {
  const width = mul(alpha[0], alpha[1], 4);
  return div(width, add(width, radiusSquared));
}

function standInFor(outgoing: Outgoing, highlight: Highlight, source: Source): StandIn {
  const { basis, toEye, distribution } = highlight;
  const { toLight, weight, share } = source.cover(highlight);
  const incoming = incomingFrom(outgoing, toLight);
  // dl = 4 (v . h) dh, and the share has a factor n . h that D lacks.
  const cosines = max(add(dot(basis[2], toLight), dot(basis[2], toEye)), LEAST_COSINE);
  const integral = mul(share, add(dot(toEye, toLight), 1), 4 * Math.PI);
  const meanOver = (divisor: Float): Float =>
    div(integral, add(mul(cosines, source.projectedSolidAngle, divisor), TINY));
  if (distribution) return { incoming, weight: meanOver(distribution(incoming)) };
  return { incoming: { ...incoming, meanDistribution: meanOver(weight) }, weight };
}

/** `Lobe.evaluate`, for the whole source. Its part below the surface is left out unless that `showsFromBehind`. */
export function evaluateOver(source: Source, outgoing: Outgoing, lobe: Lobe, showsFromBehind: boolean): Float | Vec3 {
  const { highlight } = lobe;
  const above = highlight ? standInFor(outgoing, highlight, source) : source.above;
  // Facets mirror light from one side alone.
  const standIns = showsFromBehind && (!highlight || highlight.distribution) ? [above, source.below] : [above];
  return sum(standIns.map(({ incoming, weight }) => mul(lobe.evaluate(incoming) as Vec3, weight)));
}
