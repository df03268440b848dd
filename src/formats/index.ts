export type { LoadContext, Model, ModelReader, SourceFile } from './context.ts';
export { readPicture } from './pictures/read.ts';
export { readModel } from './read-model.ts';
