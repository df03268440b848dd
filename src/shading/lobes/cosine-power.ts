// What the classic highlights share: each is a power of the cosine to some axis.
import {
  add,
  and,
  div,
  type Float,
  greater,
  min,
  mirror,
  mul,
  powOfFraction,
  shortcut,
  sqrt,
  sub,
  type Vec2,
  type Vec3,
  where,
} from '../../language/index.ts';
import { aroundAxis, basisAround } from './directions.ts';
import { distributionGgx } from './distribution.ts';
import { type Cone, type Highlight, type Incoming, type Outgoing, RADIANS_PER_ALPHA } from './lobe.ts';

/** A highlight weaker than e to the minus this, 6 millionths of its peak, is skipped. */
const FAINTEST = 12;

/** alignment^exponent where the light is in front of the surface, and otherwise 0. */
export function highlight(cosLight: Float, alignment: Float, exponent: Float): Float {
  // From ln x <= 2 (x - 1) / (x + 1). It is below 0 for low exponents, which light the whole side.
  const threshold = div(sub(exponent, FAINTEST / 2), add(exponent, FAINTEST / 2));
  const faces = greater(cosLight, 0);
  const [strength] = shortcut(and(faces, greater(alignment, threshold)), [0], () => [
    where(faces, powOfFraction(min(alignment, 1), exponent), 0),
  ]);
  return strength;
}

export function sampleCosinePower(axis: Vec3, exponent: Float, [height, turn]: Vec2): Vec3 {
  return aroundAxis(axis, powOfFraction(height, div(1, add(exponent, 1))), turn);
}

export function cosinePowerDensity(cosine: Float, exponent: Float): Float {
  const density = mul(powOfFraction(min(cosine, 1), exponent), add(exponent, 1), 0.5 / Math.PI);
  return where(greater(cosine, 0), density, 0);
}

/** The GGX lobe with the same peak and the same energy as (n . h)^exponent, given (n . h)^2 (Walter et al. 2007). */
export function likeGgx(
  normal: Vec3,
  toEye: Vec3,
  exponent: Float,
  cosSquared: (incoming: Incoming) => Float,
): Highlight {
  const alpha = sqrt(div(2, add(exponent, 2)));
  return {
    basis: basisAround(normal),
    toEye,
    alpha: [alpha, alpha],
    side: 1,
    distribution: (incoming) => distributionGgx(min(cosSquared(incoming), 1), alpha),
  };
}

/** cos^s is close to a Gaussian that is 1 / sqrt(s) radians wide. */
export function highlightCone({ normal, toEye }: Outgoing, shininess: Float): Cone {
  return { axis: mirror(toEye, normal), alpha: div(0.5 / RADIANS_PER_ALPHA, sqrt(add(shininess, 0.5))) };
}
