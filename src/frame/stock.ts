// What a frame draws that is not in the scene: the ground, and wireframes.
import { type Bounds, centerOf, Material, Mesh, radiusOf } from '../scene/index.ts';
import type { Batch, DrawList } from './draw-list.ts';

/** The ground reaches this many of the scene's radii each way, and lies this many below it. */
const GROUND_REACH = 4;
const GROUND_GAP = 1e-4;

let stock: { square: Mesh; catcher: Material; wire: Material } | undefined;

function stockParts(): NonNullable<typeof stock> {
  stock ??= {
    square: new Mesh({ positions: [-1, 0, 1, 1, 0, 1, 1, 0, -1, -1, 0, -1], indices: [0, 1, 2, 0, 2, 3] }),
    catcher: new Material({ model: 'shadow-catcher', doubleSided: false, opacity: 0.85 }),
    wire: new Material({ model: 'unlit', diffuse: '#9aa7b8', lineWidth: 1 }),
  };
  return stock;
}

export function groundBatch({ instances }: DrawList): Batch {
  const { square, catcher } = stockParts();
  return { mesh: square, material: catcher, mirrored: false, castsShadow: false, first: instances.count, count: 1 };
}

/** Lays the ground under the scene, in the spare instance, and gives the box around the two. */
export function placeGround({ bounds, instances }: DrawList): Bounds {
  const [x, , z] = centerOf(bounds);
  const reach = radiusOf(bounds) * GROUND_REACH;
  const y = bounds.min[1] - radiusOf(bounds) * GROUND_GAP;
  instances.placeSpare([reach, 0, 0, 0, 0, reach, 0, 0, 0, 0, reach, 0, x, y, z, 1], stockParts().square);
  return { min: [x - reach, y, z - reach], max: [x + reach, bounds.max[1], z + reach] };
}

const wireframes = new WeakMap<Mesh, { version: number; edges: Mesh }>();

export function asWireframe(batch: Batch): Batch {
  const { mesh } = batch;
  if (mesh.topology !== 'triangles') return batch;
  let known = wireframes.get(mesh);
  if (known?.version !== mesh.version) {
    const { positions, origin, indices: corners } = mesh;
    const ends = [0, 1, 1, 2, 2, 0];
    const indices = new Uint32Array(corners.length * 2).map((_, i) => corners[Math.floor(i / 6) * 3 + ends[i % 6]]);
    known = { version: mesh.version, edges: new Mesh({ topology: 'lines', positions, origin, indices }) };
    wireframes.set(mesh, known);
  }
  return { ...batch, mesh: known.edges, material: stockParts().wire };
}
