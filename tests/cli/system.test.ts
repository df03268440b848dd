// Faults of the file system that a test cannot bring about on every machine, least of all as root.
import * as fs from 'node:fs';
import { afterEach, expect, test, vi } from 'vitest';
import { loadScene, renderBatch, writeAtomically } from '../../src/node/index.ts';
import { boxFile, workshop } from '../support/command.ts';

vi.mock('node:fs', async (original) => {
  const real = await original<typeof fs>();
  return { ...real, renameSync: vi.fn(real.renameSync), readdirSync: vi.fn(real.readdirSync) };
});

afterEach(() => {
  vi.resetAllMocks();
  vi.unstubAllGlobals();
});

const failing = (code: string, reason: string) => (): never => {
  throw Object.assign(new Error(`${code}: ${reason}, call 'path'`), { code });
};
const BUSY = failing('EPERM', 'operation not permitted');
const onWindows = () => vi.stubGlobal('process', Object.create(process, { platform: { value: 'win32' } }));

test('on Windows, a rename that fails for a moment is tried again', () => {
  const shop = workshop();
  onWindows();
  vi.mocked(fs.renameSync).mockImplementationOnce(BUSY).mockImplementationOnce(BUSY);
  writeAtomically(shop.path('a'), 'whole');
  expect(fs.readFileSync(shop.path('a'), 'utf8')).toBe('whole');
});

test('a rename that keeps failing is an error, and leaves nothing behind', () => {
  const shop = workshop();
  onWindows();
  vi.mocked(fs.renameSync).mockImplementation(BUSY);
  expect(() => writeAtomically(shop.path('a'), 'whole')).toThrow(/cannot write .*a: operation not permitted$/);
  expect(shop.list()).toEqual([]);
});

test('a subfolder that cannot be listed fails alone', async () => {
  const shop = workshop({ 'm/locked/a.obj': boxFile(), 'm/open/b.obj': boxFile() });
  const { readdirSync } = await vi.importActual<typeof fs>('node:fs');
  vi.mocked(fs.readdirSync).mockImplementation((path, options) =>
    String(path).endsWith('locked') ? failing('EACCES', 'permission denied')() : readdirSync(path, options),
  );
  const results = await renderBatch([shop.path('m')], { output: shop.path('out/'), settings: { size: [8, 8] } });
  expect(results).toMatchObject([
    { status: 'failed', error: { code: 'io', message: expect.stringMatching(/locked: .* permission denied$/) } },
    { status: 'drawn' },
  ]);
});

test("a batch's worker lists a large folder once, however many models miss their library", async () => {
  const names = Array.from({ length: 300 }, (_, i) => `${i}.obj`);
  const shop = workshop(Object.fromEntries(names.map((name) => [name, `mtllib gone.mtl\n${boxFile()}`])));
  const options = { listings: new Map(), onWarning: () => {} };
  for (const name of names.slice(0, 5)) await loadScene(shop.path(name), options);
  expect(fs.readdirSync).toHaveBeenCalledOnce();
});
