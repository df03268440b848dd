// The ground that `settings.ground` lays under a scene, to show only the shadows on it.
import { boundsOfPoints, centerOf, radiusOf, spanAlong } from '../scene/bounds.ts';
import { type Bounds, Material, Mesh, type Vector3 } from '../scene/index.ts';
import { positionsInUse } from '../scene/measure.ts';
import { dotProduct } from '../scene/vector.ts';
import type { Batch, DrawList } from './draw-list.ts';
import { BOX } from './instances.ts';

/** The ground reaches this many of the scene's radii each way, and lies this many below it. */
const REACH = 4;
const GAP = 1e-4;
const Y = 1;

const GROUND: Pick<Batch, 'mesh' | 'material'> = {
  mesh: new Mesh({ positions: [-1, 0, 1, 1, 0, 1, 1, 0, -1, -1, 0, -1], indices: [0, 1, 2, 0, 2, 3] }),
  material: new Material({ model: 'shadow-catcher', doubleSided: false, opacity: 0.92 }),
};

export function groundBatch({ instances }: DrawList): Batch {
  return { ...GROUND, mirrored: false, castsShadow: false, first: instances.count, count: 1 };
}

/** Lays the ground under the scene, in the spare instance, and gives the box around the two. */
export function placeGround({ bounds, bulk = bounds, instances }: DrawList, level: number): Bounds {
  const [x, , z] = centerOf(bulk);
  const reach = radiusOf(bulk) * REACH;
  const y = level - radiusOf(bulk) * GAP;
  instances.placeSpare([reach, 0, 0, 0, 0, reach, 0, 0, 0, 0, reach, 0, x, y, z, 1], GROUND.mesh);
  return boundsOfPoints([x - reach, y, z - reach, x + reach, y, z + reach, ...bounds.min, ...bounds.max]);
}

/** The scene's box, down to the ground. */
export function boxOnGround({ bounds, bulk = bounds }: DrawList, level: number): Bounds {
  return { min: [bulk.min[0], level - radiusOf(bulk) * GAP, bulk.min[2]], max: bulk.max };
}

export function groundLevel(list: DrawList): number {
  return list.bulk?.min[Y] ?? lowestVertex(list, list.batches);
}

/** Its height. The box of a tilted instance reaches lower, and would leave it floating. */
export function lowestVertex({ nodes, instances, bounds }: DrawList, batches: readonly Batch[]): number {
  let lowest = bounds.max[Y];
  for (const { first, count } of batches) {
    for (let slot = first; slot < first + count; slot++) {
      if (!(instances.boxAround(slot, slot + 1)[BOX.min + Y] < lowest)) continue;
      const { mesh, worldMatrix: m } = nodes[instances.idAt(slot) - 1];
      const up: Vector3 = [m[Y], m[4 + Y], m[8 + Y]];
      const [least] = spanAlong(positionsInUse(mesh), ...up);
      lowest = Math.min(lowest, least + dotProduct(up, mesh.origin) + m[12 + Y]);
    }
  }
  return lowest;
}
