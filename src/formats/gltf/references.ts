import type { GLTF } from '@gltf-transform/core';
import { checkLimit } from '../../scene/limits.ts';
import { refuse } from './faults.ts';

/** World matrices are found by recursion, which this keeps within the stack. */
const MAX_DEPTH = 2000;

const LIGHTS = 'extensions.KHR_lights_punctual.lights';

/**
 * For each list in a file, the places that hold an index into it.
 * `*` stands for any start of a key, and `!` marks a key that its parent must have.
 */
const REFERENCES: Record<string, string[]> = {
  accessors: [
    'meshes.*.primitives!.*.attributes!.*',
    'meshes.*.primitives.*.indices',
    'meshes.*.primitives.*.targets.*.*',
    'nodes.*.extensions.EXT_mesh_gpu_instancing.attributes.*',
    'skins.*.inverseBindMatrices',
    'animations.*.samplers.*.input!',
    'animations.*.samplers.*.output!',
  ],
  animations: [],
  buffers: ['bufferViews.*.buffer!', 'bufferViews.*.extensions.*_meshopt_compression.buffer!'],
  bufferViews: [
    'accessors.*.bufferView',
    'accessors.*.sparse.indices!.bufferView!',
    'accessors.*.sparse.values!.bufferView!',
    'images.*.bufferView',
    'meshes.*.primitives.*.extensions.KHR_draco_mesh_compression.bufferView!',
  ],
  cameras: ['nodes.*.camera'],
  images: ['textures.*.source', 'textures.*.extensions.*.source'],
  materials: ['meshes.*.primitives.*.material'],
  meshes: ['nodes.*.mesh'],
  nodes: ['nodes.*.children.*', 'scenes.*.nodes.*', 'skins.*.joints!.*', 'animations.*.channels.*.target!.node'],
  samplers: ['textures.*.sampler'],
  scenes: ['scene'],
  skins: ['nodes.*.skin'],
  textures: [
    'materials.*.*Texture.index!',
    'materials.*.pbrMetallicRoughness.*Texture.index!',
    'materials.*.extensions.*.*Texture.index!',
  ],
  [LIGHTS]: ['nodes.*.extensions.KHR_lights_punctual.light!'],
};

/** Refuses a file in which an index points at nothing. */
export function checkReferences(json: GLTF.IGLTF): void {
  const sizes = Object.keys(REFERENCES).map((list) => sizeOfList(json, list));
  Object.entries(REFERENCES).forEach(([list, patterns], i) => {
    for (const pattern of patterns) checkIndices(json, pattern, list, sizes[i]);
  });
  json.animations?.forEach(({ samplers }, i) => {
    checkIndices(json, `animations.${i}.channels.*.sampler!`, 'samplers', samplers?.length ?? 0);
  });
}

function sizeOfList(json: GLTF.IGLTF, path: string): number {
  let size = 0;
  visit(json, stepsOf(path), [], (list) => {
    if (!Array.isArray(list)) refuse(path, 'must be a list');
    const odd = list.findIndex((item) => !isObject(item));
    if (odd >= 0) refuse(`${path}[${odd}]`, 'must be an object');
    size = list.length;
  });
  return size;
}

function checkIndices(json: GLTF.IGLTF, pattern: string, list: string, size: number): void {
  visit(json, stepsOf(pattern), [], (index, trail) => {
    if (typeof index === 'number' && Number.isInteger(index) && index >= 0 && index < size) return;
    refuse(pathOf(trail), `is ${JSON.stringify(index)}, which is out of range: ${list} has ${size}`);
  });
}

type Trail = (string | number)[];
type Visitor = (value: unknown, trail: Readonly<Trail>) => void;

interface Step {
  /** A key, or with `isEnding` the end of any number of keys. */
  readonly key: string;
  readonly isEnding: boolean;
  readonly isRequired: boolean;
}

function stepsOf(pattern: string): Step[] {
  return pattern
    .split('.')
    .map((text) => ({ key: text.replace(/[*!]/, ''), isEnding: text.startsWith('*'), isRequired: text.endsWith('!') }));
}

/** Calls `found` with each value that the steps of a pattern lead to. */
function visit(value: unknown, steps: readonly Step[], trail: Trail, found: Visitor): void {
  if (trail.length === steps.length) {
    found(value, trail);
    return;
  }
  if (!isObject(value)) refuse(pathOf(trail), 'must be an object or a list');
  const { key, isEnding, isRequired } = steps[trail.length];
  if (!isEnding) {
    if (value[key] !== undefined) enter(value[key], key, steps, trail, found);
    else if (isRequired) refuse(pathOf([...trail, key]), 'is missing');
  } else if (Array.isArray(value) && key === '') {
    for (let i = 0; i < value.length; i++) enter(value[i], i, steps, trail, found);
  } else {
    for (const name in value) if (name.endsWith(key)) enter(value[name], name, steps, trail, found);
  }
}

function enter(value: unknown, key: string | number, steps: readonly Step[], trail: Trail, found: Visitor): void {
  trail.push(key);
  visit(value, steps, trail, found);
  trail.pop();
}

function isObject(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null;
}

function pathOf(trail: Readonly<Trail>): string {
  return trail.join('.').replace(/\.(\d+)(?=\.|$)/g, '[$1]');
}

/** The topmost ancestor of each node. Refuses nodes that do not form trees. */
export function rootsOfNodes(nodes: readonly GLTF.INode[]): number[] {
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

const IN_A_CYCLE = 'is in a cycle: it is its own ancestor';

/** Whether `ancestor` is `node` or lies above it. */
function isAbove(ancestor: number, node: number | undefined, parents: ReadonlyMap<number, number>): boolean {
  for (let steps = 0; node !== undefined && steps <= parents.size; steps++, node = parents.get(node)) {
    if (node === ancestor) return true;
  }
  return false;
}
