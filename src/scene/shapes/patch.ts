import type { Vector2, Vector3 } from '../checks.ts';
import { checkLimit } from '../limits.ts';
import { Mesh } from '../mesh.ts';

export interface PatchVertex {
  position: Vector3;
  normal: Vector3;
  uv: Vector2;
}

/** A sheet of quads. Seen from its front, columns count to the right and rows count upwards. */
export interface Patch {
  columns: number;
  rows: number;
  vertexAt(column: number, row: number): PatchVertex;
}

export interface PatchArrays {
  positions: Float32Array;
  normals: Float32Array;
  uvs: Float32Array;
  indices: Uint32Array;
}

export function meshOf(...patches: Patch[]): Mesh {
  return new Mesh(arraysOf(...patches));
}

export function arraysOf(...patches: Patch[]): PatchArrays {
  const vertexCount = patches.reduce((sum, { columns, rows }) => sum + (columns + 1) * (rows + 1), 0);
  const triangleCount = patches.reduce((sum, { columns, rows }) => sum + 2 * columns * rows, 0);
  checkLimit('triangles', triangleCount, 'the number of triangles in a shape');
  const arrays = {
    positions: new Float32Array(3 * vertexCount),
    normals: new Float32Array(3 * vertexCount),
    uvs: new Float32Array(2 * vertexCount),
    indices: new Uint32Array(3 * triangleCount),
  };
  let [firstVertex, indexCount] = [0, 0];
  for (const patch of patches) {
    const nextVertex = writeVertices(arrays, patch, firstVertex);
    indexCount = writeTriangles(arrays, patch, firstVertex, indexCount);
    firstVertex = nextVertex;
  }
  return { ...arrays, indices: arrays.indices.subarray(0, indexCount) };
}

function writeVertices({ positions, normals, uvs }: PatchArrays, patch: Patch, firstVertex: number): number {
  let vertex = firstVertex;
  for (let row = 0; row <= patch.rows; row++) {
    for (let column = 0; column <= patch.columns; column++, vertex++) {
      const { position, normal, uv } = patch.vertexAt(column, row);
      for (let axis = 0; axis < 3; axis++) {
        positions[3 * vertex + axis] = position[axis];
        normals[3 * vertex + axis] = normal[axis];
      }
      uvs[2 * vertex] = uv[0];
      uvs[2 * vertex + 1] = uv[1];
    }
  }
  return vertex;
}

/** Leaves out the triangles that have no area, as at a pole or along a crease. Returns the new number of indices. */
function writeTriangles({ positions, indices }: PatchArrays, patch: Patch, firstVertex: number, start: number): number {
  const apart = (a: number, b: number): boolean =>
    positions[3 * a] !== positions[3 * b] ||
    positions[3 * a + 1] !== positions[3 * b + 1] ||
    positions[3 * a + 2] !== positions[3 * b + 2];
  let count = start;
  const add = (a: number, b: number, c: number): void => {
    if (!apart(a, b) || !apart(b, c) || !apart(c, a)) return;
    indices[count++] = a;
    indices[count++] = b;
    indices[count++] = c;
  };
  const stride = patch.columns + 1;
  for (let row = 0; row < patch.rows; row++) {
    for (let column = 0; column < patch.columns; column++) {
      const below = firstVertex + row * stride + column;
      const above = below + stride;
      add(below, below + 1, above + 1);
      add(below, above + 1, above);
    }
  }
  return count;
}
