// Builds the hierarchy, and edits one that has been loaded.
import {
  Camera,
  LIGHT_TYPES,
  Light,
  type LightType,
  Node,
  SineWave,
  type SineWaveOptions,
  Spin,
} from '../../scene/index.ts';
import { checkLimit } from '../../scene/limits.ts';
import { TO_Y_UP } from '../options.ts';
import { within } from './parse.ts';
import { addSpin } from './read-animations.ts';
import { loadModelOnce, useModel } from './read-model.ts';
import { namesModel, readMaterial, setProperties } from './read-resources.ts';
import { at, pick, type Reading, refuse } from './reading.ts';
import { copiesOf, countNodes } from './repeat.ts';
import type { ChangeJson, ChangesJson, NodeJson, PlainNodeJson, SpinJson } from './schema.ts';
import { isObject } from './schema-values.ts';
import type { Snapshot } from './snapshot.ts';

export function isLight(json: NodeJson): boolean {
  return LIGHT_TYPES.includes(json.type as LightType);
}

/** Refuses too many nodes before any is made, and starts loading the models, so that they arrive side by side. */
export function prepareNodes(reading: Reading, entries: readonly NodeJson[], place: string): void {
  at(reading, place, () => {
    checkLimit(
      'nodes',
      countNodes(entries, () => true),
      'the number of nodes',
    );
    checkLimit('lights', countNodes(entries, isLight), 'the number of lights');
  });
  const startLoading = ({ mesh, children = [] }: NodeJson): void => {
    // The node that uses the model reports a failure, with its place.
    if (namesModel(reading, mesh)) loadModelOnce(reading, mesh).catch(() => {});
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
  const { type, repeat, children = [], ...properties } = json;
  let node: Node;
  if (type === undefined || type === 'node') {
    const { up, animation, changes, ...own } = properties as PlainNodeJson;
    if (namesModel(reading, json.mesh)) {
      node = await addModel(reading, parent, json as PlainNodeJson, place);
      await setNode(reading, node, { ...own, mesh: undefined, material: undefined }, place);
    } else {
      const stray = Object.entries({ up, animation, changes }).find(([, value]) => value !== undefined);
      if (stray) refuse(reading, `${place}.${stray[0]}`, 'this is only for a node whose mesh is a model file.');
      node = parent.add(new Node());
      await setNode(reading, node, own, place);
    }
  } else {
    node = parent.add(type === 'camera' ? new Camera() : new Light({ type }));
    const { mesh, material } = json;
    const carriesModel = namesModel(reading, mesh);
    if (carriesModel) await addModel(reading, node, { mesh, material }, place);
    await setNode(reading, node, carriesModel ? { ...properties, mesh: undefined } : properties, place);
  }
  await addNodes(reading, node, children, `${place}.children`);
}

/** Returns the node that takes the entry's name and transform. */
async function addModel(reading: Reading, parent: Node, json: PlainNodeJson, place: string): Promise<Node> {
  const { up, animation, changes, material } = json;
  const editsMaterials = !!(changes?.materials ?? changes?.textures);
  const { model, snapshot } = await useModel(reading, json.mesh as string, editsMaterials, `${place}.mesh`);
  const node = parent.add(up ? new Node({ children: [model.root] }) : model.root);
  if (up) model.root.rotation = TO_Y_UP[up];

  for (const own of snapshot.animations) reading.scene.animations.push(own);
  for (const deformer of model.deformers ?? []) reading.scene.deformers.push(deformer);
  if (animation !== undefined) {
    const key = typeof animation === 'number' ? `#${animation}` : animation;
    const chosen = key !== false && pick(reading, snapshot.animations, key, `${place}.animation`);
    for (const own of snapshot.animations) own.enabled = own === chosen;
  }
  if (material !== undefined) {
    const override = await readMaterial(reading, material, `${place}.material`);
    for (const part of snapshot.nodes) if (part.mesh) part.material = override;
  }
  if (changes) await applyChanges(reading, snapshot, changes, `${place}.changes`);
  return node;
}

export async function setNode(reading: Reading, node: Node, json: ChangeJson, place: string): Promise<void> {
  const { spin, active, ...properties } = json;
  if (json.rotation && json.quaternion) refuse(reading, `${place}.quaternion`, 'give either this or rotation.');
  await setProperties(reading, node, properties, place);
  if (spin !== undefined && spin !== null) addSpin(reading, node, spin as SpinJson, place);
  if (active)
    reading.scene.camera = node instanceof Camera ? node : refuse(reading, `${place}.active`, 'this is no camera.');
}

export async function applyChanges(outer: Reading, known: Snapshot, json: ChangesJson, place: string): Promise<void> {
  const reading = { ...outer, known };
  const placeOf = (table: keyof ChangesJson, key: string): string => within(`${place}.${table}`, key);
  // Everything is looked up first, because a change may give a new name.
  const lookUp = <T extends { name: string }, Change>(
    table: keyof ChangesJson,
    items: readonly T[],
    changes: Record<string, Change> = {},
  ) =>
    Object.entries(changes).map(([key, change]) => {
      const here = placeOf(table, key);
      return { item: pick(reading, items, key, here), change, here };
    });
  const resources = [
    ...lookUp('textures', known.textures, json.textures),
    ...lookUp('materials', known.materials, json.materials),
  ];
  const nodes = lookUp('nodes', known.nodes, json.nodes);
  for (const { item, change } of lookUp('animations', known.animations, json.animations)) item.enabled = change;
  for (const { item, change, here } of resources) await setProperties(reading, item, change, here);
  for (const { item, change, here } of nodes) await changeNode(reading, item, change, here);
}

async function changeNode(reading: Reading, node: Node, json: ChangeJson, place: string): Promise<void> {
  const { removed, children = [], ...properties } = json;
  if (removed) return node.remove();
  if (json.spin !== undefined) {
    const { animations } = reading.scene;
    const replaced = animations.findIndex((animation) => animation instanceof Spin && animation.node === node);
    if (replaced >= 0) animations.splice(replaced, 1);
  }
  const wave = node.mesh;
  if (wave instanceof SineWave && isObject(json.mesh) && json.mesh.shape === 'sine-wave') {
    const { shape, name, ...options } = json.mesh;
    at(reading, `${place}.mesh`, () => Object.assign(wave, { options: options as SineWaveOptions }));
    properties.mesh = undefined;
  }
  await setNode(reading, node, properties, place);
  prepareNodes(reading, children as NodeJson[], `${place}.children`);
  await addNodes(reading, node, children as NodeJson[], `${place}.children`);
}
