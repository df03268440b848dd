// The terms of a microfacet BRDF, D V F. `alpha` is the square of the roughness.
import {
  add,
  div,
  type Float,
  mix,
  mul,
  normalize,
  sqrt,
  square,
  sub,
  type Vec2,
  type Vec3,
} from '../../language/index.ts';
import { onSphere } from './directions.ts';

/** pi times the distribution of Trowbridge and Reitz (1975), from (n . h)^2. */
export function distributionGgx(cosSquared: Float, alpha: Float): Float {
  return square(div(alpha, add(sub(1, cosSquared), mul(cosSquared, square(alpha)))));
}

/** Smith's height-correlated masking and shadowing over 4 (n . l) (n . v), in Hammon's fit (2017). */
export function visibilitySmithFit(cosLight: Float, cosEye: Float, alpha: Float): Float {
  return div(0.5, mix(mul(2, cosLight, cosEye), add(cosLight, cosEye), alpha));
}

/** Smith's masking of one direction, over 4 times its cosine. */
export function maskingSmith(cosine: Float, alpha: Float): Float {
  return div(0.5, add(cosine, sqrt(mix(square(cosine), 1, square(alpha)))));
}

/** Schlick (1994): the reflectance at an angle, from that head on. */
export function fresnelSchlick(headOn: Vec3, cosine: Float): Vec3 {
  const grazing = sub(1, cosine);
  return mix(headOn, 1, mul(square(square(grazing)), grazing));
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
