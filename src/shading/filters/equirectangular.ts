// The layout of a sky's map: longitude across and colatitude down, with its middle along -Z.
import { add, atan2, cos, div, length, mul, negate, sin, sub, type Vec2, type Vec3 } from '../../language/index.ts';

/** From 0 to 1, top down. */
export function directionToMap([x, y, z]: Vec3): Vec2 {
  return [add(mul(atan2(x, negate(z)), 0.5 / Math.PI), 0.5), mul(atan2(length([x, z]), y), 1 / Math.PI)];
}

/** Through the centre of a texel. */
export function directionOfTexel(texel: Vec2, size: Vec2): Vec3 {
  const [across, down] = div(add(texel, 0.5), size);
  const [longitude, colatitude] = [mul(sub(across, 0.5), 2 * Math.PI), mul(down, Math.PI)];
  const ring = sin(colatitude);
  return [mul(sin(longitude), ring), cos(colatitude), negate(mul(cos(longitude), ring))];
}
