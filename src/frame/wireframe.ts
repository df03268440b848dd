import { Material, Mesh } from '../scene/index.ts';
import type { Batch } from './draw-list.ts';

const wireframes = new WeakMap<Mesh, { version: number; edges: Mesh }>();
let wire: Material | undefined;

/** A batch of triangles as the lines along their edges. */
export function asWireframe(batch: Batch): Batch {
  const { mesh } = batch;
  if (mesh.topology !== 'triangles') return batch;
  let known = wireframes.get(mesh);
  if (known?.version !== mesh.version) {
    const { positions, origin, version } = mesh;
    known = { version, edges: new Mesh({ topology: 'lines', positions, origin, indices: edgesOf(mesh.indices) }) };
    wireframes.set(mesh, known);
  }
  wire ??= new Material({ model: 'unlit', diffuse: '#9aa7b8', lineWidth: 1 });
  return { ...batch, mesh: known.edges, material: wire };
}

/** Joins each corner to the next one of its triangle. */
function edgesOf(corners: Uint32Array): Uint32Array {
  const ends = new Uint32Array(corners.length * 2);
  for (let i = 0; i < corners.length; i++) {
    ends[i * 2] = corners[i];
    ends[i * 2 + 1] = corners[i % 3 === 2 ? i - 2 : i + 1];
  }
  return ends;
}
