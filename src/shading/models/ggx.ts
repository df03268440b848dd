import {
  abs,
  add,
  div,
  exp2,
  type Float,
  max,
  min,
  mix,
  mul,
  saturate,
  sqrt,
  square,
  sub,
  type Vec3,
} from '../../trace/index.ts';
import { cosHalfwaySquared } from './classic.ts';
import type { Incidence, Reflection } from './reflection.ts';

/** A perfect mirror would show a point light in no pixel at all. */
const SMOOTHEST = 0.06;
/** The least cosine to the eye, which keeps the visibility term finite at an outline. */
const MOST_GRAZING = 1e-4;

/**
 * The metallic-roughness model of glTF: Trowbridge and Reitz's distribution, Smith's masking and Schlick's Fresnel.
 * It is pi times the BRDF, like the classic models, whose white surface returns all of a light that faces it.
 */
export function ggx(incidence: Incidence): Reflection {
  const cosLight = max(incidence.cosLight, 0);
  const cosEye = max(abs(incidence.cosEye), MOST_GRAZING);
  const alpha = square(max(incidence.roughness, SMOOTHEST));

  const cosSquared = min(cosHalfwaySquared(incidence), 1);
  const distribution = square(div(alpha, add(sub(1, cosSquared), mul(cosSquared, square(alpha)))));
  // Hammon's fit (2017) to the height-correlated visibility term.
  const visibility = div(0.5, mix(mul(mul(2, cosLight), cosEye), add(cosLight, cosEye), alpha));
  const cosHalfAngle = sqrt(saturate(mul(add(incidence.cosBetween, 1), 0.5)));
  const fresnel = mix(incidence.specular, 1, fifthPower(sub(1, cosHalfAngle)));
  return { diffuse: cosLight, specular: mul(fresnel, mul(mul(distribution, visibility), cosLight)) };
}

function fifthPower(x: Float): Float {
  return mul(square(square(x)), x);
}

/** The share of even light from all around that the model reflects: Karis's fit (2014) to the split-sum integral. */
export function ggxAlbedo(specular: Vec3, roughness: Float, cosEye: Float): Vec3 {
  const [x, y, z, w] = add(mul([-1, -0.0275, -0.572, 0.022], roughness), [1, 0.0425, 1.04, -0.04]);
  const grazing = mul(add(mul(min(square(x), exp2(mul(-9.28, saturate(cosEye)))), x), y), 1.04);
  return add(mul(specular, sub(z, grazing)), max(add(w, grazing), 0));
}
