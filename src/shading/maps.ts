import {
  add,
  atMost,
  div,
  dot,
  type Float,
  floor,
  greater,
  length,
  less,
  log2,
  loopWhile,
  max,
  min,
  mul,
  sqrt,
  sub,
  TINY,
  type Vec2,
  type Vec4,
  when,
  where,
  xyz,
} from '../language/index.ts';
import type { MapSlot } from '../scene/index.ts';
import type { SurfacePoint, TexturePoint } from './geometry.ts';
import { MATERIAL, PLACEMENT } from './layouts.ts';
import type { MapFeatures, PlacementFields, Shader } from './shader.ts';

/** Keeps the division by a premultiplied texel's alpha finite. */
const FAINTEST_ALPHA = 1e-6;

/** A footprint that is more than this many times as long as wide is widened. */
const MOST_ANISOTROPY = 12;
/** Its samples lie at most this many of their own widths apart. */
const SAMPLE_SPACING = 1.6;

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
  const sides = uvs.footprint.map((side) => mul(onPicture(placement, side, 0), placement.size));
  const { level, ...line } = map.anisotropic ? stretchedFootprint(placement, sides) : roundFootprint(map, sides);
  const center = map.nearest ? snapped(placement, at, level) : at;
  const stored = meanAlong(line, (offset) => shader.fetchMap(slot, add(center, offset), level));
  return { texel: map.premultiplied ? withStraightAlpha(stored) : stored, at, level, placement, uvs };
}

/** `moved` is 1 for a point, and 0 for a step. */
function onPicture({ x, y }: PlacementFields, [u, v]: Vec2, moved: number): Vec2 {
  return [dot(x, [u, v, moved]), dot(y, [u, v, moved])];
}

/** A footprint as some trilinear samples along a line. */
interface Footprint {
  readonly level: Float;
  readonly samples: Float;
  /** From one sample to the next. */
  readonly step: Vec2;
}

function levelOf(texelsSquared: Float): Float {
  return mul(log2(max(texelsSquared, 1)), 0.5);
}

/** As OpenGL does: one sample, as wide as the longer of the footprint's sides, which are in texels. */
function roundFootprint({ mipmaps }: MapFeatures, [across, down]: readonly Vec2[]): Footprint {
  return { level: mipmaps ? levelOf(max(dot(across, across), dot(down, down))) : 0, samples: 1, step: [0, 0] };
}

/** Anisotropic filtering: samples as wide as the footprint's ellipse, along its longer axis (McCormack et al. 1999). */
function stretchedFootprint(placement: PlacementFields, [[ux, vx], [uy, vy]]: readonly Vec2[]): Footprint {
  // The squares of the ellipse's axes are the eigenvalues of this symmetric matrix.
  const [uu, uv, vv] = [dot([ux, uy], [ux, uy]), dot([ux, uy], [vx, vy]), dot([vx, vy], [vx, vy])];
  const [middle, lean] = [mul(add(uu, vv), 0.5), mul(sub(uu, vv), 0.5)];
  const apart = length([lean, uv]);
  const major = add(middle, apart);
  const minor = max(sub(middle, apart), mul(major, MOST_ANISOTROPY ** -2), 1);
  const ratio = sqrt(div(major, minor));
  const samples = add(floor(mul(min(ratio, MOST_ANISOTROPY), 1 / SAMPLE_SPACING)), 1);
  const axis = where(greater(lean, 0), [add(apart, lean), uv], [uv, sub(apart, lean)]);
  // The line and the samples' own width together spread as far as the footprint does.
  const stride = div(sqrt(div(max(sub(major, minor), 0), add(dot(axis, axis), TINY))), samples);
  return { level: levelOf(minor), samples, step: div(mul(axis, stride), placement.size) };
}

function meanAlong({ samples, step }: Omit<Footprint, 'level'>, sample: (offset: Vec2) => Vec4): Vec4 {
  const middle = mul(sub(samples, 1), 0.5);
  const sampleAt = (index: Float): Vec4 => sample(mul(step, sub(index, middle)));
  const first = sampleAt(0);
  return when(greater(samples, 1), first, () => {
    const [, ...total] = loopWhile(
      [1, ...first],
      ([index]) => less(index, samples),
      ([index, ...before]) => [add(index, 1), ...add(before, sampleAt(index))],
    );
    return div(total, samples);
  });
}

/** The centre of the texel, where the picture is enlarged. */
function snapped({ size }: PlacementFields, at: Vec2, level: Float): Vec2 {
  const center = (axis: number): Float => div(add(floor(mul(at[axis], size[axis])), 0.5), size[axis]);
  return where(atMost(level, 0), [center(0), center(1)], at);
}

export function withStraightAlpha(texel: Vec4): Vec4 {
  return [...mul(xyz(texel), div(1, max(texel[3], FAINTEST_ALPHA))), texel[3]];
}
