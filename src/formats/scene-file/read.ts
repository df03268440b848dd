import { centerOf } from '../../scene/bounds.ts';
import { Camera, cameraFraming, measure, Scene, Sky } from '../../scene/index.ts';
import { primitivesBelow } from '../../scene/measure.ts';
import type { LoadContext, SourceFile } from '../context.ts';
import { spendOnJson } from '../json-cost.ts';
import { spendOnPicture } from './cost.ts';
import { withEmbedded } from './embedded.ts';
import { pathsIn } from './mentions.ts';
import { parseJson, validate } from './parse.ts';
import { addKeyframes } from './read-animations.ts';
import { applyChanges } from './read-changes.ts';
import { addNodes, isLight, prepareNodes } from './read-nodes.ts';
import { readLibrary, setProperties } from './read-resources.ts';
import { at, pick, type Reading, startReading } from './reading.ts';
import { addedBy, countNodes } from './repeat.ts';
import { type CameraJson, type SceneChangesJson, sceneChangesSchema, sceneSchema } from './schema.ts';
import { setNode } from './set-node.ts';
import type { Snapshot } from './snapshot.ts';
import { sceneLibrary, sceneSources } from './sources.ts';

export async function readSceneFile(given: SourceFile, context: LoadContext): Promise<Scene> {
  const text = await given.bytes();
  spendOnJson(context.budget, text, `${given.name}: its JSON`);
  const json = validate(sceneSchema, parseJson(text, `${given.name}: its JSON`), given.name);
  for (const path of pathsIn(json)) given.mentions?.(path);
  const { title = '', description = '', lights = [], nodes = [] } = json;
  const file = json.files ? withEmbedded(given, json.files) : given;
  const scene = new Scene({ name: title });
  const library = Object.assign(sceneLibrary(scene), { description });
  const reading = startReading({ name: file.name, scene, source: { file, context }, library });
  sceneSources.set(scene, given);

  await readLibrary(reading, json);
  prepareNodes(reading, [...lights, ...nodes], 'nodes');
  await addNodes(reading, scene, lights, 'lights');
  await addNodes(reading, scene, nodes, 'nodes');
  if (json.lights || countNodes(nodes, isLight) > 0) scene.rig = 'none';
  await finish(reading, json);
  return scene;
}

/** Applies what `sceneChanges` gave to a scene that is as it was at the snapshot. It opens no file. */
export async function readSceneChanges(scene: Scene, known: Snapshot, given: unknown): Promise<void> {
  const name = 'the changes';
  const json = validate(sceneChangesSchema, given, name);
  const library = { description: '', materials: new Map(), textures: new Map(), meshes: new Map() };
  const reading = startReading({ name, scene, library, known });
  prepareNodes(reading, addedBy(json.changes), 'changes');
  const { time = scene.time } = json;
  const { animations, ...changes } = json.changes ?? {};
  // What has been stopped stays as it is. The rotation of a node that still spins is given for time 0.
  await applyChanges(reading, known, { animations }, 'changes', addNodes);
  scene.time = 0;
  await readLibrary(reading, json);
  await applyChanges(reading, known, changes, 'changes', addNodes);
  await finish(reading, { ...json, time });
}

/** Sets all that is the scene's own, once its nodes are there. */
async function finish(reading: Reading, json: SceneChangesJson): Promise<void> {
  const { scene } = reading;
  const { background, ambient, rig, sky, camera, render = {}, time = 0 } = json;
  at(reading, 'nodes', () => reading.budget.check('triangles', primitivesBelow(scene), 'their meshes'));
  await setProperties(reading, scene, { background, ambient, rig }, '');
  await setProperties(reading, scene.settings, render, 'render');
  if (render.size) at(reading, 'render.size', () => spendOnPicture(reading.budget, scene.settings.size));
  if (sky !== undefined) scene.sky = sky ? (scene.sky ?? new Sky()) : undefined;
  if (sky && scene.sky) await setProperties(reading, scene.sky, sky, 'sky');

  if (typeof camera === 'string') {
    scene.camera = pick(
      reading,
      scene.descendants().filter((node) => node instanceof Camera),
      camera,
      'camera',
    );
  } else if (camera !== undefined) {
    scene.camera = camera ? await readCamera(reading, camera) : undefined;
  }
  addKeyframes(reading, json.animations);
  at(reading, 'time', () => Object.assign(scene, { time }));
}

/** Without a position it frames the scene, and without a target or a rotation it looks at the scene's middle. */
async function readCamera(reading: Reading, json: CameraJson): Promise<Camera> {
  const { scene } = reading;
  const animates = (property: string): boolean => !!json.keyframes?.some((track) => track.property === property);
  const gives = (property: keyof CameraJson): boolean => property in json || animates(property);
  const camera = gives('position')
    ? new Camera()
    : cameraFraming(scene, { fov: json.fov, projection: json.projection });
  if (gives('rotation') || gives('quaternion')) {
    camera.target = undefined;
  } else if (!camera.target && !gives('target')) {
    const { bounds } = measure(scene);
    camera.target = bounds ? centerOf(bounds) : [0, 0, 0];
  }
  await setNode(reading, camera, json, 'camera');
  return camera;
}
