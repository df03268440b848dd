// The architecture's page names files and quotes code, and neither may go stale.
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { PROJECT } from '../support/command.ts';

const read = (path: string) => readFileSync(join(PROJECT, path), 'utf8');
const squeezed = (code: string) => code.replace(/\s+/g, ' ').trim();
const page = read('docs/architecture.md');

test('each file that it names exists', () => {
  const paths = [...page.matchAll(/`([\w/-]+\.ts)`/g)].map(([, path]) => path);
  expect(paths.length).toBeGreaterThan(0);
  expect(paths.filter((path) => !existsSync(join(PROJECT, 'src', path)))).toEqual([]);
});

test('each block that is marked `from=FILE` is in that file', () => {
  const blocks = [...page.matchAll(/^```ts from=(\S+)\n([\s\S]*?)^```$/gm)];
  expect(blocks.length).toBeGreaterThan(0);
  expect(blocks.filter(([, path, code]) => !squeezed(read(path)).includes(squeezed(code))).map(String)).toEqual([]);
});
