import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { loadScene } from '../../src/node/index.ts';
import { cpu } from '../render/support/backends.ts';
import { colorsIn, expectPicture } from '../render/support/pictures.ts';
import { PROJECT } from '../support/command.ts';

const FOLDER = join(PROJECT, 'examples');

export const EXAMPLES = readdirSync(FOLDER).filter((name) => name.endsWith('.json'));
export const examplePath = (name) => join(FOLDER, name);
export const OPTIONS = { size: [400, 225], time: 1.3 };

/** A GPU snaps vertices and filters textures in its own way. */
const LIMITS = { cpu: { tolerance: 1, share: 0 }, gpu: { tolerance: 6, edges: 0.1, share: 0.005 } };

/** Compares a picture from another runtime with the one that the CPU draws in Node. */
export async function expectAsInNode(picture, backend, source, options = OPTIONS) {
  const expected = await cpu.render(await loadScene(source), options);
  expect(colorsIn(expected).length).toBeGreaterThan(20);
  await expectPicture(picture, expected, LIMITS[backend]);
}
