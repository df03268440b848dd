import {
  abs,
  add,
  combine,
  dot,
  exp2,
  type Float,
  max,
  min,
  mirror,
  mul,
  saturate,
  square,
  sub,
  type Vec3,
} from '../../language/index.ts';
import { basisAround, cosHalfAngle, cosHalfwaySquared } from './directions.ts';
import { MATT_BLUR } from './lambert.ts';
import type { Incoming, Lobe, Outgoing } from './lobe.ts';
import {
  distributionGgx,
  fresnelSchlick,
  maskingSmith,
  sampleVisibleNormal,
  visibilitySmithFit,
} from './microfacets.ts';

/** A perfect mirror would show a point light in no pixel at all. */
const SMOOTHEST = 0.06;
/** The least cosine to the eye, which keeps the visibility term finite at an outline. */
const MOST_GRAZING = 1e-4;

/** The specular part of glTF's material (Walter et al. 2007). `color` is its reflectance head on. */
export function ggxLobe(outgoing: Outgoing, color: Vec3, roughness: Float): Lobe {
  const { normal, toEye } = outgoing;
  const cosEye = max(abs(outgoing.cosEye), MOST_GRAZING);
  const alpha = square(max(roughness, SMOOTHEST));
  const distribution = (incoming: Incoming): Float =>
    distributionGgx(min(cosHalfwaySquared(outgoing, incoming), 1), alpha);
  return {
    term: 'specular',
    color,
    evaluate(incoming) {
      const cosLight = max(incoming.cosLight, 0);
      const facets = mul(distribution(incoming), visibilitySmithFit(cosLight, cosEye, alpha), cosLight);
      return mul(fresnelSchlick(color, min(cosHalfAngle(incoming), 1)), facets);
    },
    sample(random) {
      const basis = basisAround(normal);
      const facet = sampleVisibleNormal([dot(toEye, basis[0]), dot(toEye, basis[1]), cosEye], [alpha, alpha], random);
      return mirror(toEye, combine(basis, facet));
    },
    pdf: (incoming) => mul(distribution(incoming), maskingSmith(cosEye, alpha), 1 / Math.PI),
    albedo: () => splitSumFit(color, roughness, outgoing.cosEye),
    cone: () => ({ axis: mirror(toEye, normal), blur: mul(square(roughness), MATT_BLUR) }),
  };
}

/** Karis's fit (2014) to the lobe's integral. */
function splitSumFit(color: Vec3, roughness: Float, cosEye: Float): Vec3 {
  const [x, y, z, w] = add(mul([-1, -0.0275, -0.572, 0.022], roughness), [1, 0.0425, 1.04, -0.04]);
  const grazing = mul(add(mul(min(square(x), exp2(mul(-9.28, saturate(cosEye)))), x), y), 1.04);
  return add(mul(color, sub(z, grazing)), max(add(w, grazing), 0));
}
