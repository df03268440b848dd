// The sky as it is seen and mirrored.
import {
  add,
  clamp,
  div,
  type Float,
  log2,
  mul,
  normalize,
  sub,
  type Vec2,
  type Vec3,
  type Vec4,
  xyz,
} from '../language/index.ts';
import { daylight } from './daylight.ts';
import { directionToMap } from './filters/equirectangular.ts';
import type { FrameFields, FrameShader } from './shader.ts';
import { positionAt } from './vertex.ts';

/** The width of the sky map's last level. */
export const NARROWEST_SKY = 16;
/** A sky's images hold its radiance in this unit, since a photographed sun is brighter than their format goes. */
export const SKY_UNIT = 64;

/** From the scene's axes to the sky's own. */
export function inSky({ skyTurn: [cos, sin] }: FrameFields, [x, y, z]: Vec3): Vec3 {
  return [sub(mul(x, cos), mul(z, sin)), y, add(mul(x, sin), mul(z, cos))];
}

/** The sky in a unit direction, averaged over about `blur` radians around it. */
export function skyRadiance(shader: FrameShader, direction: Vec3, blur: Float): Vec3 {
  const { pass, frame } = shader;
  const turned = inSky(frame, direction);
  if (pass.sky === 'picture') return pictureSky(shader, directionToMap(turned), blur);
  return mul(daylight(frame, turned, blur), frame.environmentStrength);
}

/** The same for a place in its map. */
export function pictureSky({ frame, fetch }: FrameShader, at: Vec2, blur: Float): Vec3 {
  const texels = mul(blur, mul(frame.skyWidth, 1 / Math.PI));
  const level = log2(clamp(texels, 1, div(frame.skyWidth, NARROWEST_SKY)));
  return mul(xyz(fetch.image('sky', at, level)), mul(frame.environmentStrength, SKY_UNIT));
}

/** The sky behind a pixel. It depends on the direction alone, so it never comes closer. */
export function skyBackground(shader: FrameShader, pixel: Vec2): Vec4 {
  const { frame } = shader;
  const direction = normalize(positionAt(frame, pixel, frame.skyDepth, false));
  const pixelAngle = div(frame.spread[1], mul(frame.size[1], frame.skyDepth));
  return [...mul(skyRadiance(shader, direction, pixelAngle), frame.exposure), 1];
}
