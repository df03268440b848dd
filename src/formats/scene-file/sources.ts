// Where things came from, so that a saved scene can name their files.
import { type Material, type Mesh, Node, type Scene, type SkyPicture, type Texture } from '../../scene/index.ts';
import type { LoadContext, Model, SourceFile } from '../context.ts';
import { differences, NEW_NODE, type Snapshot, stateOf, takeSnapshot } from './snapshot.ts';

export interface ModelSource {
  readonly file: SourceFile;
  readonly context: LoadContext;
  readonly model: Model;
  /** The model as its file has it. */
  readonly snapshot: Snapshot;
}

/** What a scene file says besides its nodes. The maps hold what it names, whether or not a node uses it. */
export interface SceneLibrary {
  description: string;
  readonly materials: Map<string, Material>;
  readonly textures: Map<string, Texture>;
  readonly meshes: Map<string, Mesh>;
}

/** By the model's root. */
export const modelSources: WeakMap<Node, ModelSource> = /* @__PURE__ */ new WeakMap();
export const pictureSources: WeakMap<SkyPicture, SourceFile> = /* @__PURE__ */ new WeakMap();
export const sceneSources: WeakMap<Scene, SourceFile> = /* @__PURE__ */ new WeakMap();
const libraries: WeakMap<Scene, SceneLibrary> = /* @__PURE__ */ new WeakMap();

/** The model's root is then a plain node with no transform, which a scene file's node can stand for. */
export function rememberModel(given: Model, file: SourceFile, context: LoadContext): Model {
  const { name, mesh, material, ...placement } = differences(NEW_NODE, stateOf(given.root));
  const plain = given.root.constructor === Node && Object.keys(placement).length === 0;
  const model = plain ? given : { ...given, root: new Node({ name: given.root.name, children: [given.root] }) };
  modelSources.set(model.root, { file, context, model, snapshot: takeSnapshot(model.root, model) });
  return model;
}

export function rememberPicture<T extends SkyPicture>(picture: T, file: SourceFile): T {
  pictureSources.set(picture, file);
  return picture;
}

/** The description, materials, textures and meshes that a scene's file names. `saveScene` writes what is added here. */
export function sceneLibrary(scene: Scene): SceneLibrary {
  const empty = (): SceneLibrary => ({ description: '', materials: new Map(), textures: new Map(), meshes: new Map() });
  const library = libraries.get(scene) ?? empty();
  libraries.set(scene, library);
  return library;
}
