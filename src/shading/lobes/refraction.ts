// The surface of solid glass, which bends what passes through it (Walter et al. 2007).
import {
  add,
  and,
  combine,
  div,
  dot,
  type Float,
  greater,
  less,
  max,
  mul,
  normalize,
  signOf,
  sqrt,
  square,
  sub,
  TINY,
  type Vec3,
  where,
} from '../../language/index.ts';
import type { Boundary } from '../geometry.ts';
import { basisAround } from './directions.ts';
import type { Fresnel } from './fresnel.ts';
import type { Incoming, Lobe, Outgoing } from './lobe.ts';
import { cosineToEye, distributionOfFacet, SHARPEST, sampleVisibleNormal } from './microfacets.ts';

/** Snell's law: the cosine on the far side, which is 0 where all light is reflected. */
function cosineBeyond(cosine: Float, ratio: Float): Float {
  return sqrt(max(sub(1, div(sub(1, square(cosine)), square(ratio))), 0));
}

/** `ratio` is the index of refraction beyond the surface over that on the eye's side, and is not 1. */
export function refractingBoundary(outgoing: Outgoing, ratio: Float, alpha: Float): Boundary {
  const isLeaving = less(ratio, 1);
  return {
    // Schlick's curve takes the cosine in the thinner medium.
    fresnel(outside) {
      const at = (cosine: Float): Vec3 => outside.at(where(isLeaving, cosineBeyond(cosine, ratio), cosine));
      return { ...outside, at, headOn: where(isLeaving, at(cosineToEye(outgoing)), outside.headOn) };
    },
    lobe: (color, fresnel, passed) =>
      refractionLobe(outgoing, { ratio, alpha: max(alpha, SHARPEST ** 2), color, fresnel, passed }),
  };
}

interface Refraction {
  readonly ratio: Float;
  readonly alpha: Float;
  readonly color: Vec3;
  readonly fresnel: Fresnel;
  readonly passed: Float;
}

/** All that a visible facet does not mirror gets through. No facet shadows it, which stands for multiple scattering. */
function refractionLobe(outgoing: Outgoing, { ratio, alpha, color, fresnel, passed }: Refraction): Lobe {
  const { normal, toEye } = outgoing;
  const cosEye = cosineToEye(outgoing);
  const masking = div(2, add(cosEye, sqrt(add(square(alpha), mul(square(cosEye), sub(1, square(alpha)))))));
  const through = ({ toLight, cosLight }: Incoming): { density: Float; cosFacet: Float } => {
    const halfway = normalize(add(toEye, mul(toLight, ratio)));
    const facet = mul(halfway, signOf(dot(halfway, normal)));
    const [cosFacet, cosBeyond] = [dot(facet, toEye), dot(facet, toLight)];
    const distribution = distributionOfFacet(facet, normal, alpha);
    const spread = div(mul(square(ratio), cosBeyond, -1), add(square(add(cosFacet, mul(cosBeyond, ratio))), TINY));
    const possible = and(less(cosLight, 0), and(greater(cosFacet, 0), less(cosBeyond, 0)));
    return { density: where(possible, mul(distribution, masking, cosFacet, spread), 0), cosFacet };
  };
  return {
    term: 'specular',
    color,
    isGlass: true,
    evaluate(incoming) {
      const { density, cosFacet } = through(incoming);
      return mul(density, sub(1, max(...fresnel.at(cosFacet))));
    },
    sample(random) {
      const basis = basisAround(normal);
      const seen: Vec3 = [dot(toEye, basis[0]), dot(toEye, basis[1]), cosEye];
      const facet = combine(basis, sampleVisibleNormal(seen, [alpha, alpha], random));
      const cosFacet = dot(facet, toEye);
      const beyond = cosineBeyond(cosFacet, ratio);
      const bent = sub(mul(facet, sub(div(cosFacet, ratio), beyond)), div(toEye, ratio));
      // Where the facet reflects everything, this is a direction that no lobe returns light from.
      return where(greater(beyond, 0), normalize(bent), 0);
    },
    pdf: (incoming) => mul(through(incoming).density, 1 / Math.PI),
    // Beyond the critical angle, a rough surface still has facets that let light out.
    albedo: () => mul(color, max(passed, alpha)),
    cone: () => ({ axis: mul(toEye, -1), alpha }),
  };
}
