import { join } from 'node:path';
import { expect, test } from 'vitest';
import { PROJECT, run } from '../support/command.ts';
import { describeGpu } from '../support/gpu.ts';

/** Each model brings a third of a megabyte, so to keep them would add far more than is allowed here. */
async function expectFlatMemory(backend, count, allowedMegabytes) {
  const script = join(PROJECT, 'tests/cli/many-renders.mjs');
  const { status, stdout, stderr } = await run(process.execPath, [script, backend, `${count}`]);
  expect(status, stderr).toBe(0);
  const tenths = JSON.parse(stdout);
  expect(tenths.at(-1) - Math.max(...tenths.slice(0, 3)), stdout).toBeLessThan(allowedMegabytes);
}

test('memory is flat over 2,000 different models', { timeout: 180_000 }, () => expectFlatMemory('cpu', 2000, 40));

describeGpu('on the GPU', () => {
  test('memory is flat over 400 different models', { timeout: 300_000 }, () => expectFlatMemory('gpu', 400, 40));
});
