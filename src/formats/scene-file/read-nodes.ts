import { Camera, LIGHT_TYPES, Light, type LightType, Node, selectVariant } from '../../scene/index.ts';
import { checkLimit } from '../../scene/limits.ts';
import { TO_Y_UP } from '../options.ts';
import { bytesOfCopies } from './cost.ts';
import { within } from './parse.ts';
import { applyChanges } from './read-changes.ts';
import { loadModelOnce, useModel } from './read-model.ts';
import { namesModel, readMaterial } from './read-resources.ts';
import { at, pick, type Reading, refuse } from './reading.ts';
import { copiesOf, countNodes } from './repeat.ts';
import type { ChangeJson, NodeJson, PlainNodeJson } from './schema.ts';
import { setNode } from './set-node.ts';

export function isLight(json: NodeJson): boolean {
  return LIGHT_TYPES.includes(json.type as LightType);
}

/** Refuses too many nodes before any is made, and starts loading the models, so that they arrive side by side. */
export function prepareNodes(reading: Reading, entries: readonly NodeJson[], place: string): void {
  at(reading, place, () => {
    checkLimit('nodes', countNodes(entries), 'the number of nodes');
    checkLimit('lights', countNodes(entries, isLight), 'the number of lights');
    reading.budget.spendOnNodes(countNodes(entries), `${countNodes(entries)} nodes`);
    reading.budget.spend(bytesOfCopies(entries), 'what the nodes hold');
  });
  const startLoading = (json: NodeJson): void => {
    const { mesh, children = [], physicalLights } = json as PlainNodeJson;
    // The node that uses the model reports a failure, with its place.
    if (namesModel(reading, mesh)) loadModelOnce(reading, mesh, physicalLights).catch(() => {});
    children.forEach(startLoading);
  };
  entries.forEach(startLoading);
}

export async function addNodes(
  reading: Reading,
  parent: Node,
  entries: readonly NodeJson[],
  place: string,
): Promise<void> {
  for (const [i, entry] of entries.entries()) {
    for (const json of copiesOf(entry, reading.random)) {
      await addNode(reading, parent, json, within(place, i));
      await reading.source?.context.pause();
    }
  }
}

async function addNode(reading: Reading, parent: Node, json: NodeJson, place: string): Promise<void> {
  const { type = 'node', repeat, children = [], ...properties } = json;
  const node =
    type === 'node'
      ? await addPlainNode(reading, parent, properties as PlainNodeJson, place)
      : await fillNode(
          reading,
          parent.add(type === 'camera' ? new Camera() : new Light({ type })),
          properties as ChangeJson,
          place,
        );
  await addNodes(reading, node, children, `${place}.children`);
}

async function addPlainNode(reading: Reading, parent: Node, json: PlainNodeJson, place: string): Promise<Node> {
  const { up, animation, variant, physicalLights, changes, ...own } = json;
  if (namesModel(reading, json.mesh)) {
    const node = await addModel(reading, parent, json, place);
    return fillNode(reading, node, { ...own, mesh: undefined, material: undefined }, place);
  }
  const stray = Object.entries({ up, animation, variant, physicalLights, changes }).find(
    ([, value]) => value !== undefined,
  );
  if (stray) refuse(reading, `${place}.${stray[0]}`, 'this is only for a node whose mesh is a model file.');
  return fillNode(reading, parent.add(new Node()), own, place);
}

/** A light or a camera cannot be a model's root, so it carries the model that it names as a child. */
async function fillNode(reading: Reading, node: Node, json: ChangeJson, place: string): Promise<Node> {
  const { mesh, material } = json as PlainNodeJson;
  const carriesModel = namesModel(reading, mesh);
  if (carriesModel) await addModel(reading, node, { mesh, material }, place);
  await setNode(reading, node, carriesModel ? { ...json, mesh: undefined } : json, place);
  return node;
}

/** Returns the node that takes the entry's name and transform. */
async function addModel(reading: Reading, parent: Node, json: PlainNodeJson, place: string): Promise<Node> {
  const { up, animation, variant, physicalLights, changes, material } = json;
  const ownMaterials = !!(changes?.materials ?? changes?.textures);
  const { model, snapshot } = await useModel(
    reading,
    json.mesh as string,
    { ownMaterials, physicalLights },
    `${place}.mesh`,
  );
  const node = parent.add(up ? new Node({ children: [model.root] }) : model.root);
  if (up) model.root.rotation = TO_Y_UP[up];

  for (const own of snapshot.animations) reading.scene.animations.push(own);
  for (const deformer of model.deformers ?? []) reading.scene.deformers.push(deformer);
  if (animation !== undefined) {
    const key = typeof animation === 'number' ? `#${animation}` : animation;
    const chosen = key !== false && pick(reading, snapshot.animations, key, `${place}.animation`);
    for (const own of snapshot.animations) own.enabled = own === chosen;
  }
  if (variant !== undefined) at(reading, `${place}.variant`, () => selectVariant(model.root, variant));
  if (material !== undefined) {
    const override = await readMaterial(reading, material, `${place}.material`);
    for (const part of snapshot.nodes) if (part.mesh) part.material = override;
  }
  if (changes) await applyChanges(reading, snapshot, changes, `${place}.changes`, addNodes);
  return node;
}
