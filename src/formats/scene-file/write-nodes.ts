import { Camera, Light, type Material, type Node, Texture } from '../../scene/index.ts';
import { pictureVersion } from '../../scene/texture.ts';
import type { Tracked } from '../../scene/tracked.ts';
import { DEEPEST_NESTING } from './parse.ts';
import { INDEX_REFERENCE, once } from './reading.ts';
import { RESERVED_NAMES } from './schema-values.ts';
import { NEW_NODE, type Snapshot, type State, stateOf } from './snapshot.ts';
import { type ModelSource, modelSources } from './sources.ts';
import { spinJson } from './write-animations.ts';
import { geometryJson, isAsLoaded, materialKey, propertiesJson } from './write-resources.ts';
import { cannotSave, type Json, unlessEmpty, type Writing } from './writing.ts';

/** Each node takes two levels of nesting, and the rest is left for what the deepest one holds. */
const DEEPEST_NODE = DEEPEST_NESTING / 2 - 20;

export function nodeJson(writing: Writing, node: Node, depth = 0): Json {
  if (depth > DEEPEST_NODE) cannotSave(`its nodes are nested more than ${DEEPEST_NODE} deep`);
  const source = modelSources.get(node);
  const known = source?.snapshot ?? writing.known;
  const added = node.children.filter((child) => !source || !isInPlace(source.snapshot, child));
  return {
    type: node instanceof Light ? node.type : node instanceof Camera ? 'camera' : undefined,
    ...(source ? modelJson({ ...writing, known }, node, source) : ownJson(writing, node, NEW_NODE)),
    active: node === writing.scene.camera || undefined,
    children: unlessEmpty(added.map((child) => nodeJson(writing, child, depth + 1))),
  };
}

/** What is not as in `before`, and the node's spin. */
export function ownJson(writing: Writing, node: Node, before: State): Json {
  const spin = writing.motion.spins.get(node);
  const { scale, ...json } = propertiesJson(writing, node, before, stateOf(node, spin));
  const uniform = Array.isArray(scale) && scale.every((factor) => factor === scale[0]);
  const spinsAsBefore = spin && writing.known?.states.get(spin)?.rate === spin.degreesPerSecond;
  return { ...json, scale: uniform ? scale[0] : scale, spin: spin && !spinsAsBefore ? spinJson(spin) : undefined };
}

function isInPlace(known: Snapshot, node: Node): boolean {
  return known.states.get(node)?.parent === node.parent;
}

function modelJson(writing: Writing, root: Node, source: ModelSource): Json {
  const { snapshot } = source;
  const override = overrideOf(snapshot);
  const { name, mesh, material } = stateOf(root);
  const own = ownJson(writing, root, { ...NEW_NODE, name: snapshot.states.get(root)?.name, mesh, material });
  // The root's name and transform are the entry's own, and so are not among the changes.
  const rootBefore = { ...stateOf(root, writing.motion.spins.get(root)), ...partsOf(snapshot.states.get(root)) };
  const before = (node: Node): State => ({
    ...(node === root ? rootBefore : snapshot.states.get(node)),
    ...(override && snapshot.states.get(node)?.mesh ? { material: override } : {}),
  });
  return {
    name: name || undefined,
    mesh: writing.pathOf(source.file, source),
    material: override && materialKey(writing, override),
    ...own,
    changes: changesJson(writing, snapshot, before, root),
  };
}

function partsOf({ mesh, material }: State = {}): State {
  return { mesh, material };
}

/** The material that has taken the place of all of a model's own, if there is one. */
function overrideOf({ nodes, states }: Snapshot): Material | undefined {
  const [first, ...others] = new Set(nodes.filter((node) => states.get(node)?.mesh).map((node) => node.material));
  return first && others.length === 0 && !states.has(first) ? first : undefined;
}

/** How what `known` holds has changed. `entry` is a node whose animations and new children are written elsewhere. */
export function changesJson(
  writing: Writing,
  known: Snapshot,
  before: (node: Node) => State,
  entry?: Node,
): Json | undefined {
  const resourceChange = (item: Material | Texture): Json => {
    const before = ignoringDriven(writing, item, known.states.get(item));
    const painted = item instanceof Texture && known.states.get(item.picture)?.version !== pictureVersion(item.picture);
    return propertiesJson(writing, item, painted ? { ...before, picture: undefined } : before);
  };
  const present = new Set(known.nodes[0].descendants((node) => node === known.nodes[0] || isInPlace(known, node)));
  const nodeChange = (node: Node): Json => {
    if (!present.has(node))
      return present.has(known.states.get(node)?.parent as Node) ? removal(writing, known, node) : {};
    const { spin, keyframes, ...properties } = ownJson(writing, node, ignoringDriven(writing, node, before(node)));
    if (node.mesh && node.mesh === before(node).mesh && !isAsLoaded(writing, node.mesh))
      properties.mesh = geometryJson(writing, node.mesh);
    if (node === entry) return properties;
    const added = node.children.filter((child) => !present.has(child)).map((child) => nodeJson(writing, child));
    return {
      ...properties,
      spin,
      keyframes,
      active: node === writing.scene.camera || undefined,
      children: unlessEmpty(added),
    };
  };
  return unlessEmpty({
    nodes: byKey(known.nodes, known, (node) => unlessEmpty(nodeChange(node))),
    materials: byKey(known.materials, known, (material) => unlessEmpty(resourceChange(material))),
    textures: byKey(known.textures, known, (texture) => unlessEmpty(resourceChange(texture))),
    animations: byKey(known.animations, known, (animation) => {
      const plays = writing.motion.playing.has(animation);
      return plays === known.states.get(animation)?.enabled ? undefined : plays;
    }),
  });
}

/** A node that has moved to another parent is written as removed here and new there, which its model's own animation would miss. */
function removal({ scene, motion }: Writing, known: Snapshot, node: Node): Json {
  const moves = known.deforms || node.descendants().some((part) => motion.driven.has(part) && !motion.tracks.has(part));
  if (node.scene === scene && moves) cannotSave(`"${node.name}" has left its place in a model that is animated`);
  return { removed: true };
}

/** `before`, but with the present values of what is animated, which are then no change. */
export function ignoringDriven(writing: Writing, item: Tracked, before: State = {}): State {
  const driven = writing.motion.driven.get(item);
  if (!driven) return before;
  const now = stateOf(item);
  return { ...before, ...Object.fromEntries([...driven].map((property) => [property, now[property]])) };
}

/** The changes that there are, each under its item's name where that tells it from the others. */
function byKey<T extends { name: string }>(
  items: readonly T[],
  known: Snapshot,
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
