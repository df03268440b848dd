// Scene files. schema*.ts defines the format, read*.ts builds a scene from it, and write*.ts goes the other way.
// All three are fetched only when they are needed. The loaders call sources.ts, which notes where things came from
// and takes a snapshot of each model, so that a saved scene holds a path and the edits, and not the model.
import type { Scene } from '../../scene/index.ts';
import { stateOf, takeSnapshot } from './snapshot.ts';
import { sceneLibrary } from './sources.ts';
import type { SaveOptions, SceneState } from './types.ts';

export { type SceneLibrary, sceneLibrary } from './sources.ts';
export type { SaveOptions, SceneState } from './types.ts';

/**
 * The text of a scene file that draws what the scene draws. What came from a file is written as its path, with any
 * edits, and all else in full. Rejects for what is code: a reflection model or an animation of your own.
 *
 * @example
 * const text = await saveScene(scene, { embed: true });
 */
export async function saveScene(scene: Scene, options: SaveOptions = {}): Promise<string> {
  return (await import('./write.ts')).writeSceneFile(scene, options);
}

/** Notes how a scene is now, for `sceneChanges` to compare it with. */
export function sceneState(scene: Scene): SceneState {
  return {
    scene,
    snapshot: snapshotOf(scene),
    properties: { ...scene.values },
    settings: stateOf(scene.settings),
    sky: scene.sky && stateOf(scene.sky),
    camera: scene.camera && takeSnapshot(scene.camera, { animations: scene.animations }).states.get(scene.camera),
    time: scene.time,
  };
}

/** What has changed in a scene since `sceneState`, as JSON that is small enough for a link. */
export async function sceneChanges(since: SceneState): Promise<Record<string, unknown>> {
  return (await import('./write.ts')).writeSceneChanges(since);
}

/**
 * Makes the changes to a scene that is as the other was at `sceneState`. They may come from a stranger: they are
 * checked like a scene file, and can open no file. If they are refused, some may have been made.
 */
export async function applySceneChanges(scene: Scene, changes: unknown): Promise<void> {
  const known = snapshotOf(scene);
  return (await import('./read.ts')).readSceneChanges(scene, known, changes);
}

function snapshotOf(scene: Scene): SceneState['snapshot'] {
  const { materials, textures, meshes } = sceneLibrary(scene);
  const { animations, deformers } = scene;
  return takeSnapshot(scene, {
    animations,
    deformers,
    materials: materials.values(),
    textures: textures.values(),
    meshes: meshes.values(),
  });
}
