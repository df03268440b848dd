import { add, div, type Float, max, mul, square, sub, type Vec3 } from '../../language/index.ts';

/** How much one facet mirrors. */
export interface Fresnel {
  /** Given the cosine between the light and the facet's normal. */
  at(cosine: Float): Vec3;
  /** F0 and F90 of the Schlick curve that stands for it where it is integrated. */
  readonly headOn: Vec3;
  readonly grazing: Float;
}

/** (1 - cos)^5 */
export function schlickWeight(cosine: Float): Float {
  const rest = max(sub(1, cosine), 0);
  return mul(square(square(rest)), rest);
}

/** Schlick (1994). */
export function fresnelSchlick(headOn: Vec3, grazing: Float = 1): Fresnel {
  const rise = sub(grazing, headOn);
  return { headOn, grazing, at: (cosine) => add(headOn, mul(rise, schlickWeight(cosine))) };
}

/** The reflectance head on, between media of two indices of refraction. */
export function reflectanceBetween(inside: Float, outside: Float = 1): Float {
  return square(div(sub(inside, outside), add(inside, outside)));
}
