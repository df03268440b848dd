// KHR_materials_anisotropy: GGX that is rougher along the tangent than across it (Burley 2012).
import {
  add,
  cross,
  div,
  dot,
  type Float,
  greater,
  length,
  max,
  mix,
  mul,
  normalize,
  sqrt,
  square,
  sub,
  TINY,
  type Vec3,
  where,
} from '../../language/index.ts';
import type { Outgoing } from './lobe.ts';
import { type Facets, facetsWith, reflectionCone, type Slopes, SMOOTHEST, widenedAlpha } from './microfacets.ts';

/** The surface loses about as much light as an isotropic one whose alpha lies this far from the smoother to the rougher. */
const SHARE_OF_ROUGHER = 0.6;

/** `tangent` is unit length and square to the normal. */
export function anisotropicFacets(
  outgoing: Outgoing,
  roughness: Float,
  tangent: Vec3,
  strength: Float,
  variance: Float = 0,
): Facets {
  const { normal, toEye } = outgoing;
  const bitangent = cross(normal, tangent);
  const alpha = widenedAlpha(roughness, variance);
  const across = max(alpha, SMOOTHEST ** 2);
  const along = mix(across, 1, square(strength));
  const area = mul(along, across);
  const slopes: Slopes = {
    basis: [tangent, bitangent, normal],
    alpha: [along, across],
    distribution({ toLight }) {
      const halfway = normalize(add(toLight, toEye));
      const scaled = [
        mul(across, dot(halfway, tangent)),
        mul(along, dot(halfway, bitangent)),
        mul(area, dot(halfway, normal)),
      ];
      const value = mul(area, square(div(area, add(dot(scaled, scaled), TINY))));
      return where(greater(dot(halfway, normal), 0), value, 0);
    },
    stretched: (direction, cosine) =>
      length([mul(along, dot(direction, tangent)), mul(across, dot(direction, bitangent)), cosine]),
  };
  return {
    ...facetsWith(outgoing, slopes),
    roughness: sqrt(mix(across, along, SHARE_OF_ROUGHER)),
    cone: reflectionCone(toEye, bentNormal(outgoing, bitangent, mul(strength, sub(1, roughness))), alpha),
  };
}

/** One look at the sky cannot be stretched, so the normal turns about the grooves to face the eye (McAuley 2015). */
function bentNormal({ normal, toEye }: Outgoing, groove: Vec3, amount: Float): Vec3 {
  const facingEye = normalize(sub(toEye, mul(groove, dot(groove, toEye))));
  return normalize(mix(facingEye, normal, square(square(sub(1, amount)))));
}
