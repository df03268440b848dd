// Hands a file to the reader of models or to that of scene files, which is fetched only when a file needs it.
import type { Scene } from '../scene/index.ts';
import type { LoadContext, Model, SourceFile } from './context.ts';
import { detectFormat, formatByName } from './detect.ts';
import type { LoadSceneOptions } from './options.ts';
import { MODEL_READERS, readAs } from './read-model.ts';

const sceneReader = (): Promise<typeof import('./scene-file/read.ts')> => import('./scene-file/read.ts');

/** Starts to fetch the reader that an address suggests, so that it arrives while the file does. */
export function expectFile(address: string): void {
  const format = formatByName(address.replace(/[?#].*/, ''));
  const fetching = format === 'scene' ? sceneReader() : format && MODEL_READERS[format]();
  // A failure is reported if the reader turns out to be needed.
  fetching?.catch(() => {});
}

/** The models in a scene file always keep their groups and their variants, since it may name them. */
export async function readModelOrScene(
  file: SourceFile,
  context: LoadContext,
  { mergeGroups = false, variant, otherVariants = true }: LoadSceneOptions = {},
): Promise<Model | Scene> {
  const format = await detectFormat(file);
  if (format === 'scene') return (await sceneReader()).readSceneFile(file, context);
  const wantsVariant = (name: string, index: number): boolean =>
    otherVariants || name === variant || index === Number(variant);
  return readAs(format, file, { ...context, mergeGroups, wantsVariant });
}
