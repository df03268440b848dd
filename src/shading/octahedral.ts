// A unit vector as two values from -1 to 1, on an octahedron whose lower half is folded outwards (Meyer 2010).
import {
  abs,
  div,
  dot,
  each,
  less,
  max,
  mul,
  normalize,
  signOf,
  sub,
  type Vec2,
  type Vec3,
  where,
} from '../language/index.ts';

export function toOctahedron(direction: Vec3): Vec2 {
  const [x, y, z] = div(direction, max(dot(each(direction, abs), [1, 1, 1]), 1e-6));
  return where(less(z, 0), folded([x, y]), [x, y]);
}

export function fromOctahedron([x, y]: Vec2): Vec3 {
  const z = sub(1, abs(x), abs(y));
  return normalize([...where(less(z, 0), folded([x, y]), [x, y]), z]);
}

function folded([x, y]: Vec2): Vec2 {
  return [mul(sub(1, abs(y)), signOf(x)), mul(sub(1, abs(x)), signOf(y))];
}
