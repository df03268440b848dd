import { checkLimit } from '../../scene/limits.ts';
import { refuse } from './faults.ts';
import type { NodeJson } from './schema.ts';

/** World matrices are found by recursion, which this keeps within the stack. */
const MAX_DEPTH = 2000;

const IN_A_CYCLE = 'is in a cycle: it is its own ancestor';

/** The topmost ancestor of each node. Refuses nodes that do not form trees. */
export function rootsOfNodes(nodes: readonly NodeJson[]): number[] {
  checkLimit('nodes', nodes.length, 'the number of nodes');
  const parents = new Map<number, number>();
  nodes.forEach(({ children = [] }, parent) => {
    for (const child of children) {
      const other = parents.get(child) ?? parent;
      if (other !== parent) {
        const looped = isAbove(child, parent, parents) || isAbove(child, other, parents);
        refuse(`nodes[${child}]`, looped ? IN_A_CYCLE : `is a child of both nodes[${other}] and nodes[${parent}]`);
      }
      parents.set(child, parent);
    }
  });
  const roots = new Array<number>(nodes.length);
  const depths = new Int32Array(nodes.length);
  const reached = new Set([...nodes.keys()].filter((node) => !parents.has(node)));
  for (const node of reached) {
    const parent = parents.get(node);
    roots[node] = parent === undefined ? node : roots[parent];
    depths[node] = parent === undefined ? 0 : depths[parent] + 1;
    if (depths[node] > MAX_DEPTH) {
      refuse(`nodes[${node}]`, `is nested more than ${MAX_DEPTH} deep, which is the limit`, 'limit');
    }
    for (const child of nodes[node].children ?? []) reached.add(child);
  }
  const stranded = nodes.findIndex((_, node) => !reached.has(node));
  if (stranded >= 0) refuse(`nodes[${cycleAbove(stranded, parents)}]`, IN_A_CYCLE);
  return roots;
}

/** A node of the cycle under which `start` hangs. */
function cycleAbove(start: number, parents: ReadonlyMap<number, number>): number {
  const passed = new Set<number>();
  let node = start;
  for (; !passed.has(node); node = parents.get(node) as number) passed.add(node);
  return node;
}

/** Whether `ancestor` is `node` or lies above it. */
function isAbove(ancestor: number, node: number | undefined, parents: ReadonlyMap<number, number>): boolean {
  for (let steps = 0; node !== undefined && steps <= parents.size; steps++, node = parents.get(node)) {
    if (node === ancestor) return true;
  }
  return false;
}
