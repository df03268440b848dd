import { Mesh } from '../scene/index.ts';

/** The lines along the edges of a mesh's triangles. */
export function wireframeOf({ positions, origin, indices }: Mesh): Mesh {
  return new Mesh({ topology: 'lines', positions, origin, indices: edgesOf(indices) });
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
