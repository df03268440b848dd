import {
  add,
  combine,
  cross,
  div,
  dot,
  exp2,
  type Float,
  mul,
  negate,
  normalize,
  signOf,
  sub,
  type Vec2,
  type Vec3,
  type Vec4,
  xyz,
} from '../language/index.ts';
import type { Basis } from './lobes/directions.ts';
import type { MapSample, MapSamples } from './maps.ts';
import type { MaterialFields, Shader } from './shader.ts';

/** At a bump scale of 1, the height of white over black, as a share of the picture's width. */
const BUMP_HEIGHT = 0.01;

/** The front side's unit `normal`, tilted by the normal map and the bump map. */
export function mappedNormal(
  shader: Shader,
  { normalScale, bumpScale }: MaterialFields,
  { normalMap, bumpMap }: MapSamples,
  normal: Vec3,
  tangent?: Vec4,
): Vec3 {
  const tilted = normalMap ? tiltedByMap(normalMap, normalScale, normal, tangent) : normal;
  if (!bumpMap) return tilted;
  const [rightward, downward] = mul(heightSlope(shader, bumpMap), mul(bumpScale, BUMP_HEIGHT));
  return normalize(combine(basisOfPicture(bumpMap, tilted), [negate(rightward), downward, 1]));
}

function tiltedByMap(map: MapSample, scale: Float, normal: Vec3, tangent?: Vec4): Vec3 {
  const [x, y, z] = sub(mul(xyz(map.texel), 2), 1);
  const basis = tangent ? basisOfTangent(tangent, normal) : basisOfPicture(map, normal);
  return normalize(combine(basis, [mul(x, scale), mul(y, scale), z]));
}

/** The rise of the bump map over one picture's width, by central differences at the mip level in use. */
function heightSlope({ fetchMap }: Shader, { at, level, placement: { size } }: MapSample): Vec2 {
  const texel = exp2(level);
  const rise = (step: Vec2): Float =>
    sub(fetchMap('bumpMap', add(at, step), level)[0], fetchMap('bumpMap', sub(at, step), level)[0]);
  const rises: Vec2 = [rise([div(texel, size[0]), 0]), rise([0, div(texel, size[1])])];
  return mul(rises, div(size[0], mul(2, texel)));
}

/** The part of a vector that is square to the normal, at unit length (Gram and Schmidt). */
function alongSurface(vector: Vec3, normal: Vec3): Vec3 {
  return normalize(sub(vector, mul(normal, dot(normal, vector))));
}

/** From a stored tangent, as glTF defines it. */
function basisOfTangent(stored: Vec4, normal: Vec3): Basis {
  const tangent = alongSurface(xyz(stored), normal);
  return [tangent, mul(cross(normal, tangent), signOf(stored[3])), normal];
}

/** Towards the picture's right and its top, from how it lies on the surface, so that no tangents need be stored. */
function basisOfPicture({ placement: { x, y }, uvs: { alongU, alongV } }: MapSample, normal: Vec3): Basis {
  const orientation = signOf(sub(mul(x[0], y[1]), mul(x[1], y[0])));
  const rightward = mul(sub(mul(alongU, y[1]), mul(alongV, y[0])), orientation);
  const upward = mul(sub(mul(alongU, x[1]), mul(alongV, x[0])), orientation);
  const tangent = alongSurface(rightward, normal);
  const side = cross(normal, tangent);
  return [tangent, mul(side, signOf(dot(side, upward))), normal];
}
