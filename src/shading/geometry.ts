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
import type { Fresnel } from './lobes/fresnel.ts';
import type { Lobe, Outgoing } from './lobes/lobe.ts';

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
  /** How much that normal changes across the footprint, squared and summed over its two sides. */
  readonly normalChange?: Float;
  readonly tangent?: Vec4;
  readonly uvs: readonly (TexturePoint | undefined)[];
  readonly color?: Vec4;
  /** Under vertex shading, the interpolated light of the front side and then of the back. */
  readonly vertexLight?: readonly Float[];
  readonly id: Float;
  /** The length in the scene of one of the mesh's units. */
  readonly scale: Float;
}

/** A unit normal, and what the normals that it is the mean of add to a lobe's alpha^2. */
export interface FilteredNormal {
  readonly normal: Vec3;
  readonly variance: Float;
}

/** The surface of solid glass, for a ray that goes on through it. */
export interface Boundary {
  /** The reflectance on the eye's side, from that on the outside. */
  fresnel(outside: Fresnel): Fresnel;
  /** The facets' reflection, with the light that they lose between them. */
  mirror(once: Lobe, fresnel: Fresnel): Lobe;
  /** In place of a thin wall's. */
  lobe(color: Vec3, fresnel: Fresnel, passed: Float): Lobe;
}

/** The directions that lobes are built around. */
export interface Orientation extends Outgoing {
  readonly normalVariance?: Float;
  /** Of the clearcoat, where there is one. */
  readonly coat?: FilteredNormal;
  /** The way in which an anisotropic surface is roughest. */
  readonly tangent?: Vec3;
  readonly boundary?: Boundary;
  /** Set where no point light is looked for, so that a smooth surface may be a true mirror. */
  readonly sharp?: boolean;
}

/** The directions at a point, on the side that is seen. */
export interface Geometry extends Orientation {
  readonly position: Vec3;
  /** Of the triangle itself, which shadows go by. */
  readonly faceNormal: Vec3;
}

/** What a material's maps make of the front side's unit normal. */
export type Tilt = (normal: Vec3) => { base: FilteredNormal } & Pick<Orientation, 'coat' | 'tangent'>;

export function geometryAt(doubleSided: boolean, point: SurfacePoint, tilt: Tilt): Geometry {
  const { position, toEye, faceNormal, front } = point;
  const given = point.normal && normalize(point.normal);
  const seenSide = front === undefined ? signOf(dot(given ?? toEye, toEye)) : where(front, 1, -1);
  const side = doubleSided ? seenSide : 1;
  const { base, coat, tangent } = tilt(given ?? mul(faceNormal ?? toEye, side));
  const normal = mul(base.normal, side);
  return {
    position,
    normal,
    faceNormal: faceNormal ?? normal,
    toEye,
    cosEye: dot(normal, toEye),
    normalVariance: base.variance,
    coat: coat && { ...coat, normal: mul(coat.normal, side) },
    tangent,
  };
}
