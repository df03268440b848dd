import {
  add,
  and,
  div,
  type Float,
  greater,
  max,
  min,
  mul,
  pow,
  shortcut,
  square,
  sub,
  TINY,
  where,
} from '../../trace/index.ts';
import type { Incidence, Reflection } from './reflection.ts';

/** A highlight weaker than e to the minus this, 6 millionths of its peak, is skipped. */
const FAINTEST = 12;

/** Lambert's cosine law (1760): a matt surface. */
export function lambert({ cosLight }: Incidence): Reflection {
  return { diffuse: max(cosLight, 0), specular: 0 };
}

/** Phong (1975): the highlight is (r . v)^shininess, where r is the light's mirror direction. */
export function phong(incidence: Incidence): Reflection {
  const { cosLight, cosEye, cosBetween, shininess } = incidence;
  const alignment = sub(mul(mul(2, cosEye), cosLight), cosBetween);
  return { ...lambert(incidence), specular: highlight(cosLight, max(alignment, 0), shininess) };
}

/** Blinn (1977): the highlight is (n . h)^shininess, where h is halfway between the light and the eye. */
export function blinnPhong(incidence: Incidence): Reflection {
  const halfShininess = mul(incidence.shininess, 0.5);
  return {
    ...lambert(incidence),
    specular: highlight(incidence.cosLight, cosHalfwaySquared(incidence), halfShininess),
  };
}

/** (n . h)^2 = (n . l + n . v)^2 / |l + v|^2, which needs neither h nor a square root. */
export function cosHalfwaySquared({ cosLight, cosEye, cosBetween }: Incidence): Float {
  const halfLengthSquared = max(add(cosBetween, 1), TINY);
  return div(square(max(add(cosLight, cosEye), 0)), add(halfLengthSquared, halfLengthSquared));
}

function highlight(cosLight: Float, alignment: Float, exponent: Float): Float {
  // From ln x <= 2 (x - 1) / (x + 1). It is below 0 for low exponents, which light the whole side.
  const threshold = div(sub(exponent, FAINTEST / 2), add(exponent, FAINTEST / 2));
  const faces = greater(cosLight, 0);
  const [strength] = shortcut(and(faces, greater(alignment, threshold)), [0], () => [
    where(faces, pow(min(alignment, 1), exponent), 0),
  ]);
  return strength;
}
