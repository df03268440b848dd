// Finds the nearest triangle under a few pixels of a view, by the interpolation that the CPU backend traces.

import type { Draw } from '../frame/draws.ts';
import type { Frame } from '../frame/frame.ts';
import { BOX } from '../frame/instances.ts';
import type { Mesh, Vector2, Vector3 } from '../scene/index.ts';
import { type Corner, interpolate, setUp } from '../shading/interpolation.ts';
import { INSTANCE } from '../shading/layouts.ts';
import type { FrameFields, InstanceFields, SurfacePoint } from '../shading/shader.ts';
import { placeNormal, placePosition, unpackInstance } from '../shading/vertex.ts';
import { dot, mul, project, type Vec2, type Vec4 } from '../trace/index.ts';
import { recordAt } from './numbers.ts';

/** A point that rounding puts just outside both triangles on an edge counts as inside. */
const EDGE_SLACK = 1e-9;

export interface Hit {
  readonly draw: Draw;
  readonly triangle: number;
  readonly corners: readonly Corner[];
  /** The share that each corner has in the point. */
  readonly weights: readonly number[];
  readonly point: SurfacePoint;
  readonly depth: number;
}

export interface Search {
  /** With the matrix and the size of the picture or of a shadow map. */
  readonly view: FrameFields;
  readonly pixels: readonly Vector2[];
  takes(draw: Draw): boolean;
  accepts(hit: Hit, pixel: Vector2): boolean;
}

/** For each pixel, the nearest hit that is accepted. */
export function pick(frame: Frame, search: Search): (Hit | undefined)[] {
  const nearest: (Hit | undefined)[] = search.pixels.map(() => undefined);
  const sides = sidesAround(search);
  const pixelSides = search.pixels.map((pixel) => sidesAround({ ...search, pixels: [pixel] }));
  for (const draw of frame.draws) {
    if (draw.mesh.topology !== 'triangles' || !search.takes(draw)) continue;
    for (let slot = draw.first; slot < draw.first + draw.count; slot++) {
      if (isBeyond(frame, slot, sides)) continue;
      const instance = unpackInstance(recordAt(INSTANCE, frame.instances.data, slot));
      const triangles = candidates(draw.mesh, inMeshSpace(sides, search.view, instance));
      for (const [i, pixel] of triangles.length > 0 ? search.pixels.entries() : []) {
        const around = inMeshSpace(pixelSides[i], search.view, instance);
        for (const triangle of triangles) {
          const hit = mayCover(draw.mesh, triangle, around) && hitAt(search.view, draw, instance, triangle, pixel);
          if (hit && hit.depth > (nearest[i]?.depth ?? 0) && search.accepts(hit, pixel)) nearest[i] = hit;
        }
      }
    }
  }
  return nearest;
}

/** Four planes in frame space, above 0 on the side away from the pixels. */
function sidesAround({ view, pixels }: Search): number[][] {
  const matrix = view.viewProjection as readonly number[];
  return [0, 1].flatMap((axis) => {
    const places = pixels.map((pixel) => ((pixel[axis] / (view.size[axis] as number)) * 2 - 1) * (axis ? -1 : 1));
    const side = (limit: number, outward: number): number[] =>
      [0, 4, 8, 12].map((column) => (matrix[column + axis] - limit * matrix[column + 3]) * outward);
    return [side(Math.min(...places), -1), side(Math.max(...places), 1)];
  });
}

/** Whether an instance's box lies wholly beyond one of the sides. */
function isBeyond({ instances, viewpoint: { eye, scale } }: Frame, slot: number, sides: number[][]): boolean {
  const box = instances.boxAround(slot, slot + 1);
  return sides.some((side) => {
    let least = side[3];
    for (let axis = 0; axis < 3; axis++)
      least += side[axis] * (box[(side[axis] > 0 ? BOX.min : BOX.max) + axis] - eye[axis]) * scale;
    return least > 0;
  });
}

function inMeshSpace(sides: number[][], view: FrameFields, instance: InstanceFields): number[][] {
  const origin = placePosition(view, instance, [0, 0, 0]);
  const axes = [instance.axisX, instance.axisY, instance.axisZ].map((axis) => mul(axis, view.scale));
  return sides.map((side) => [...axes.map((axis) => dot(axis, side)), dot([...origin, 1], side)] as number[]);
}

/** A bit for each side that a vertex is beyond. */
function outcode(positions: Float32Array, vertex: number, sides: number[][]): number {
  const x = positions[vertex * 3];
  const y = positions[vertex * 3 + 1];
  const z = positions[vertex * 3 + 2];
  let code = 0;
  for (let i = 0; i < sides.length; i++) {
    const side = sides[i];
    if (side[0] * x + side[1] * y + side[2] * z + side[3] > 0) code |= 1 << i;
  }
  return code;
}

function mayCover({ positions, indices }: Mesh, triangle: number, sides: number[][]): boolean {
  const codeAt = (corner: number): number => outcode(positions, indices[triangle * 3 + corner], sides);
  return !(codeAt(0) & codeAt(1) & codeAt(2));
}

/** The triangles that are not wholly beyond one of the sides. */
function candidates({ positions, indices }: Mesh, sides: number[][]): number[] {
  const codes = new Uint8Array(positions.length / 3);
  for (let vertex = 0; vertex < codes.length; vertex++) codes[vertex] = outcode(positions, vertex, sides);
  const found: number[] = [];
  for (let i = 0; i < indices.length; i += 3) {
    if (!(codes[indices[i]] & codes[indices[i + 1]] & codes[indices[i + 2]])) found.push(i / 3);
  }
  return found;
}

function hitAt(
  view: FrameFields,
  draw: Draw,
  instance: InstanceFields,
  triangle: number,
  pixel: Vector2,
): Hit | undefined {
  const { mesh } = draw;
  // Interpolating a 1 at one corner and 0 at the others gives that corner's weight.
  const corners = [0, 1, 2].map((corner) => ({
    ...cornerOf(view, instance, mesh, mesh.indices[triangle * 3 + corner]),
    lit: [0, 1, 2].map((other) => Number(other === corner)),
  }));
  const point = interpolate(setUp(view, corners, instance.handedness, pixel), 'triangles', pixel, instance.id);
  const weights = point.lit as number[];
  const [, , z, w] = project(view.viewProjection, point.position.at) as readonly number[];
  const inside = weights.every((weight) => weight >= -EDGE_SLACK) && w > 0 && z <= w;
  return inside ? { draw, triangle, corners, weights, point, depth: z / w } : undefined;
}

function cornerOf(view: FrameFields, instance: InstanceFields, mesh: Mesh, vertex: number): Omit<Corner, 'lit'> {
  const read = <T>(array: Float32Array | undefined, size: number): T =>
    Array.from({ length: size }, (_, i) => array?.[vertex * size + i] ?? 0) as T;
  return {
    position: placePosition(view, instance, read<Vector3>(mesh.positions, 3)),
    normal: placeNormal(instance, read<Vector3>(mesh.normals, 3)),
    uvs: [read<Vec2>(mesh.uvs, 2), read<Vec2>(mesh.uvs2, 2)],
    color: read<Vec4>(mesh.colors, 4),
  };
}
