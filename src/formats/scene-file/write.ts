import { type Camera, Light, type Mesh, type Node, type Scene } from '../../scene/index.ts';
import { folderOf, Paths } from './paths.ts';
import { VERSION } from './schema.ts';
import { differences, NEW_NODE, type PropertyValues, type Snapshot, stateOf } from './snapshot.ts';
import { modelSources, sceneLibrary, sceneSources } from './sources.ts';
import type { SaveOptions, SceneState } from './types.ts';
import { motionOf } from './write-animations.ts';
import { changesJson, ignoringDriven } from './write-changes.ts';
import { nodeJson } from './write-nodes.ts';
import { materialKey, meshKey, ownJson, propertiesJson, textureKey } from './write-resources.ts';
import { cannotSave, type Json, ResourceTable, tablesJson, unlessEmpty, type Writing } from './writing.ts';

/** A list or an object that fits in this many characters stays on one line. */
const LONGEST_INLINE = 100;

export async function writeSceneFile(scene: Scene, { folder, embed = false }: SaveOptions): Promise<string> {
  const models = scene.descendants().flatMap((node) => modelSources.get(node) ?? []);
  const ownDeformers = new Set(models.flatMap(({ model }) => model.deformers ?? []));
  if (scene.deformers.some((deformer) => !ownDeformers.has(deformer))) {
    cannotSave('it has a skin, a morph or another deformer that belongs to no model file in it');
  }
  const paths = new Paths(folder ?? folderOf(sceneSources.get(scene) ?? models[0]?.file), embed);
  const snapshots = models.map(({ snapshot }) => snapshot);
  const writing = startWriting({ scene, pathOf: (file, model) => paths.of(file, model) }, snapshots);

  const library = sceneLibrary(scene);
  for (const [key, mesh] of library.meshes) meshKey(writing, mesh, key);
  for (const [key, texture] of library.textures) textureKey(writing, texture, key);
  for (const [key, material] of library.materials) materialKey(writing, material, key);
  const properties = scenePropertiesJson(writing);
  const hierarchy = hierarchyJson(writing);
  const render = unlessEmpty(propertiesJson(writing, scene.settings, {}));
  const files = unlessEmpty(await paths.embeddedFiles());
  const heading = { version: VERSION, title: scene.name || undefined, description: library.description || undefined };
  return `${format({ ...heading, ...properties, ...tablesJson(writing), ...hierarchy, render, files }, '')}\n`;
}

/** `loaded` is what the written JSON will find in place: models, or the scene as it was. */
function startWriting(given: Pick<Writing, 'scene' | 'known' | 'pathOf'>, loaded: readonly Snapshot[]): Writing {
  const [seen, shared] = [new Set<Mesh>(), new Set<Mesh>()];
  for (const { mesh } of given.scene.descendants()) if (mesh) (seen.has(mesh) ? shared : seen).add(mesh);
  const tables = {
    materials: new ResourceTable(),
    textures: new ResourceTable(),
    meshes: new ResourceTable(),
    animations: new ResourceTable(),
  };
  return { ...given, tables, motion: motionOf(given.scene, loaded), shared };
}

function scenePropertiesJson(writing: Writing): Json {
  const { scene } = writing;
  const { camera, sky, rig, time } = scene;
  return {
    camera: camera && camera.scene !== scene ? cameraJson(writing, camera) : undefined,
    background: scene.values.background,
    ambient: scene.ambient,
    // A scene file that has lights has no rig unless it names one.
    rig: scene.lights.length > 0 ? rig : scene.values.rig,
    sky: sky && propertiesJson(writing, sky, {}),
    time: time || undefined,
  };
}

/** The position is always given, and a target or a rotation, because a camera without them frames the scene. */
function cameraJson(writing: Writing, camera: Camera): Json {
  if (camera.parent || camera.children.length > 0) {
    cannotSave('its camera is part of a hierarchy that is not in the scene');
  }
  const { mesh, material, visible, castShadow } = camera;
  const before = { ...NEW_NODE, mesh, material, visible, castShadow, position: undefined };
  return ownJson({ ...writing, known: undefined }, camera, camera.target ? before : { ...before, rotation: undefined });
}

/** Lights that come first go in `lights`. Later ones stay among the nodes, so that the order of the ids is kept. */
function hierarchyJson(writing: Writing): Json {
  const { scene } = writing;
  const own = unlessEmpty(ownJson(writing, scene, { ...NEW_NODE, name: scene.name }));
  const children = scene.children.map((child) => nodeJson(writing, child));
  if (own) return { nodes: [{ ...own, children }] };
  const firstOther = scene.children.findIndex((child) => !(child instanceof Light));
  const lights = children.splice(0, firstOther < 0 ? children.length : firstOther);
  return { lights: unlessEmpty(lights), nodes: unlessEmpty(children) };
}

export function writeSceneChanges(state: SceneState): Json {
  const { scene, snapshot } = state;
  const pathOf = ({ name }: { name: string }): never =>
    cannotSave(`changes cannot hold a file, and ${name} has been added`);
  const writing = startWriting({ scene, known: snapshot, pathOf }, [snapshot]);
  const before = (node: Node): PropertyValues => snapshot.states.get(node) as PropertyValues;
  const changes = changesJson({ ...writing, known: snapshot, before, nodeJson });
  const render = unlessEmpty(propertiesJson(writing, scene.settings, state.settings));
  const json = { version: VERSION, ...scenePropertyChanges(writing, state), changes, render, ...tablesJson(writing) };
  return JSON.parse(JSON.stringify(json));
}

function scenePropertyChanges(writing: Writing, { properties, sky, camera, time }: SceneState): Json {
  const { scene } = writing;
  const json = propertiesJson(writing, scene, { ...properties, camera: scene.camera, sky: scene.sky }, scene.values);
  if (scene.time !== time) json.time = scene.time;
  if (scene.sky) {
    // The changes are applied to the sky that was loaded, so what a new sky leaves unset goes back to its default.
    const unset = Object.fromEntries(Object.keys(sky ?? {}).map((key) => [key, undefined]));
    const changes = propertiesJson(writing, scene.sky, sky ?? {}, { ...unset, ...scene.sky.values });
    json.sky = sky ? unlessEmpty(changes) : changes;
  } else if (sky) {
    json.sky = null;
  }
  if (!scene.camera) {
    json.camera = properties.camera ? null : undefined;
  } else if (
    scene.camera.scene !== scene &&
    !(scene.camera === properties.camera && isUnchanged(writing, scene.camera, camera))
  ) {
    json.camera = cameraJson(writing, scene.camera);
  }
  return { ...json, keyframes: undefined };
}

function isUnchanged(writing: Writing, camera: Camera, before: PropertyValues = {}): boolean {
  const now = stateOf(camera, writing.motion.spins.get(camera));
  return !unlessEmpty(differences(ignoringDriven(writing, camera, before), now));
}

/** Like `JSON.stringify` with an indent, but what is short, and any list of numbers, stays on one line. */
function format(value: unknown, indent: string): string {
  if (typeof value !== 'object' || value === null) return JSON.stringify(value);
  const isList = Array.isArray(value);
  if (isList && typeof value[0] === 'number') return `[${value.join(', ')}]`;
  const inner = `${indent}  `;
  const items = Object.entries(value)
    .filter(([, item]) => item !== undefined)
    .map(([key, item]) => (isList ? '' : `${JSON.stringify(key)}: `) + format(item, inner));
  const [open, close] = isList ? '[]' : '{}';
  const length = items.reduce((sum, item) => sum + item.length + 2, indent.length);
  if (indent && length <= LONGEST_INLINE && !items.some((item) => item.includes('\n'))) {
    return isList || items.length === 0 ? `${open}${items.join(', ')}${close}` : `{ ${items.join(', ')} }`;
  }
  return `${open}\n${inner}${items.join(`,\n${inner}`)}\n${indent}${close}`;
}
