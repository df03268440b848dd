// Writes how the parts of a model, or of a whole scene, differ from a snapshot of them.
import { type Animation, type Material, type Node, Texture } from '../../scene/index.ts';
import { pictureVersion } from '../../scene/texture.ts';
import type { Tracked } from '../../scene/tracked.ts';
import { modelVariants } from '../../scene/variants.ts';
import { INDEX_REFERENCE, once } from './reading.ts';
import { RESERVED_NAMES } from './schema-values.ts';
import { type PropertyValues, type Snapshot, stateOf } from './snapshot.ts';
import { geometryJson, isAsLoaded, ownJson, propertiesJson } from './write-resources.ts';
import { cannotSave, type Json, unlessEmpty, type Writing } from './writing.ts';

export interface Diffing extends Writing {
  readonly known: Snapshot;
  /** What a node will be like when the changes come to be applied to it. */
  before(node: Node): PropertyValues;
  /** Writes a node that has been added, with all that is below it. */
  nodeJson(writing: Writing, node: Node): Json;
  /** A node whose animations and new children are written elsewhere. */
  readonly entry?: Node;
}

export function changesJson(diffing: Diffing): Json | undefined {
  const { known } = diffing;
  const [root] = known.nodes;
  const present = new Set(root.descendants((node) => node === root || isInPlace(known, node)));
  const changeOf = (node: Node): Json | undefined => {
    if (present.has(node)) return nodeChange(diffing, node);
    return present.has(known.states.get(node)?.parent as Node) ? removal(diffing, node) : undefined;
  };
  return unlessEmpty({
    nodes: byKey(known, known.nodes, changeOf),
    materials: byKey(known, known.materials, (material) => resourceChange(diffing, material)),
    textures: byKey(known, known.textures, (texture) => resourceChange(diffing, texture)),
    animations: byKey(known, known.animations, (animation) => playbackChange(diffing, animation)),
  });
}

export function isInPlace(known: Snapshot, node: Node): boolean {
  return known.states.get(node)?.parent === node.parent;
}

function nodeChange(diffing: Diffing, node: Node): Json | undefined {
  const { known, scene, entry } = diffing;
  const before = ignoringDriven(diffing, node, diffing.before(node));
  const { spin, keyframes, ...properties } = ownJson(diffing, node, before);
  const { mesh } = node;
  if (mesh && mesh === before.mesh && !isAsLoaded(diffing, mesh)) properties.mesh = geometryJson(diffing, mesh);
  if (node === entry) return unlessEmpty(properties);

  const selected = modelVariants.get(node)?.selected;
  if (selected !== before.variant) properties.variant = selected ?? null;
  const added = node.children.filter((child) => !isInPlace(known, child));
  const children = unlessEmpty(added.map((child) => diffing.nodeJson(diffing, child)));
  return unlessEmpty({ ...properties, spin, keyframes, active: node === scene.camera || undefined, children });
}

/** A node that has a new parent is written as removed here and new there, where its model's animation would miss it. */
function removal({ scene, motion, known }: Diffing, node: Node): Json {
  const moves = known.deforms || node.descendants().some((part) => motion.driven.has(part) && !motion.tracks.has(part));
  if (node.scene === scene && moves) cannotSave(`"${node.name}" has left its place in a model that is animated`);
  return { removed: true };
}

function resourceChange(diffing: Diffing, item: Material | Texture): Json | undefined {
  const { states } = diffing.known;
  const before = ignoringDriven(diffing, item, states.get(item));
  const painted = item instanceof Texture && states.get(item.picture)?.version !== pictureVersion(item.picture);
  return unlessEmpty(propertiesJson(diffing, item, painted ? { ...before, picture: undefined } : before));
}

function playbackChange({ motion, known }: Diffing, animation: Animation): boolean | undefined {
  const plays = motion.playing.has(animation);
  return plays === known.states.get(animation)?.enabled ? undefined : plays;
}

/** `before`, but with the present values of what is animated, which are then no change. */
export function ignoringDriven(writing: Writing, item: Tracked, before: PropertyValues = {}): PropertyValues {
  const driven = writing.motion.driven.get(item);
  if (!driven) return before;
  const now = stateOf(item);
  return { ...before, ...Object.fromEntries([...driven].map((property) => [property, now[property]])) };
}

/** The changes that there are, each under its item's name where that tells it from the others. */
function byKey<T extends { name: string }>(
  known: Snapshot,
  items: readonly T[],
  changeOf: (item: T) => unknown,
): Json | undefined {
  const firstWithName = new Map<string, number>();
  const json: Json = {};
  for (const [index, item] of items.entries()) {
    const name = (known.states.get(item)?.name as string | undefined) ?? item.name;
    const first = once(firstWithName, name, () => index) === index;
    const usable = first && name && !INDEX_REFERENCE.test(name) && !RESERVED_NAMES.includes(name);
    const change = changeOf(item);
    if (change !== undefined) json[usable ? name : `#${index}`] = change;
  }
  return unlessEmpty(json);
}
