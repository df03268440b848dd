// Builds the trees that shading/paths/light-tree.ts walks: the lights in Morton order, paired level by level.
import { LIGHT_NODE } from '../shading/paths/records.ts';

/** A light is a sphere, its two kinds of power, how far it reaches past its centre, and the address of its record. */
export interface TreeLight {
  readonly center: readonly number[];
  readonly radius: number;
  readonly fallingPower: number;
  readonly steadyPower: number;
  readonly reach: number;
  readonly light: number;
}

const MORTON_BITS = 10;
/** Its square is still a float. */
const FARTHEST = 1e18;

export function lightTree(lights: readonly TreeLight[]): { nodes: Float32Array; levels: number } {
  const levels = Math.ceil(Math.log2(lights.length));
  const leaves = 2 ** levels;
  const ordered = inMortonOrder(lights);
  const dark = { ...ordered[ordered.length - 1], fallingPower: 0, steadyPower: 0 };
  const heap = Array<TreeLight>(leaves * 2).fill(dark);
  for (const [i, light] of ordered.entries()) heap[leaves + i] = light;
  for (let node = leaves - 1; node > 0; node--) heap[node] = around(heap[node * 2], heap[node * 2 + 1]);
  const nodes = LIGHT_NODE.pack(heap.length, (node) => {
    const { center, radius, fallingPower, steadyPower, reach, light } = heap[node];
    const reachSquared = Math.min(reach, FARTHEST) ** 2;
    return { center, radiusSquared: radius ** 2, fallingPower, steadyPower, reachSquared, light };
  });
  return { nodes, levels };
}

function inMortonOrder(lights: readonly TreeLight[]): TreeLight[] {
  const extreme = (pick: typeof Math.min, axis: number): number =>
    lights.reduce((best, { center }) => pick(best, center[axis]), lights[0].center[axis]);
  const least = [0, 1, 2].map((axis) => extreme(Math.min, axis));
  const size = Math.max(...least.map((start, axis) => extreme(Math.max, axis) - start)) || 1;
  const codes = lights.map(({ center }) => {
    const [x, y, z] = center.map((part, axis) => ((part - least[axis]) / size) * (2 ** MORTON_BITS - 1));
    let code = 0;
    for (let bit = MORTON_BITS - 1; bit >= 0; bit--) {
      code = (code << 3) | (((x >> bit) & 1) << 2) | (((y >> bit) & 1) << 1) | ((z >> bit) & 1);
    }
    return code;
  });
  return Array.from(lights.keys())
    .sort((a, b) => codes[a] - codes[b])
    .map((index) => lights[index]);
}

/** Its centre and radius are the mean and the deviation of the power that falls with distance. */
function around(a: TreeLight, b: TreeLight): TreeLight {
  if (b.fallingPower + b.steadyPower === 0) return a;
  const fallingPower = a.fallingPower + b.fallingPower;
  const share = fallingPower > 0 ? b.fallingPower / fallingPower : 0.5;
  const step = b.center.map((part, axis) => part - a.center[axis]);
  const apart = Math.hypot(...step);
  const [toA, toB] = [apart * share, apart * (1 - share)];
  return {
    center: a.center.map((part, axis) => part + step[axis] * share),
    radius: Math.sqrt((toA ** 2 + a.radius ** 2) * (1 - share) + (toB ** 2 + b.radius ** 2) * share),
    fallingPower,
    steadyPower: a.steadyPower + b.steadyPower,
    reach: Math.max(toA + a.reach, toB + b.reach),
    light: 0,
  };
}
