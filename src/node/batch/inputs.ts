import { readdirSync, statSync } from 'node:fs';
import { extname, join, parse, relative, resolve, sep } from 'node:path';
import { MODEL_EXTENSIONS } from '../../formats/options.ts';
import { CatchlightError } from '../../scene/errors.ts';
import { fileError } from '../atomic.ts';

export interface InputFile {
  /** As messages show it. */
  input: string;
  source: string | Uint8Array;
  /** Its path below the folder that was named, or else below the working folder. It never leads upwards. */
  below: string;
}

const NAME_OF_BYTES = 'stdin';

/** The files that paths name, each once. A folder stands for the models in and below it, but not for scene files. */
export function listInputs(inputs: readonly (string | Uint8Array)[]): InputFile[] {
  const files = inputs.flatMap((source): InputFile[] => {
    if (typeof source !== 'string') return [{ input: NAME_OF_BYTES, source, below: NAME_OF_BYTES }];
    if (!isFolder(source)) return [{ input: source, source, below: belowWorkingFolder(source) }];
    return modelsIn(source, '').map((below) => ({ input: join(source, below), source: join(source, below), below }));
  });
  if (files.length === 0 && inputs.length > 0) {
    throw new CatchlightError('not-found', `${inputs[0]}: this folder has no ${MODEL_EXTENSIONS.join(', ')} files`);
  }
  const keyed = files.map((file) => [typeof file.source === 'string' ? resolve(file.source) : file, file] as const);
  return [...new Map(keyed).values()];
}

export function isFolder(path: string): boolean {
  try {
    return statSync(path).isDirectory();
  } catch {
    // Whoever opens the path reports what is wrong with it.
    return false;
  }
}

function modelsIn(top: string, below: string): string[] {
  try {
    // Hidden names include the `._model.obj` files that macOS leaves in archives.
    const entries = readdirSync(join(top, below), { withFileTypes: true }).filter(({ name }) => !name.startsWith('.'));
    return entries.flatMap((entry) => {
      const path = join(below, entry.name);
      if (entry.isDirectory()) return modelsIn(top, path);
      return MODEL_EXTENSIONS.some((extension) => extension === extname(path).toLowerCase()) ? [path] : [];
    });
  } catch (cause) {
    if (cause instanceof CatchlightError) throw cause;
    throw fileError(`cannot list ${join(top, below)}`, cause);
  }
}

function belowWorkingFolder(path: string): string {
  const fromHere = relative('', path);
  const whole = fromHere.split(sep)[0] === '..' ? resolve(path) : fromHere;
  return whole.slice(parse(whole).root.length);
}
