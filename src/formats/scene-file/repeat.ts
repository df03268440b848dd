import type { Vector3 } from '../../scene/index.ts';
import { anglesFromQuaternion } from '../../scene/matrix.ts';
import { plus, times } from '../../scene/vector.ts';
import type { ChangesJson, NodeJson, PlainNodeJson, SpinJson } from './schema.ts';

const ZERO: Vector3 = [0, 0, 0];
const DEFAULT_SPIN_RATE = 30;

/** Numbers from 0 to 1 that are the same everywhere: a Weyl sequence through MurmurHash3's finaliser. */
export function randomNumbers(seed: number): () => number {
  let state = seed;
  return () => {
    state = (state + 0x9e3779b9) | 0;
    let bits = Math.imul(state ^ (state >>> 16), 0x85ebca6b);
    bits = Math.imul(bits ^ (bits >>> 13), 0xc2b2ae35);
    return ((bits ^ (bits >>> 16)) >>> 0) / 2 ** 32;
  };
}

/** The nodes that one entry stands for. Without a seed of its own, it takes the file's next random numbers. */
export function copiesOf(json: NodeJson, fileRandom: () => number): NodeJson[] {
  if (!json.repeat) return [json];
  const { count, step = {}, scatter = {}, seed } = json.repeat;
  const random = seed === undefined ? fileRandom : randomNumbers(seed);
  const stray = (most = 0): number => most && most * (2 * random() - 1);
  const place = (key: 'position' | 'rotation', start: Vector3, index: number): Vector3 => {
    const [x, y, z] = scatter[key] ?? ZERO;
    return plus(plus(start, times(step[key] ?? ZERO, index)), [stray(x), stray(y), stray(z)]);
  };
  const { quaternion, scale = 1, ...shared } = json;
  const rotation = quaternion ? anglesFromQuaternion(quaternion) : (json.rotation ?? ZERO);
  return Array.from({ length: count }, (_, index) => ({
    ...shared,
    ...(json.name && { name: `${json.name} ${index + 1}` }),
    position: place('position', json.position ?? ZERO, index),
    rotation: place('rotation', rotation, index),
    scale: times(typeof scale === 'number' ? [scale, scale, scale] : scale, 1 + stray(scatter.scale)),
    spin: json.spin === undefined ? undefined : faster(json.spin, 1 + stray(scatter.spin)),
  }));
}

function faster(spin: SpinJson, factor: number): SpinJson {
  if (typeof spin === 'number') return spin * factor;
  return { ...spin, degreesPerSecond: (spin.degreesPerSecond ?? DEFAULT_SPIN_RATE) * factor };
}

/** The nodes that changes add. */
export function addedBy(changes: ChangesJson | undefined): NodeJson[] {
  return Object.values(changes?.nodes ?? {}).flatMap(({ children = [] }) => children as NodeJson[]);
}

/** How many nodes the entries stand for, of those that `counts` accepts. */
export function countNodes(entries: readonly NodeJson[], counts: (json: NodeJson) => boolean = () => true): number {
  let total = 0;
  for (const json of entries) {
    const copies = json.repeat?.count ?? 1;
    const below = [...(json.children ?? []), ...addedBy((json as PlainNodeJson).changes)];
    if (copies > 0) total += copies * (Number(counts(json)) + countNodes(below, counts));
  }
  return total;
}
