// Hands a file to the reader of its format. Each reader is fetched only when a file needs it.
import { CatchlightError, type Scene } from '../scene/index.ts';
import { primitivesBelow } from '../scene/measure.ts';
import type { LoadContext, Model, ModelReader, SourceFile } from './context.ts';
import { detectFormat, formatByName, type ModelFormat } from './detect.ts';
import { rememberModel } from './scene-file/sources.ts';

const MODEL_READERS: Record<ModelFormat, () => Promise<ModelReader>> = {
  gltf: async () => (await import('./gltf/read.ts')).readGltf,
  obj: async () => (await import('./obj/read.ts')).readObj,
  stl: async () => (await import('./stl/read.ts')).readStl,
  ply: async () => (await import('./ply/read.ts')).readPly,
};

const sceneReader = (): Promise<typeof import('./scene-file/read.ts')> => import('./scene-file/read.ts');

/** Starts to fetch the reader that an address suggests, so that it arrives while the file does. */
export function expectFile(address: string): void {
  const format = formatByName(address.replace(/[?#].*/, ''));
  const fetching = format === 'scene' ? sceneReader() : format && MODEL_READERS[format]();
  // A failure is reported if the reader turns out to be needed.
  fetching?.catch(() => {});
}

async function readAs(format: ModelFormat, file: SourceFile, context: LoadContext): Promise<Model> {
  const reader = await MODEL_READERS[format]();
  const model = await reader(file, context);
  context.budget.check('triangles', primitivesBelow(model.root), `${file.name}: its meshes`);
  return rememberModel(model, file, context);
}

export async function readModel(file: SourceFile, context: LoadContext): Promise<Model> {
  const format = await detectFormat(file);
  if (format !== 'scene') return readAs(format, file, context);
  throw new CatchlightError('unknown-format', `${file.name}: this is a scene file, where a model is needed`);
}

/** The models in a scene file always keep their groups, since it may name them. */
export async function readModelOrScene(
  file: SourceFile,
  context: LoadContext,
  mergeGroups = false,
): Promise<Model | Scene> {
  const format = await detectFormat(file);
  if (format !== 'scene') return readAs(format, file, { ...context, mergeGroups });
  return (await sceneReader()).readSceneFile(file, context);
}
