// How a ray finds a surface point, and where the next ray leaves it from.
import {
  abs,
  add,
  addInt,
  combine,
  cross,
  dot,
  each,
  type Float,
  floatOf,
  greater,
  type Int,
  less,
  max,
  min,
  mul,
  mulInt,
  negate,
  normalize,
  saturate,
  signOf,
  sub,
  sum,
  type Vec2,
  type Vec3,
  type Vec4,
  where,
} from '../../language/index.ts';
import { ATTRIBUTE_SIZES, type Attribute, UV_SETS } from '../../scene/mesh.ts';
import type { SurfacePoint, TexturePoint } from '../geometry.ts';
import { INSTANCE, MATERIAL, PLACEMENT } from '../layouts.ts';
import type { InstanceFields, MapFeatures, MaterialFeatures, Shader } from '../shader.ts';
import { placePosition, placeVertex, unpackInstance } from '../vertex.ts';
import type { PathContext } from './context.ts';
import { RAY_DRAW, RAY_IMAGE, RAY_INSTANCE, type Ray } from './records.ts';
import { type WordFields, wordsAt } from './words.ts';

/** A point is off by less than this share of the numbers that went into it: some roundings of 2^-24. */
const ROUNDING = 2 ** -20;
const LEAST_CLEARANCE = 1e-12;
/** Rays leave from the smooth surface where they are nearer than this cosine to the triangle's own plane. */
const GRAZING = 0.25;

export interface RayPoint extends SurfacePoint {
  readonly faceNormal: Vec3;
  readonly front: NonNullable<SurfacePoint['front']>;
  readonly draw: WordFields<typeof RAY_DRAW>;
  readonly shader: Shader;
  /** Where a ray starts so that it cannot meet this triangle: on the side that is seen where `side` is above 0. */
  leaving(direction: Vec3, side: Float): Vec3;
}

type Corners = readonly (readonly Float[])[];

/** A ray sees no footprint. A pixel's many rays filter a map by themselves. */
const NO_FOOTPRINT: TexturePoint['footprint'] = [
  [0, 0],
  [0, 0],
];

export function pointOfRay(context: PathContext, features: MaterialFeatures, ray: Ray): RayPoint {
  const { memory, frame } = context;
  const met = RAY_INSTANCE.read(memory, ray.instance);
  const draw = RAY_DRAW.read(memory, met.draw);
  const placement = wordsAt(memory, met.placement, INSTANCE.floats);
  const instance = unpackInstance(INSTANCE.read((offset) => floatOf(placement[offset])));
  const corners = readCorners(context, features, draw, ray.triangle);
  const shares = [sub(1, ...ray.weights), ...ray.weights];
  const vertex = placeVertex(frame, instance, features.attributes, (name) => blended(corners[name], ray.weights));

  const axes = [instance.axisX, instance.axisY, instance.axisZ].map((axis) => mul(axis, frame.scale)) as Axes;
  const edges = edgesOf(corners.positions).map((edge) => combine(axes, edge as Vec3));
  const outward = mul(normalize(cross(normalize(edges[0]), normalize(edges[1]))), instance.handedness);
  const front = less(dot(outward, ray.direction), 0);
  const faceNormal = mul(outward, where(front, 1, -1));
  const clearance = clearanceOf(context, instance, axes, corners.positions, faceNormal);
  const bulge = corners.normals && combine(axes, bulgeOf(corners, shares, where(front, 1, -1)));
  return {
    position: vertex.positions,
    toEye: each(ray.direction, negate),
    faceNormal,
    front,
    normal: vertex.normals as Vec3 | undefined,
    tangent: vertex.tangents as Vec4 | undefined,
    color: vertex.colors as Vec4 | undefined,
    uvs: UV_SETS.map((set) => vertex[set] && texturePoint(vertex[set] as Vec2, edgesOf(corners[set]), edges)),
    id: instance.id,
    scale: instance.scale,
    draw,
    shader: shaderOf(context, features, met.draw, draw.material),
    leaving(direction, side) {
      const clear = add(vertex.positions, mul(faceNormal, mul(clearance, signOf(side))));
      const grazing = saturate(sub(1, mul(dot(faceNormal, direction), 1 / GRAZING)));
      return bulge ? add(clear, mul(bulge, where(greater(side, 0), grazing, 0))) : clear;
    },
  };
}

type Axes = [Vec3, Vec3, Vec3];

function readCorners(
  { memory }: PathContext,
  { attributes }: MaterialFeatures,
  draw: RayPoint['draw'],
  triangle: Int,
): Record<Attribute, Corners> {
  const indices = memory.row(addInt(draw.indices, mulInt(triangle, 3 * 4)), 0).slice(0, 3);
  const cornersOf = (name: Attribute): Corners => {
    const size = ATTRIBUTE_SIZES[name];
    const rows = indices.map((index) => memory.row(addInt(draw[name], mulInt(index, size * 4)), 0));
    return rows.map((row) => row.slice(0, size).map(floatOf));
  };
  return Object.fromEntries(attributes.map((name) => [name, cornersOf(name)])) as Record<Attribute, Corners>;
}

function edgesOf([first, ...others]: Corners): Corners {
  return others.map((corner) => sub(corner, first));
}

function blended(corners: Corners, weights: Vec2): readonly Float[] {
  return add(corners[0], ...edgesOf(corners).map((edge, i) => mul(edge, weights[i])));
}

function texturePoint(uv: Vec2, [first, second]: Corners, edges: readonly Vec3[]): TexturePoint {
  const orientation = signOf(sub(mul(first[0], second[1]), mul(first[1], second[0])));
  return {
    uv,
    footprint: NO_FOOTPRINT,
    alongU: mul(sub(mul(edges[0], second[1]), mul(edges[1], first[1])), orientation),
    alongV: mul(sub(mul(edges[1], first[0]), mul(edges[0], second[0])), orientation),
  };
}

/** A bound on the rounding along the normal, in this point and in traversal (Pharr, Jakob and Humphreys 2016). */
function clearanceOf(
  { frame }: PathContext,
  instance: InstanceFields,
  axes: Axes,
  corners: Corners,
  normal: Vec3,
): Float {
  const [first, second, third] = corners.map((corner) => each(corner as Vec3, abs));
  const turned = combine(axes.map((axis) => each(axis, abs)) as Axes, max(first, second, third));
  const sizes = add(turned, each(placePosition(frame, instance, [0, 0, 0]), abs));
  return add(mul(dot(sizes, each(normal, abs)), ROUNDING), LEAST_CLEARANCE);
}

/**
 * The step from a flat triangle up to the smooth surface that its normals stand for, which keeps a coarse mesh from
 * shadowing itself in steps (Hanika 2021).
 */
function bulgeOf({ positions, normals }: Record<Attribute, Corners>, shares: readonly Float[], side: Float): Vec3 {
  const point = sum(positions.map((corner, i) => mul(corner, shares[i])));
  const lifts = positions.map((corner, i) => {
    const normal = normalize(normals[i] as Vec3);
    const height = mul(dot(sub(point, corner), normal), side);
    return mul(normal, mul(min(height, 0), negate(mul(shares[i], side))));
  });
  return sum(lifts);
}

function shaderOf(context: PathContext, features: MaterialFeatures, draw: Int, material: Int): Shader {
  const { memory, pass, frame } = context;
  const maps = Object.values(features.maps);
  const words = wordsAt(memory, material, MATERIAL.floats + maps.length * PLACEMENT.floats);
  const floats = words.map(floatOf);
  const images = maps.map(({ image }) =>
    RAY_IMAGE.read(memory, addInt(draw, RAY_DRAW.bytes + image * RAY_IMAGE.bytes)),
  );
  const shader: Omit<Shader, 'fetch'> = {
    pass,
    frame,
    features,
    materialFloat: (offset) => floats[offset],
    fetchMap(slot, at) {
      const map = features.maps[slot] as MapFeatures;
      return context.sampleMap(images[map.index], map, at);
    },
  };
  // Maps, parameters and lobes read none of a raster pass's images.
  return shader as Shader;
}
