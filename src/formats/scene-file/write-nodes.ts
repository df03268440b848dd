import { Camera, Light, type Material, type Node } from '../../scene/index.ts';
import { modelVariants } from '../../scene/variants.ts';
import { DEEPEST_NESTING } from './parse.ts';
import { NEW_NODE, type PropertyValues, type Snapshot, stateOf } from './snapshot.ts';
import { type ModelSource, modelSources } from './sources.ts';
import { changesJson, isInPlace } from './write-changes.ts';
import { materialKey, ownJson } from './write-resources.ts';
import { cannotSave, type Json, unlessEmpty, type Writing } from './writing.ts';

/** Each node takes two levels of nesting, and the rest is left for what the deepest one holds. */
const DEEPEST_NODE = DEEPEST_NESTING / 2 - 20;

export function nodeJson(writing: Writing, node: Node, depth = 0): Json {
  if (depth > DEEPEST_NODE) cannotSave(`its nodes are nested more than ${DEEPEST_NODE} deep`);
  const source = modelSources.get(node);
  const added = node.children.filter((child) => !source || !isInPlace(source.snapshot, child));
  return {
    type: node instanceof Light ? node.type : node instanceof Camera ? 'camera' : undefined,
    ...(source ? modelJson(writing, node, source) : ownJson(writing, node, NEW_NODE)),
    active: node === writing.scene.camera || undefined,
    children: unlessEmpty(added.map((child) => nodeJson(writing, child, depth + 1))),
  };
}

function modelJson(writing: Writing, root: Node, source: ModelSource): Json {
  const { snapshot } = source;
  const override = overrideOf(snapshot);
  const { name, mesh, material } = stateOf(root);
  const own = ownJson(writing, root, { ...NEW_NODE, name: snapshot.states.get(root)?.name, mesh, material });
  // The root's name and transform are the entry's own, and so are not among the changes.
  const rootBefore = { ...stateOf(root, writing.motion.spins.get(root)), ...partsOf(snapshot.states.get(root)) };
  const variants = modelVariants.get(root);
  const before = (node: Node): PropertyValues => ({
    ...(node === root ? rootBefore : snapshot.states.get(node)),
    ...(variants?.choices.has(node) ? { material: variants.materialOf(node) } : {}),
    ...(override && snapshot.states.get(node)?.mesh ? { material: override } : {}),
  });
  return {
    name: name || undefined,
    mesh: writing.pathOf(source.file, source),
    variant: variants?.selected,
    physicalLights: source.context.physicalLights || undefined,
    material: override && materialKey(writing, override),
    ...own,
    changes: changesJson({ ...writing, known: snapshot, before, nodeJson, entry: root }),
  };
}

function partsOf({ mesh, material }: PropertyValues = {}): PropertyValues {
  return { mesh, material };
}

/** The material that has taken the place of all of a model's own, if there is one. */
function overrideOf({ nodes, states }: Snapshot): Material | undefined {
  const [first, ...others] = new Set(nodes.filter((node) => states.get(node)?.mesh).map((node) => node.material));
  return first && others.length === 0 && !states.has(first) ? first : undefined;
}
