// Edits a model or a scene that has been loaded.
import { type Node, SineWave, type SineWaveOptions, Spin, selectVariant } from '../../scene/index.ts';
import { spendOnShape } from './cost.ts';
import { within } from './parse.ts';
import { setProperties } from './read-resources.ts';
import { at, pick, type Reading } from './reading.ts';
import type { ChangeJson, ChangesJson, NodeJson } from './schema.ts';
import { isObject } from './schema-values.ts';
import { setNode } from './set-node.ts';
import type { Snapshot } from './snapshot.ts';

/** Changes may add nodes, and those may name models with changes of their own. */
type NodeAdder = (reading: Reading, parent: Node, entries: readonly NodeJson[], place: string) => Promise<void>;

export async function applyChanges(
  outer: Reading,
  known: Snapshot,
  json: ChangesJson,
  place: string,
  addNodes: NodeAdder,
): Promise<void> {
  const reading = { ...outer, known };
  // Everything is looked up first, because a change may give a new name.
  const animations = lookUp(reading, known.animations, json.animations, `${place}.animations`);
  const textures = lookUp(reading, known.textures, json.textures, `${place}.textures`);
  const materials = lookUp(reading, known.materials, json.materials, `${place}.materials`);
  const nodes = lookUp(reading, known.nodes, json.nodes, `${place}.nodes`);
  for (const [animation, enabled] of animations) animation.enabled = enabled;
  for (const [item, change, here] of [...textures, ...materials]) await setProperties(reading, item, change, here);
  for (const [node, change, here] of nodes) await changeNode(reading, node, change, here, addNodes);
}

function lookUp<T extends { name: string }, Change>(
  reading: Reading,
  items: readonly T[],
  changes: Record<string, Change> | undefined,
  place: string,
): [item: T, change: Change, place: string][] {
  return Object.entries(changes ?? {}).map(([key, change]) => {
    const here = within(place, key);
    return [pick(reading, items, key, here), change, here];
  });
}

async function changeNode(
  reading: Reading,
  node: Node,
  json: ChangeJson,
  place: string,
  addNodes: NodeAdder,
): Promise<void> {
  const { removed, variant, children = [], ...properties } = json;
  if (removed) return node.remove();
  if (variant !== undefined) {
    at(reading, `${place}.variant`, () => selectVariant(node, (variant as string | number | null) ?? undefined));
  }
  if (json.spin !== undefined) {
    const { animations } = reading.scene;
    const replaced = animations.findIndex((animation) => animation instanceof Spin && animation.node === node);
    if (replaced >= 0) animations.splice(replaced, 1);
  }
  // A wave stays the same object, which its animation and the viewer's controls hold.
  const wave = node.mesh;
  if (wave instanceof SineWave && isObject(json.mesh) && json.mesh.shape === 'sine-wave') {
    const { shape, name, ...options } = json.mesh;
    at(reading, `${place}.mesh`, () =>
      spendOnShape(reading.budget, { ...wave.options, ...options, shape: 'sine-wave' }),
    );
    at(reading, `${place}.mesh`, () => Object.assign(wave, { options: options as SineWaveOptions }));
    properties.mesh = undefined;
  }
  await setNode(reading, node, properties, place);
  await addNodes(reading, node, children as NodeJson[], `${place}.children`);
}
