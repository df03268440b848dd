// glTF's lights pass through everything, so authors put them inside the bulbs and shades that they seem to come from.
import { boundsOfPoints, cornersOf, radiusOf } from '../../scene/bounds.ts';
import { Light } from '../../scene/light.ts';
import { transformPoint } from '../../scene/matrix.ts';
import { meshMatrix, meshNodes } from '../../scene/measure.ts';
import type { Node } from '../../scene/node.ts';

/** Of the model's size. A larger mesh around a light is a room, or the subject itself. */
const LARGEST_FIXTURE = 1 / 3;
/** Lights times meshes: what the search may cost. */
const MOST_COMPARISONS = 4e6;

/** Stops each small mesh whose box holds a light from casting shadows. Gives those lights. */
export function openFixtures(root: Node): Set<Light> {
  const housed = new Set<Light>();
  const lamps = root
    .descendants()
    .filter((node): node is Light => node instanceof Light && node.type !== 'directional');
  if (lamps.length === 0) return housed;
  const boxes = meshNodes(root).map((node) => {
    const matrix = meshMatrix(node);
    return {
      node,
      box: boundsOfPoints(cornersOf(node.mesh.bounds).flatMap((corner) => transformPoint(matrix, corner))),
    };
  });
  const modelRadius = radiusOf(boundsOfPoints(boxes.flatMap(({ box }) => [...box.min, ...box.max])));
  const small = boxes.filter(({ box }) => radiusOf(box) < LARGEST_FIXTURE * modelRadius);
  for (const lamp of lamps.toSorted((a, b) => b.intensity - a.intensity).slice(0, MOST_COMPARISONS / small.length)) {
    const position = transformPoint(lamp.worldMatrix, [0, 0, 0]);
    for (const { node, box } of small) {
      if (!position.every((part, axis) => part > box.min[axis] && part < box.max[axis])) continue;
      node.castShadow = false;
      housed.add(lamp);
    }
  }
  return housed;
}
