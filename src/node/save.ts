import { realpath } from 'node:fs/promises';
import { resolve } from 'node:path';
import { type SaveOptions, saveScene as saveInto } from '../formats/scene-file/index.ts';
import type { Scene } from '../scene/index.ts';

/**
 * The text of a scene file that draws what the scene draws. What came from a file is written as its path, with any
 * edits, and all else in full. Rejects for what is code: a reflection model or an animation of your own.
 *
 * @example
 * await writeFile('out/scene.json', await saveScene(scene, { folder: 'out' }));
 */
export async function saveScene(scene: Scene, { folder = '.', embed }: SaveOptions = {}): Promise<string> {
  // Files are known by their real paths. A folder that is yet to be made has none.
  return saveInto(scene, { folder: await realpath(folder).catch(() => resolve(folder)), embed });
}
