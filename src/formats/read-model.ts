// Hands a model file to the reader of its format. Each reader is fetched only when a file needs it.
import { CatchlightError } from '../scene/errors.ts';
import { primitivesBelow } from '../scene/measure.ts';
import type { LoadContext, Model, ModelReader, SourceFile } from './context.ts';
import { detectFormat, type ModelFormat } from './detect.ts';
import { rememberModel } from './scene-file/sources.ts';

export const MODEL_READERS: Record<ModelFormat, () => Promise<ModelReader>> = {
  gltf: async () => (await import('./gltf/read.ts')).readGltf,
  obj: async () => (await import('./obj/read.ts')).readObj,
  stl: async () => (await import('./stl/read.ts')).readStl,
  ply: async () => (await import('./ply/read.ts')).readPly,
};

export async function readAs(format: ModelFormat, file: SourceFile, context: LoadContext): Promise<Model> {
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
