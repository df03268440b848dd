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
  type Mask,
  max,
  min,
  mix,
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
import { basisAround, cosHalfAngle } from './directions.ts';
import type { Fresnel } from './fresnel.ts';
import { type Incoming, type Lobe, type Outgoing, reflected } from './lobe.ts';
import { cosineToEye, distributionOfFacet, SHARPEST, sampleVisibleNormal } from './microfacets.ts';
import { turnedInward } from './transmission.ts';

/** Snell's law: the cosine on the far side, which is 0 where all light is reflected. */
function cosineBeyond(cosine: Float, ratio: Float): Float {
  return sqrt(max(sub(1, div(sub(1, square(cosine)), square(ratio))), 0));
}

/**
 * `ratio` is the index of refraction beyond the surface over that on the eye's side, and is not 1.
 * `clearShare` is how much of the material is glass.
 */
export function refractingBoundary(outgoing: Outgoing, ratio: Float, alpha: Float, clearShare: Float): Boundary {
  const isLeaving = less(ratio, 1);
  return {
    // Schlick's curve takes the cosine in the thinner medium.
    fresnel(outside) {
      const at = (cosine: Float): Vec3 => outside.at(where(isLeaving, cosineBeyond(cosine, ratio), cosine));
      return { ...outside, at, headOn: where(isLeaving, at(cosineToEye(outgoing)), outside.headOn) };
    },
    mirror: (once, fresnel) => losslessReflection(outgoing, once, fresnel, clearShare),
    lobe: (color, fresnel, passed) =>
      refractionLobe(outgoing, { ratio, alpha: max(alpha, SHARPEST ** 2), color, fresnel, passed }),
  };
}

/**
 * The inside of rough glass reflects so much that what its facets shadow would show as a loss. So glass returns all
 * that a visible facet mirrors, and what would go below the horizon is folded back above it.
 */
function losslessReflection(outgoing: Outgoing, once: Lobe, fresnel: Fresnel, clearShare: Float): Lobe {
  const unshadowed: Lobe = {
    ...once,
    evaluate: (incoming) => mul(fresnel.at(cosHalfAngle(incoming)), mul(once.pdf(incoming), Math.PI)),
  };
  const folded = turnedInward(outgoing, unshadowed);
  const isAbove = ({ cosLight }: Incoming): Mask => greater(cosLight, 0);
  return {
    ...once,
    evaluate(incoming) {
      const all = where(isAbove(incoming), add(reflected(unshadowed, incoming), reflected(folded, incoming)), 0);
      return mix(reflected(once, incoming), all, clearShare);
    },
    sample(random) {
      const direction = once.sample(random);
      return sub(direction, mul(outgoing.normal, mul(min(dot(direction, outgoing.normal), 0), 2)));
    },
    pdf: (incoming) => where(isAbove(incoming), add(once.pdf(incoming), folded.pdf(incoming)), 0),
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
