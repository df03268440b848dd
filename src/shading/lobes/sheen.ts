// KHR_materials_sheen: fibres that stand up from the surface (Conty and Kulla 2017).
import {
  add,
  div,
  exp,
  exp2,
  type Float,
  greater,
  less,
  log2,
  max,
  min,
  mix,
  mul,
  polynomial,
  powOfFraction,
  sqrt,
  square,
  sub,
  type Vec3,
  where,
} from '../../language/index.ts';
import { aroundAxis, cosHalfwaySquared } from './directions.ts';
import { type Coating, passageThrough } from './layering.ts';
import type { Lobe, Outgoing } from './lobe.ts';
import { cosineToEye } from './microfacets.ts';

/** The paper's fit holds from here up. */
const SMOOTHEST = 0.07;

/** The paper's five constants of the shadowing, for an alpha of 1 and of 0. */
const SHADOWING = [
  [21.5473, 3.82987, 0.19823, -1.9776, -4.32054],
  [25.3245, 3.32435, 0.16801, -1.27393, -4.85967],
] as const;

/** A minimax fit to the albedo, within 0.011: the coefficients of u^0 to u^3, each a polynomial in the roughness's root. */
const ALBEDO = [
  [-3.0673, -24.2731, 33.097, -11.9873],
  [33.7339, -38.1858, 43.478, -26.7227],
  [-53.5058, 118.9486, -153.1454, 76.9715],
  [32.347, -93.6455, 122.9459, -57.0388],
];
const MEAN_ALBEDO = [0.0064, 0.09, 0.5821, -0.3725];

/** pi times the "Charlie" distribution, from (n . h)^2. */
function distributionCharlie(cosSquared: Float, alpha: Float): Float {
  const power = div(0.5, alpha);
  return mul(add(1, power), powOfFraction(sub(1, cosSquared), power));
}

/** Smith's Lambda, as a function of the cosine. */
function lambdaCharlie(alpha: Float): (cosine: Float) => Float {
  const [a, b, c, d, e] = mix(SHADOWING[0], SHADOWING[1], square(sub(1, alpha)));
  const logarithm = (x: Float): Float => add(div(a, add(1, mul(b, powOfFraction(x, c)))), mul(d, x), e);
  const twiceMiddle = mul(logarithm(0.5), 2);
  return (cosine) => {
    const ofNearerEnd = logarithm(min(cosine, sub(1, cosine)));
    return exp(where(less(cosine, 0.5), ofNearerEnd, sub(twiceMiddle, ofNearerEnd)));
  };
}

/** It falls as the distribution does at the steepest facet that can be seen, times a factor in u = r / (r + cos). */
function albedoCharlie(roughness: Float): (cosine: Float) => Float {
  const coefficients = ALBEDO.map((row) => polynomial(sqrt(roughness), row));
  const power = div(0.5, square(roughness));
  return (cosine) => {
    const steepest = mul(add(1, sqrt(max(sub(1, square(cosine)), 0))), 0.5);
    const factor = polynomial(div(roughness, add(roughness, cosine)), coefficients);
    return exp2(min(add(mul(log2(steepest), power), factor), 0));
  };
}

export function sheen(outgoing: Outgoing, color: Vec3, given: Float): Coating {
  const { normal } = outgoing;
  const roughness = max(given, SMOOTHEST);
  const alpha = square(roughness);
  const cosEye = cosineToEye(outgoing);
  const [lambda, albedoAt] = [lambdaCharlie(alpha), albedoCharlie(roughness)];
  const masking = add(1, lambda(cosEye));
  const lobe: Lobe = {
    term: 'specular',
    color,
    evaluate(incoming) {
      const shadowing = mul(add(masking, lambda(max(incoming.cosLight, 0))), cosEye, 4);
      const value = div(distributionCharlie(cosHalfwaySquared(outgoing, incoming), alpha), shadowing);
      return where(greater(incoming.cosLight, 0), value, 0);
    },
    // Its light comes from low in the sky, so even samples serve it better than a cosine's.
    sample: ([height, turn]) => aroundAxis(normal, height, turn),
    pdf: ({ cosLight }) => where(greater(cosLight, 0), 0.5 / Math.PI, 0),
    albedo: () => mul(color, albedoAt(cosEye)),
    cone: () => ({ axis: normal, alpha: 1 }),
  };
  const left = (albedo: Float): Float => max(sub(1, mul(max(...color), albedo)), 0);
  const through = { at: (cosine: Float) => left(albedoAt(cosine)), mean: left(polynomial(roughness, MEAN_ALBEDO)) };
  return { lobe, passage: passageThrough(through, outgoing) };
}
