// Finds the nearest triangle under a few pixels of a view, by the interpolation that the CPU backend compiles.

import type { Draw } from '../frame/draws.ts';
import type { Frame } from '../frame/frame.ts';
import { BOX } from '../frame/instances.ts';
import { dot, mul, project, type Vec3 } from '../language/index.ts';
import type { Mesh, Vector2 } from '../scene/index.ts';
import { ATTRIBUTE_SIZES, type Attribute } from '../scene/mesh.ts';
import { interpolate, setUp } from '../shading/interpolation.ts';
import { INSTANCE } from '../shading/layouts.ts';
import type { Fragment } from '../shading/raster-point.ts';
import type { FrameFields, InstanceFields } from '../shading/shader.ts';
import { placePosition, placeVertex, unpackInstance, type Vertex } from '../shading/vertex.ts';
import { recordAt } from './numbers.ts';

/** A point that rounding puts just outside both triangles on an edge counts as inside. */
const EDGE_SLACK = 1e-9;

export interface Hit {
  readonly draw: Draw;
  readonly triangle: number;
  readonly corners: readonly Vertex[];
  /** The share that each corner has in the point. */
  readonly weights: readonly number[];
  readonly fragment: Fragment;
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
function isBeyond({ instances, cameraView: { eye, scale } }: Frame, slot: number, sides: number[][]): boolean {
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
  const corners = [0, 1, 2].map((corner) => cornerOf(view, instance, draw, draw.mesh.indices[triangle * 3 + corner]));
  const at = (vertices: readonly Vertex[]): Fragment =>
    interpolate(setUp(view, vertices, instance.handedness, pixel), pixel, instance);
  // Interpolating a 1 at one corner and 0 at the others gives that corner's weight.
  const marked = corners.map(({ positions }, corner) => ({ positions, light: [0, 0, 0].with(corner, 1) }));
  const { positions, light } = at(marked).varyings;
  const weights = light?.value as number[];
  const [, , z, w] = project(view.viewProjection, positions?.value as Vec3) as readonly number[];
  const inside = weights.every((weight) => weight >= -EDGE_SLACK) && w > 0 && z <= w;
  return inside ? { draw, triangle, corners, weights, fragment: at(corners), depth: z / w } : undefined;
}

/** With the first UVs, whether or not the material reads them. */
function cornerOf(view: FrameFields, instance: InstanceFields, { mesh, packed }: Draw, vertex: number): Vertex {
  const attributes: Attribute[] = [...packed.features.attributes, ...(mesh.uvs ? (['uvs'] as const) : [])];
  return placeVertex(view, instance, attributes, (name) => {
    const size = ATTRIBUTE_SIZES[name];
    return [...(mesh[name] as Float32Array).subarray(vertex * size, (vertex + 1) * size)];
  });
}
