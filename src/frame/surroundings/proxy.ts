import { Mesh } from '../../scene/index.ts';
import { ATTRIBUTE_SIZES, ATTRIBUTES } from '../../scene/mesh.ts';
import { minus } from '../../scene/vector.ts';

/**
 * A coarse stand-in for a mesh, by vertex clustering (Rossignac and Borrel 1993): the vertices in one cell of a grid
 * become the first of them. `cells` is the number along the mesh's longest side.
 */
export function proxyOf(mesh: Mesh, cells: number): Mesh {
  const { clusters, leaders } = cluster(mesh, cells);
  const arrays = ATTRIBUTES.flatMap((name) => {
    const [values, size] = [mesh[name], ATTRIBUTE_SIZES[name]];
    if (!values) return [];
    const kept = new Float32Array(leaders.length * size);
    for (let i = 0; i < kept.length; i++) kept[i] = values[leaders[Math.floor(i / size)] * size + (i % size)];
    return [[name, kept]];
  });
  return new Mesh({ ...Object.fromEntries(arrays), indices: survivors(mesh.indices, clusters), origin: mesh.origin });
}

/** Each vertex's cluster, and each cluster's first vertex. */
function cluster(
  { positions, bounds, vertexCount }: Mesh,
  cells: number,
): { clusters: Uint32Array; leaders: number[] } {
  const size = minus(bounds.max, bounds.min);
  const scale = cells / Math.max(...size, Number.MIN_VALUE);
  const [columns, rows, layers] = size.map((side) => Math.floor(side * scale) + 1);
  const [left, bottom, back] = bounds.min;
  // A cluster's number plus one. A vertex that is not finite falls into the first cell.
  const grid = new Uint32Array(columns * rows * layers);
  const clusters = new Uint32Array(vertexCount);
  const leaders: number[] = [];
  for (let vertex = 0; vertex < vertexCount; vertex++) {
    const x = ((positions[vertex * 3] - left) * scale) | 0;
    const y = ((positions[vertex * 3 + 1] - bottom) * scale) | 0;
    const z = ((positions[vertex * 3 + 2] - back) * scale) | 0;
    const cell = (z * rows + y) * columns + x;
    grid[cell] ||= leaders.push(vertex);
    clusters[vertex] = grid[cell] - 1;
  }
  return { clusters, leaders };
}

/** The triangles whose corners are still apart. */
function survivors(indices: Uint32Array, clusters: Uint32Array): Uint32Array {
  const kept = new Uint32Array(indices.length);
  let end = 0;
  for (let i = 0; i < indices.length; i += 3) {
    const a = clusters[indices[i]];
    const b = clusters[indices[i + 1]];
    const c = clusters[indices[i + 2]];
    if (a === b || b === c || c === a) continue;
    kept[end++] = a;
    kept[end++] = b;
    kept[end++] = c;
  }
  return kept.slice(0, end);
}
