// A point of a surface, however it was found: under a pixel, at a vertex or at the end of a ray.
import {
  dot,
  type Float,
  type Mask,
  mul,
  normalize,
  signOf,
  type Vec2,
  type Vec3,
  type Vec4,
  where,
} from '../language/index.ts';
import type { Outgoing } from './lobes/lobe.ts';
import type { MaterialFeatures } from './shader.ts';

/** One set of UVs at a point. */
export interface TexturePoint {
  readonly uv: Vec2;
  /** The footprint that maps are filtered over: the UVs' change along its two sides. */
  readonly footprint: readonly [Vec2, Vec2];
  /** The ways along the surface in which u and v grow, but for a common factor above 0. */
  readonly alongU: Vec3;
  readonly alongV: Vec3;
}

/** In frame space. The attributes that the material does not read are left out. */
export interface SurfacePoint {
  readonly position: Vec3;
  readonly toEye: Vec3;
  /** The triangle's own unit normal, on the side that is seen. A line, a point or a vertex has none. */
  readonly faceNormal?: Vec3;
  /** Whether that side is the front. Without a winding to tell, the normal decides. */
  readonly front?: Mask;
  /** Of the front side; not necessarily unit length. */
  readonly normal?: Vec3;
  readonly tangent?: Vec4;
  readonly uvs: readonly (TexturePoint | undefined)[];
  readonly color?: Vec4;
  /** Under vertex shading, the interpolated light of the front side and then of the back. */
  readonly vertexLight?: readonly Float[];
  readonly id: Float;
}

/** The directions at a point, on the side that is seen. */
export interface Geometry extends Outgoing {
  readonly position: Vec3;
  /** Of the triangle itself, which shadows go by. */
  readonly faceNormal: Vec3;
}

/** `tilt` takes the front side's unit normal through the material's maps. */
export function geometryAt(features: MaterialFeatures, point: SurfacePoint, tilt: (normal: Vec3) => Vec3): Geometry {
  const { position, toEye, faceNormal, front } = point;
  const given = point.normal && normalize(point.normal);
  const seenSide = front === undefined ? signOf(dot(given ?? toEye, toEye)) : where(front, 1, -1);
  const side = features.doubleSided ? seenSide : 1;
  const normal = mul(tilt(given ?? mul(faceNormal ?? toEye, side)), side);
  return { position, normal, faceNormal: faceNormal ?? normal, toEye, cosEye: dot(normal, toEye) };
}
