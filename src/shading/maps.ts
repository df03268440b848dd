import {
  add,
  atMost,
  div,
  dot,
  type Float,
  floor,
  log2,
  max,
  mul,
  type Vec2,
  type Vec4,
  where,
  xyz,
} from '../language/index.ts';
import type { MapSlot } from '../scene/index.ts';
import type { SurfacePoint, TexturePoint } from './geometry.ts';
import { MATERIAL, PLACEMENT } from './layouts.ts';
import type { MapFeatures, PlacementFields, Shader } from './shader.ts';

/** Keeps the division by a premultiplied texel's alpha finite. */
const FAINTEST_ALPHA = 1e-6;

/** A map at a point. */
export interface MapSample {
  /** With straight alpha. */
  readonly texel: Vec4;
  /** Where the point falls on the picture, from 0 to 1 and top down. */
  readonly at: Vec2;
  /** The mip level at which one texel is about as large as the footprint. */
  readonly level: Float;
  readonly placement: PlacementFields;
  readonly uvs: TexturePoint;
}

export type MapSamples = Readonly<Partial<Record<MapSlot, MapSample>>>;

/** Each of the material's maps. One that nothing goes on to read costs nothing. */
export function sampleMaps(shader: Shader, point: SurfacePoint): MapSamples {
  const entries = Object.entries(shader.features.maps) as [MapSlot, MapFeatures][];
  return Object.fromEntries(entries.map(([slot, map]) => [slot, sampleMap(shader, slot, map, point)]));
}

function sampleMap(shader: Shader, slot: MapSlot, map: MapFeatures, point: SurfacePoint): MapSample {
  const start = MATERIAL.floats + map.index * PLACEMENT.floats;
  const placement = PLACEMENT.read((offset) => shader.materialFloat(start + offset));
  const uvs = point.uvs[map.uvSet] as TexturePoint;
  const at = onPicture(placement, uvs.uv, 1);
  const level = mipLevel(placement, uvs);
  const stored = shader.fetchMap(slot, map.nearest ? snapped(placement, at, level) : at, level);
  return { texel: map.premultiplied ? withStraightAlpha(stored) : stored, at, level, placement, uvs };
}

/** `moved` is 1 for a point, and 0 for a step. */
function onPicture({ x, y }: PlacementFields, [u, v]: Vec2, moved: number): Vec2 {
  return [dot(x, [u, v, moved]), dot(y, [u, v, moved])];
}

function mipLevel(placement: PlacementFields, { footprint }: TexturePoint): Float {
  const [across, down] = footprint.map((side) => mul(onPicture(placement, side, 0), placement.size));
  return mul(log2(max(dot(across, across), dot(down, down), 1)), mul(placement.mipmaps, 0.5));
}

/** The centre of the texel, where the picture is enlarged. */
function snapped({ size }: PlacementFields, at: Vec2, level: Float): Vec2 {
  const center = (axis: number): Float => div(add(floor(mul(at[axis], size[axis])), 0.5), size[axis]);
  return where(atMost(level, 0), [center(0), center(1)], at);
}

export function withStraightAlpha(texel: Vec4): Vec4 {
  return [...mul(xyz(texel), div(1, max(texel[3], FAINTEST_ALPHA))), texel[3]];
}
