// Where the light goes that falls on GGX facets. Of what arrives at a cosine mu,
//
//   lost(mu)      hits a second facet, and so is missing from D V F even where F is 1
//   grazing(mu)   leaves after one facet, weighted by Schlick's (1 - v . h)^5
//
// Both are minimax fits to the integrals, within 0.009, as polynomials in u = alpha / (alpha + mu).
import { add, div, type Float, max, mul, polynomial, square, sub, type Vec3 } from '../../language/index.ts';
import { type Fresnel, schlickWeight } from './fresnel.ts';
import type { Transmittance } from './layering.ts';

/** The coefficients of u to u^4, each a polynomial in alpha. */
const LOST = [
  [0, -1.54265, 12.36561, -3.96212],
  [1.56764, 8.2577, -42.08041, 12.82735],
  [-2.99181, -14.00455, 55.65863, -17.23218],
  [1.40876, 7.52589, -26.43928, 8.66473],
];
/** grazing = (1 - mu)^5 (1 + the first) + the second. The coefficients of u to u^3, each a polynomial in the roughness. */
const GRAZING_FACTOR = [
  [-0.10631, -4.5878, -0.72624],
  [-1.2615, 5.59586, 2.77532],
  [-0.2928, -1.04413, -1.67284],
];
const GRAZING_REST = [
  [0.1862, -1.28602, 2.51261, -0.85162],
  [0.84919, -1.85986, -2.52436, 1.50257],
  [0.87121, -0.53619, 3.60672, -2.10874],
];
/** Their cosine-weighted means, in the roughness. The first is alpha^2 over this. */
const MEAN_LOST = [0.03265, 1.31988, -1.34459, 0.96531, 0.74231];
const MEAN_GRAZING = [0.04551, 0.06893, -0.51457, 0.67675, -0.2744];

export interface GgxEnergy {
  /** What the facets do not mirror at the first bounce, where Fresnel's curve runs between two greys. */
  unreflected(headOn: Float, grazing: Float): Transmittance;
  /** What they do mirror: the split sum of Karis (2013). */
  albedo(fresnel: Fresnel, cosine: Float): Vec3;
}

export function ggxEnergy(roughness: Float): GgxEnergy {
  const alpha = square(roughness);
  const lost = LOST.map((row) => polynomial(alpha, row));
  const factor = [1, ...GRAZING_FACTOR.map((row) => polynomial(roughness, row))];
  const rest = GRAZING_REST.map((row) => polynomial(roughness, row));
  const meanLost = div(square(alpha), polynomial(roughness, MEAN_LOST));
  const meanGrazing = max(polynomial(roughness, MEAN_GRAZING), 0);
  const masked = (cosine: Float): Float => div(alpha, add(alpha, cosine));
  return {
    unreflected(headOn, grazing) {
      // The polynomials are added up here, once for all lights.
      const fall = sub(headOn, grazing);
      const plain = [sub(1, headOn), ...add(mul(lost, headOn), [...mul(rest, fall), 0])];
      const steep = mul(factor, fall);
      return {
        at(cosine) {
          const u = masked(cosine);
          return max(add(polynomial(u, plain), mul(schlickWeight(cosine), polynomial(u, steep))), 0);
        },
        mean: add(sub(1, headOn), mul(headOn, meanLost), mul(fall, meanGrazing)),
      };
    },
    albedo({ headOn, grazing }, cosine) {
      const u = masked(cosine);
      const once = sub(1, max(polynomial(u, [0, ...lost]), 0));
      const weight = max(add(mul(schlickWeight(cosine), polynomial(u, factor)), polynomial(u, [0, ...rest])), 0);
      return add(mul(headOn, once), mul(sub(grazing, headOn), weight));
    },
  };
}
