// The terms of a microfacet BRDF, D V F. `alpha` is the square of the roughness.
import {
  abs,
  add,
  combine,
  cross,
  div,
  dot,
  type Float,
  greater,
  max,
  min,
  mirror,
  mix,
  mul,
  normalize,
  sqrt,
  square,
  sub,
  type Vec2,
  type Vec3,
  where,
} from '../../language/index.ts';
import { type Basis, basisAround, cosHalfwaySquared, onSphere } from './directions.ts';
import { distributionGgx } from './distribution.ts';
import type { Cone, Highlight, Incoming, Outgoing } from './lobe.ts';

/** A perfect mirror would show a point light in no pixel at all. */
export const SMOOTHEST = 0.06;
/** Where there is none, a mirror still has a density, but blurs by less than a pixel. */
export const SHARPEST = 0.015;
/** The least cosine to the eye, which keeps the visibility term finite at an outline. */
const MOST_GRAZING = 1e-4;

/** The facets of a rough surface, as the eye sees them. */
export interface Facets {
  /** That of the isotropic surface which loses as much light between its facets. */
  readonly roughness: Float;
  readonly cone: Cone;
  readonly highlight: Highlight;
  /** pi D V (n . l): what they would return of a light if each were a perfect mirror. */
  evaluate(incoming: Incoming): Float;
  sample(random: Vec2): Vec3;
  pdf(incoming: Incoming): Float;
}

/** What tells one distribution of slopes from another. */
export interface Slopes {
  readonly basis: Basis;
  readonly alpha: Vec2;
  /** pi D(h) */
  distribution(incoming: Incoming): Float;
  /** The length of a unit direction once the surface is stretched to an alpha of 1, given its cosine to the normal. */
  stretched(direction: Vec3, cosine: Float): Float;
}

/** n . v, which a normal map may have taken below the horizon. */
export function cosineToEye({ cosEye }: Outgoing): Float {
  return max(abs(cosEye), MOST_GRAZING);
}

/** pi D from the facet's normal. Near a mirror's peak 1 - cos^2 has no digits left, and a cross product has. */
export function distributionOfFacet(facet: Vec3, normal: Vec3, alpha: Float): Float {
  const tilt = cross(facet, normal);
  return distributionGgx(square(dot(facet, normal)), alpha, add(dot(tilt, tilt), 1e-20));
}

/** Smith's height-correlated masking and shadowing (Heitz 2014), over 4 (n . l) (n . v). */
function visibilitySmith(cosLight: Float, stretchedLight: Float, cosEye: Float, stretchedEye: Float): Float {
  return div(0.5, add(mul(cosLight, stretchedEye), mul(cosEye, stretchedLight)));
}

/**
 * The normal of a facet that the eye sees, in the surface's own basis (Dupuy and Benyoub 2023). On a surface of
 * roughness 1, a mirrored ray is spread evenly over a spherical cap, and any other surface is that one stretched.
 */
export function sampleVisibleNormal(toEye: Vec3, alpha: Vec2, [height, turn]: Vec2): Vec3 {
  const stretched = normalize(mul(toEye, [...alpha, 1]));
  const onCap = onSphere(sub(1, mul(height, add(1, stretched[2]))), turn);
  return normalize(mul(add(onCap, stretched), [...alpha, 1]));
}

export function facetsWith(outgoing: Outgoing, slopes: Slopes): Omit<Facets, 'roughness' | 'cone'> {
  const { toEye } = outgoing;
  const { basis, alpha, distribution, stretched } = slopes;
  const cosEye = cosineToEye(outgoing);
  const stretchedEye = stretched(toEye, cosEye);
  return {
    highlight: { basis, toEye, alpha, side: 1 },
    evaluate(incoming) {
      const cosLight = max(incoming.cosLight, 0);
      const visibility = visibilitySmith(cosLight, stretched(incoming.toLight, cosLight), cosEye, stretchedEye);
      return mul(incoming.meanDistribution ?? distribution(incoming), visibility, cosLight);
    },
    sample(random) {
      const facet = sampleVisibleNormal([dot(toEye, basis[0]), dot(toEye, basis[1]), cosEye], alpha, random);
      return mirror(toEye, combine(basis, facet));
    },
    pdf: (incoming) => div(distribution(incoming), mul(add(cosEye, stretchedEye), 2 * Math.PI)),
  };
}

/** A rough surface gathers its light from nearer the normal than a mirror does (Lagarde and de Rousiers 2014). */
export function reflectionCone(toEye: Vec3, normal: Vec3, alpha: Float): Cone {
  const smoothness = sub(1, alpha);
  const likeMirror = mul(smoothness, add(sqrt(smoothness), alpha));
  return { axis: normalize(mix(normal, mirror(toEye, normal), likeMirror)), alpha };
}

/** Specular anti-aliasing: normals that differ within a pixel are more facets (Kaplanyan et al. 2016). */
export function widenedAlpha(roughness: Float, variance: Float): Float {
  return variance === 0 ? square(roughness) : sqrt(min(add(square(square(roughness)), variance), 1));
}

/** GGX that is equally rough every way (Walter et al. 2007). `variance` is added to its alpha^2. */
export function isotropicFacets(
  outgoing: Outgoing & { readonly sharp?: boolean },
  roughness: Float,
  variance: Float = 0,
): Facets {
  const { normal, toEye, sharp } = outgoing;
  const widened = widenedAlpha(roughness, variance);
  const alpha = max(widened, (sharp ? SHARPEST : SMOOTHEST) ** 2);
  const alphaSquared = square(alpha);
  const level = sub(1, alphaSquared);
  const slopes: Slopes = {
    basis: basisAround(normal),
    alpha: [alpha, alpha],
    distribution: (incoming) =>
      sharp
        ? where(
            greater(add(incoming.cosLight, outgoing.cosEye), 0),
            distributionOfFacet(normalize(add(incoming.toLight, toEye)), normal, alpha),
            0,
          )
        : distributionGgx(min(cosHalfwaySquared(outgoing, incoming), 1), alpha),
    stretched: (_, cosine) => sqrt(add(alphaSquared, mul(square(cosine), level))),
  };
  const cone = reflectionCone(toEye, normal, widened);
  return { ...facetsWith(outgoing, slopes), roughness: max(roughness, SMOOTHEST), cone };
}
