// How the rasteriser finds a surface point: the eye is frame space's origin, and neighbouring pixels give the rest.
import {
  add,
  cross,
  dot,
  type Float,
  type Mask,
  mul,
  normalize,
  signOf,
  sub,
  type Vec2,
  type Vec3,
  type Vec4,
} from '../language/index.ts';
import { UV_SETS } from '../scene/mesh.ts';
import type { SurfacePoint, TexturePoint } from './geometry.ts';
import { lineOfSight } from './glass.ts';
import type { FrameShader, MaterialFeatures, Shader } from './shader.ts';
import type { Varying } from './vertex.ts';

/** A value, and how much it changes from one pixel to the next on the right and to the next below. */
export interface WithDerivatives<T = readonly Float[]> {
  readonly value: T;
  readonly dx: T;
  readonly dy: T;
  /** The value at a point of the pixel that is inside the primitive, which its centre need not be. */
  readonly centroid?: T;
}

/** A primitive at one pixel. */
export interface Fragment {
  readonly varyings: Partial<Record<Varying, WithDerivatives>>;
  readonly front: Mask;
  readonly id: Float;
  readonly scale: Float;
}

export function directionToEye({ pass, frame }: FrameShader, position: Vec3): Vec3 {
  if (pass.glass === 'casting') return lineOfSight(frame, position);
  if (pass.infiniteViewer) return frame.back;
  return normalize(pass.camera ? sub(position, frame.eye) : position, -1);
}

export function pointOfFragment(shader: Shader, { varyings, front, id, scale }: Fragment): SurfacePoint {
  const position = varyings.positions as WithDerivatives<Vec3>;
  const { normals } = varyings;
  const isTriangle = shader.features.topology === 'triangles';
  return {
    position: position.value,
    toEye: directionToEye(shader, position.value),
    // Pixels run right and down, so this product is on the side that is seen.
    faceNormal: isTriangle ? normalize(cross(position.dy, position.dx)) : undefined,
    front: isTriangle ? front : undefined,
    normal: normals?.value as Vec3 | undefined,
    normalChange: normals && add(dot(normals.dx, normals.dx), dot(normals.dy, normals.dy)),
    tangent: varyings.tangents?.value as Vec4 | undefined,
    uvs: UV_SETS.map((set) => varyings[set] && texturePoint(shader, position, varyings[set] as WithDerivatives<Vec2>)),
    color: varyings.colors?.value as Vec4 | undefined,
    vertexLight: varyings.light?.value,
    id,
    scale,
  };
}

/** A map without mip levels is taken for an atlas, where UVs from just outside a triangle would read another part. */
export function readsAtlas({ maps }: MaterialFeatures): boolean {
  return Object.values(maps).some(({ mipmaps }) => !mipmaps);
}

/** Inverts the UVs' derivatives, by the adjugate and the determinant's sign. */
function texturePoint({ features }: Shader, position: WithDerivatives<Vec3>, uvs: WithDerivatives<Vec2>): TexturePoint {
  const { value, centroid = value, dx, dy } = uvs;
  const orientation = signOf(sub(mul(dx[0], dy[1]), mul(dx[1], dy[0])));
  return {
    uv: readsAtlas(features) ? centroid : value,
    footprint: [dx, dy],
    alongU: mul(sub(mul(position.dx, dy[1]), mul(position.dy, dx[1])), orientation),
    alongV: mul(sub(mul(position.dy, dx[0]), mul(position.dx, dy[0])), orientation),
  };
}
