import {
  add,
  combine,
  cos,
  cross,
  div,
  dot,
  exp2,
  type Float,
  length,
  max,
  min,
  mul,
  negate,
  normalize,
  signOf,
  sin,
  square,
  sub,
  type Vec2,
  type Vec3,
  type Vec4,
  xyz,
} from '../language/index.ts';
import { RADIANS_PER_DEGREE } from '../scene/matrix.ts';
import type { FilteredNormal, SurfacePoint, TexturePoint, Tilt } from './geometry.ts';
import type { Basis } from './lobes/directions.ts';
import type { MapSample, MapSamples } from './maps.ts';
import type { MaterialFields, PlacementFields, Shader } from './shader.ts';

/** At a bump scale of 1, the height of white over black, as a share of the picture's width. */
const BUMP_HEIGHT = 0.01;
/** How a map lies that is neither moved nor turned. */
const UPRIGHT = { x: [1, 0, 0], y: [0, -1, 1] } as const;
/** It leans a little, so that a level face has a tangent too. */
const NEARLY_UP: Vec3 = [0, 1, 0.02];
/** The variance, in square pixels and for both axes, of the filter that a pixel's normals are taken to be averaged by. */
const PIXEL_VARIANCE = 0.3;
/** The most that is added to alpha^2. At an outline the derivatives grow without bound (Tokuyoshi and Kaplanyan 2019). */
const MOST_VARIANCE = 0.18;
/** A normal in 8 bits may be this much too short without having been averaged. */
const ROUNDING = 0.01;

export function tiltByMaps(shader: Shader, parameters: MaterialFields, maps: MapSamples, point: SurfacePoint): Tilt {
  const { layers } = shader.features;
  return (normal) => {
    const smooth = { normal, variance: min(mul(point.normalChange ?? 0, PIXEL_VARIANCE), MOST_VARIANCE) };
    const tilted = (map: MapSample | undefined, scale: Float): FilteredNormal =>
      map ? tiltedByMap(map, scale, smooth, point.tangent) : smooth;
    const mapped = tilted(maps.normalMap, parameters.normalScale);
    const base = { ...mapped, normal: bumped(shader, maps.bumpMap, parameters.bumpScale, mapped.normal) };
    const brushing = (): Vec3 =>
      alongSurface(anisotropyDirection(parameters, maps.anisotropyMap, point, normal), base.normal);
    return {
      base,
      coat: layers.includes('clearcoat') ? tilted(maps.clearcoatNormalMap, parameters.clearcoatNormalScale) : undefined,
      tangent: layers.includes('anisotropy') ? brushing() : undefined,
    };
  };
}

/** A mean of unit normals is the shorter the more they differ (Toksvig 2005). */
function tiltedByMap(
  map: MapSample,
  scale: Float,
  { normal, variance }: FilteredNormal,
  tangent?: Vec4,
): FilteredNormal {
  const mean = sub(mul(xyz(map.texel), 2), 1);
  const basis = tangent ? basisOfTangent(tangent, normal) : basisOfPicture(map.uvs, map.placement, normal);
  const shortening = mul(max(sub(1 - ROUNDING, length(mean)), 0), min(map.level, 1));
  return {
    normal: normalize(combine(basis, mul(mean, [scale, scale, 1]))),
    variance: add(variance, min(mul(shortening, mul(square(scale), 2)), MOST_VARIANCE)),
  };
}

function bumped(shader: Shader, map: MapSample | undefined, scale: Float, normal: Vec3): Vec3 {
  if (!map) return normal;
  const [rightward, downward] = mul(heightSlope(shader, map), mul(scale, BUMP_HEIGHT));
  return normalize(combine(basisOfPicture(map.uvs, map.placement, normal), [negate(rightward), downward, 1]));
}

function anisotropyDirection(
  { anisotropyRotation }: MaterialFields,
  map: MapSample | undefined,
  point: SurfacePoint,
  normal: Vec3,
): Vec3 {
  const angle = mul(anisotropyRotation, RADIANS_PER_DEGREE);
  const [x, y] = map ? sub(mul(xyz(map.texel), 2), 1) : [1, 0];
  const [tangent, bitangent] = basisOfSurface(point, normal, map?.uvs ?? (point.normal ? undefined : point.uvs[0]));
  const turned = [sub(mul(x, cos(angle)), mul(y, sin(angle))), add(mul(x, sin(angle)), mul(y, cos(angle)))];
  return add(mul(tangent, turned[0]), mul(bitangent, turned[1]));
}

/** Without stored tangents, those of UVs would show a smooth mesh's triangles. So they run around the vertical, as on a lathe. */
function basisOfSurface({ tangent }: SurfacePoint, normal: Vec3, uvs?: TexturePoint): Basis {
  if (tangent) return basisOfTangent(tangent, normal);
  if (uvs) return basisOfPicture(uvs, UPRIGHT, normal);
  return basisOfTangent([...cross(NEARLY_UP, normal), 1], normal);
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
function basisOfPicture(
  { alongU, alongV }: TexturePoint,
  { x, y }: Pick<PlacementFields, 'x' | 'y'>,
  normal: Vec3,
): Basis {
  const orientation = signOf(sub(mul(x[0], y[1]), mul(x[1], y[0])));
  const rightward = mul(sub(mul(alongU, y[1]), mul(alongV, y[0])), orientation);
  const upward = mul(sub(mul(alongU, x[1]), mul(alongV, x[0])), orientation);
  const tangent = alongSurface(rightward, normal);
  const side = cross(normal, tangent);
  return [tangent, mul(side, signOf(dot(side, upward))), normal];
}
