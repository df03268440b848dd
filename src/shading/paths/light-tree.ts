// Chooses one of many lights, by about how much each branch of their tree gives a point (Conty and Kulla 2018).
import {
  add,
  addInt,
  div,
  dot,
  type Float,
  type Int,
  less,
  loop,
  max,
  min,
  mulInt,
  sub,
  TINY,
  toIndex,
  type Vec3,
  where,
  whereInt,
} from '../../language/index.ts';
import { ALMOST_ONE } from './bsdf.ts';
import { LIGHT_NODE } from './records.ts';
import type { WordFields, WordMemory } from './words.ts';

const CLOSEST_SQUARED = 1e-12;

function importance(node: WordFields<typeof LIGHT_NODE>, position: Vec3): Float {
  const offset = sub(node.center, position);
  const distanceSquared = dot(offset, offset);
  const falling = div(node.fallingPower, add(distanceSquared, node.radiusSquared, CLOSEST_SQUARED));
  return where(less(distanceSquared, node.reachSquared), add(falling, node.steadyPower), 0);
}

/** A leaf's light, and one over the chance that it had, which is 0 where no light reaches. The root is node 1. */
export function chooseLight(
  memory: WordMemory,
  [tree, levels]: readonly [Int, Float],
  position: Vec3,
  random: Float,
): { light: Int; weight: Float } {
  const nodeAt = (index: Int): WordFields<typeof LIGHT_NODE> =>
    LIGHT_NODE.read(memory, addInt(tree, mulInt(index, LIGHT_NODE.bytes)));
  const [leaf, weight] = loop(toIndex(levels), [1 as Int, 1 as Float, random], (_, [node, before, number]) => {
    const first = addInt(node, node);
    const [left, right] = [first, addInt(first, 1)].map((child) => importance(nodeAt(child), position));
    const total = add(left, right);
    const chanceOfLeft = div(left, max(total, TINY));
    const goesLeft = less(number, chanceOfLeft);
    const chance = where(goesLeft, chanceOfLeft, sub(1, chanceOfLeft));
    const rest = min(div(sub(number, where(goesLeft, 0, chanceOfLeft)), chance), ALMOST_ONE);
    return [whereInt(goesLeft, first, addInt(first, 1)), where(less(0, total), div(before, chance), 0), rest];
  });
  return { light: nodeAt(leaf).light, weight };
}
