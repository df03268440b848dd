import { MAP_SLOTS, type MapSlot } from '../scene/material.ts';
import {
  add,
  atMost,
  combine,
  cross,
  div,
  dot,
  exp2,
  type Float,
  floor,
  less,
  log2,
  max,
  mul,
  negate,
  normalize,
  sub,
  type Vec2,
  type Vec3,
  type Vec4,
  where,
  xyz,
} from '../trace/index.ts';
import { PLACEMENT } from './layouts.ts';
import type { Shader, Sloped, SurfacePoint } from './shader.ts';

/** At a bump scale of 1, the height of white over black, as a share of the picture's width. */
const BUMP_HEIGHT = 0.01;
/** Keeps the division by a premultiplied texel's alpha finite. */
const FAINTEST_ALPHA = 1e-6;

/** Where a point falls on a map's picture, and the mip level at which one texel is about one pixel. */
interface Footprint extends Sloped<Vec2> {
  readonly size: Vec2;
  readonly level: Float;
}

function footprint({ features, material }: Shader, slot: MapSlot, point: SurfacePoint): Footprint {
  const start = MAP_SLOTS.indexOf(slot) * PLACEMENT.floats;
  const { x, y, width, height } = PLACEMENT.read((offset) => material.placements[start + offset]);
  const uv = point.uvs[features.maps[slot]?.uvSet ?? 0];
  const place = ([u, v]: Vec2, moved: number): Vec2 => [dot(x, [u, v, moved]), dot(y, [u, v, moved])];
  const [at, dx, dy] = [place(uv.at, 1), place(uv.dx, 0), place(uv.dy, 0)];
  const size: Vec2 = [width, height];
  const [acrossTexels, downTexels] = [mul(dx, size), mul(dy, size)];
  const longestSquared = max(dot(acrossTexels, acrossTexels), dot(downTexels, downTexels));
  return { at, dx, dy, size, level: mul(log2(max(longestSquared, 1)), 0.5) };
}

function read({ features, fetchMap }: Shader, slot: MapSlot, { at, size, level }: Footprint): Vec4 {
  if (!features.maps[slot]?.nearest) return fetchMap(slot, at, level);
  const center = (axis: number): Float => div(add(floor(mul(at[axis], size[axis])), 0.5), size[axis]);
  return fetchMap(slot, where(atMost(level, 0), [center(0), center(1)], at), level);
}

/** The map in a slot, at a point. */
export function sampleMap(shader: Shader, slot: MapSlot, point: SurfacePoint): Vec4 {
  const texel = read(shader, slot, footprint(shader, slot, point));
  if (!shader.features.maps[slot]?.premultiplied) return texel;
  return [...mul(xyz(texel), div(1, max(texel[3], FAINTEST_ALPHA))), texel[3]];
}

/** The front side's unit `normal`, tilted by the normal map and the bump map. */
export function mappedNormal(shader: Shader, point: SurfacePoint, normal: Vec3): Vec3 {
  const { features, material } = shader;
  let tilted = normal;
  if (features.maps.normalMap) {
    const place = footprint(shader, 'normalMap', point);
    const [x, y, z] = sub(mul(xyz(read(shader, 'normalMap', place)), 2), 1);
    tilted = fromTangentSpace(point, place, tilted, [mul(x, material.normalScale), mul(y, material.normalScale), z]);
  }
  if (features.maps.bumpMap) {
    const place = footprint(shader, 'bumpMap', point);
    const [rightward, downward] = mul(heightSlope(shader, place), mul(material.bumpScale, BUMP_HEIGHT));
    tilted = fromTangentSpace(point, place, tilted, [negate(rightward), downward, 1]);
  }
  return tilted;
}

/** The rise of the bump map over one picture's width, by central differences at the mip level in use. */
function heightSlope({ fetchMap }: Shader, { at, size, level }: Footprint): Vec2 {
  const texel = exp2(level);
  const rise = (step: Vec2): Float =>
    sub(fetchMap('bumpMap', add(at, step), level)[0], fetchMap('bumpMap', sub(at, step), level)[0]);
  const rises: Vec2 = [rise([div(texel, size[0]), 0]), rise([0, div(texel, size[1])])];
  return mul(rises, div(size[0], mul(2, texel)));
}

/** Tangents come from how the position and the picture change across the pixel, so none need be stored. */
function fromTangentSpace({ position }: SurfacePoint, { dx, dy }: Footprint, normal: Vec3, local: Vec3): Vec3 {
  const orientation = where(less(mul(dx[0], dy[1]), mul(dx[1], dy[0])), -1, 1);
  const { dx: across, dy: down } = position;
  const rightward = mul(sub(mul(across, dy[1]), mul(down, dx[1])), orientation);
  const upward = mul(sub(mul(across, dy[0]), mul(down, dx[0])), orientation);
  const tangent = normalize(sub(rightward, mul(normal, dot(normal, rightward))));
  const side = cross(normal, tangent);
  const bitangent = mul(side, where(less(dot(side, upward), 0), -1, 1));
  return normalize(combine([tangent, bitangent, normal], local));
}
