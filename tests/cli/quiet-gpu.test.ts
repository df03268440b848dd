import { expect, test } from 'vitest';
import { PROJECT, run } from '../support/command.ts';

/** Draws until the CPU has been slow for long enough that `auto` looks for a GPU, and waits for the search to end. */
const SCRIPT = `
import { subscribe } from 'node:diagnostics_channel';
import { box, createRenderer, Node, Scene } from 'catchlight';
let hasSearched = false;
subscribe('child_process', ({ process }) => process.on('exit', () => (hasSearched = true)));
const renderer = await createRenderer({ threads: 1 });
const scene = new Scene({ children: [new Node({ mesh: box() })] });
while (!hasSearched) await renderer.render(scene, { size: [4000, 4000] });
console.log('searched');
`;

test('looking for a GPU that nobody asked for prints nothing', async () => {
  // A driver that is missing makes Dawn and Vulkan's loader complain on any machine.
  const env = { ...process.env, VK_ICD_FILENAMES: 'missing.json', VK_LOADER_DEBUG: 'error' };
  const ran = await run(process.execPath, ['--input-type=module', '-e', SCRIPT], {
    cwd: PROJECT,
    env,
    timeout: 50_000,
  });
  expect(ran).toMatchObject({ status: 0, stdout: 'searched\n', stderr: '' });
}, 60_000);
