// Deno imports the Node entry, and its WebGPU is wgpu. CI does not install it, so this runs where it is on the PATH.
import { describe, expect, it } from 'vitest';
import { PROJECT, run } from '../support/command.ts';
import { LAVAPIPE } from '../support/firefox.ts';
import { findProgram } from '../support/needs.ts';
import { examplePath, expectAsInNode, OPTIONS } from './examples.ts';

const DENO = findProgram('deno');

const program = (source, backend, pipeline) => `
import { createRenderer, loadScene } from './dist/node/index.js';
const renderer = await createRenderer({ backend: '${backend}', threads: 2 });
const scene = await loadScene(${JSON.stringify(source)});
const { width, height, data } = await renderer.render(scene, ${JSON.stringify({ ...OPTIONS, pipeline })});
console.log(JSON.stringify({ width, height, data: [...data] }));
renderer.dispose();`;

describe.runIf(DENO && LAVAPIPE)('in Deno', () => {
  it.each([
    ['windmill.json', 'cpu', 'forward'],
    ['windmill.json', 'gpu', 'forward'],
    ['shelf.json', 'gpu', 'forward'],
    ['night.json', 'gpu', 'deferred'],
  ])('%s is drawn as in Node, on the %s (%s)', async (name, backend, pipeline) => {
    const env = { ...process.env, VK_ICD_FILENAMES: LAVAPIPE, DENO_NO_UPDATE_CHECK: '1' };
    const args = ['eval', '--no-lock', '--unstable-webgpu', program(examplePath(name), backend, pipeline)];
    const { status, stdout, stderr } = await run(DENO, args, { cwd: PROJECT, env });
    expect(status, stderr).toBe(0);
    await expectAsInNode(JSON.parse(stdout), backend, examplePath(name));
  });
});
