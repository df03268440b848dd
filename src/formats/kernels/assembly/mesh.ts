// The triangles whose normals are being worked out. A triangle counts towards a vertex's normal by its area and by its
// angle at the vertex, so that a large flat face stays flat beside a fillet.
import { none, nth } from './memory';

/** Sharper edges stay sharp: the cosine of 40 degrees. A ten-sided prism is round, and an icosahedron is not. */
export const CREASE_COSINE = 0.766;

@unmanaged
export class Point {
  x: f32 = 0;
  y: f32 = 0;
  z: f32 = 0;
}

@unmanaged
export class Vector {
  x: f64 = 0;
  y: f64 = 0;
  z: f64 = 0;

  @inline
  set(x: f64, y: f64, z: f64): void {
    this.x = x;
    this.y = y;
    this.z = z;
  }

  @inline
  dot(other: Vector): f64 {
    return this.x * other.x + this.y * other.y + this.z * other.z;
  }
}

/** The triangle that was measured last. As a vector it is the normal, as long as twice the area. */
@unmanaged
export class Face extends Vector {
  length: f64 = 0;
  // Roughly, in right angles.
  angleA: f64 = 0;
  angleB: f64 = 0;
  angleC: f64 = 0;
}

export const face = changetype<Face>(memory.data(offsetof<Face>()));

@unmanaged
class Mesh {
  vertexCount: u32 = 0;
  positions: Point = none<Point>();
  normals: Point = none<Point>();
}

export const mesh = changetype<Mesh>(memory.data(offsetof<Mesh>()));

/** Fills `face`, and returns whether the triangle has an area. @inline */
export function measureFace(vertexA: u32, vertexB: u32, vertexC: u32): bool {
  const a = nth(mesh.positions, vertexA);
  const b = nth(mesh.positions, vertexB);
  const c = nth(mesh.positions, vertexC);
  const abX = f64(b.x) - a.x;
  const abY = f64(b.y) - a.y;
  const abZ = f64(b.z) - a.z;
  const acX = f64(c.x) - a.x;
  const acY = f64(c.y) - a.y;
  const acZ = f64(c.z) - a.z;
  face.set(abY * acZ - abZ * acY, abZ * acX - abX * acZ, abX * acY - abY * acX);
  const length = sqrt(face.dot(face));
  const alongA = abX * acX + abY * acY + abZ * acZ;
  face.length = length;
  face.angleA = roughAngle(length, alongA);
  face.angleB = roughAngle(length, abX * abX + abY * abY + abZ * abZ - alongA);
  face.angleC = roughAngle(length, acX * acX + acY * acY + acZ * acZ - alongA);
  return length > 0;
}

/**
 * `atan2(across, along)` in right angles, to within 4.1 degrees. The two parts of a right angle still add up to 1,
 * so a rectangle weighs the same whichever diagonal cuts it. @inline */
function roughAngle(across: f64, along: f64): f64 {
  return 1 - along / (abs(along) + across);
}

/** Stores a direction at unit length, or +Y where it has none. @inline */
export function storeUnit(target: Point, x: f64, y: f64, z: f64): void {
  const scale = 1 / sqrt(x * x + y * y + z * z);
  const hasLength = scale > 0 && scale < Infinity;
  target.x = hasLength ? f32(x * scale) : 0;
  target.y = hasLength ? f32(y * scale) : 1;
  target.z = hasLength ? f32(z * scale) : 0;
}
