import {
  add,
  and,
  div,
  type Float,
  greater,
  less,
  max,
  min,
  mul,
  pow,
  square,
  sub,
  TINY,
  when,
} from '../../trace/index.ts';
import type { Incidence, Reflection } from './reflection.ts';

/** x^s is at most e^(s (x - 1)), so a highlight is under 1e-6, and is skipped, where s (1 - x) exceeds this. */
const FAINTEST = 14;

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
  const sumLengthSquared = max(mul(add(cosBetween, 1), 2), TINY);
  return div(square(max(add(cosLight, cosEye), 0)), sumLengthSquared);
}

function highlight(cosLight: Float, alignment: Float, exponent: Float): Float {
  const visible = and(greater(cosLight, 0), less(mul(exponent, sub(1, alignment)), FAINTEST));
  const [strength] = when(visible, [0], () => [pow(min(alignment, 1), exponent)]);
  return strength;
}
