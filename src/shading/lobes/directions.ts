import {
  add,
  combine,
  cos,
  div,
  type Float,
  max,
  mul,
  negate,
  signOf,
  sin,
  sqrt,
  square,
  sub,
  TINY,
  type Vec3,
} from '../../language/index.ts';
import type { Incoming, Outgoing } from './lobe.ts';

export type Basis = readonly [tangent: Vec3, bitangent: Vec3, normal: Vec3];

/** A right-handed basis around a unit vector, without a branch (Duff et al. 2017). */
export function basisAround(axis: Vec3): Basis {
  const [x, y, z] = axis;
  const side = signOf(z);
  const a = div(-1, add(side, z));
  const b = mul(x, y, a);
  return [
    [add(1, mul(side, x, x, a)), mul(side, b), negate(mul(side, x))],
    [b, add(side, mul(y, y, a)), negate(y)],
    axis,
  ];
}

/** The unit vector whose z is `cosine`, at a share of the way around the z axis. */
export function onSphere(cosine: Float, turn: Float): Vec3 {
  const sine = sqrt(max(sub(1, square(cosine)), 0));
  const angle = mul(turn, 2 * Math.PI);
  return [mul(sine, cos(angle)), mul(sine, sin(angle)), cosine];
}

/** The same around any axis. */
export function aroundAxis(axis: Vec3, cosine: Float, turn: Float): Vec3 {
  return combine(basisAround(axis), onSphere(cosine, turn));
}

/** (n . h)^2 = (n . l + n . v)^2 / |l + v|^2, which needs neither h nor a square root. */
export function cosHalfwaySquared({ cosEye }: Outgoing, { cosLight, cosBetween }: Incoming): Float {
  const halfLengthSquared = max(add(cosBetween, 1), TINY);
  return div(square(max(add(cosLight, cosEye), 0)), add(halfLengthSquared, halfLengthSquared));
}

/** v . h, which is also l . h. */
export function cosHalfAngle({ cosBetween }: Incoming): Float {
  return sqrt(max(mul(add(cosBetween, 1), 0.5), TINY));
}
