import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { createInterface } from 'node:readline';
import { expect, test } from 'vitest';
import { renderBatch } from '../../src/node/index.ts';
import { boxFile, COMMAND, coverage, workshop } from '../support/command.ts';
import { describeGpu } from '../support/gpu.ts';

const FORMATS = ['obj', 'stl', 'ply'];
const BREAKAGES = [() => '', (text) => `${text.slice(0, text.length / 2)}\nf 1 2 99\n`, () => '\0\x01\x02 junk'];

/** Boxes of different shapes in three formats, of which every twentieth is broken. */
function library(count) {
  return Object.fromEntries(
    Array.from({ length: count }, (_, i) => {
      const format = FORMATS[i % 3];
      const text = boxFile(format, [1, 1 + i / 50, 2]);
      return i % 20 === 19
        ? [`models/broken-${i}.${format}`, BREAKAGES[Math.floor(i / 60) % 3](text)]
        : [`models/${i % 7}/box-${i}.${format}`, text];
    }),
  );
}

/** Minutes of work on any machine. */
const SLOW_SCENE = JSON.stringify({
  nodes: [{ mesh: 'a.obj' }],
  lights: Array.from({ length: 20_000 }, (_, i) => ({ type: 'point', position: [i / 1000, 5, 5] })),
  render: { size: [4000, 4000], shadows: false },
});

const SMALL_SCENE = JSON.stringify({ nodes: [{ mesh: 'a.obj' }], render: { size: [8, 8], shadows: false } });

const reportOf = (text) =>
  text
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));

test('1,000 models with 50 broken, killed halfway and run again, give 950 whole pictures', async () => {
  const shop = workshop(library(1000));
  const args = 'render models -o out/{path}.png --size 32 --background transparent --skip-existing --report -'.split(
    ' ',
  );
  const first = spawn(process.execPath, [COMMAND, ...args], { cwd: shop.folder, stdio: ['ignore', 'pipe', 'ignore'] });
  let ended = 0;
  createInterface(first.stdout).on('line', () => ++ended === 400 && first.kill('SIGKILL'));
  await once(first, 'close');
  const before = shop.list('out').filter((name) => name.endsWith('.png'));
  const stamps = () => before.map((name) => statSync(shop.path(`out/${name}`)).ino);
  const stampsBefore = stamps();

  const { status, stdout, stderr } = await shop.catchlight(args);
  const count = (wanted) => reportOf(stdout).filter((result) => result.status === wanted).length;
  expect(status).toBe(1);
  expect([count('skipped'), count('drawn'), count('failed')]).toEqual([before.length, 950 - before.length, 50]);
  expect(count('drawn')).toBeGreaterThan(0);
  expect(stderr.match(/^catchlight: models.broken-/gm)).toHaveLength(50);
  expect(stamps()).toEqual(stampsBefore);
  const pictures = await Promise.all(shop.list('out').map((name) => shop.picture(`out/${name}`)));
  expect(pictures.filter((picture) => coverage(picture).width > 0)).toHaveLength(950);
}, 180_000);

test('a batch draws the same bytes as single calls', async () => {
  const shop = workshop({ 'a.obj': boxFile('obj', [1, 2, 3]), 'b.ply': boxFile('ply') });
  await shop.catchlight('render a.obj b.ply -o out/ --size 48 --threads 1');
  await shop.catchlight('render b.ply -o b.png --size 48');
  expect(readFileSync(shop.path('out/b.png'))).toEqual(readFileSync(shop.path('b.png')));
});

async function expectSlowFileToFailAlone(backend, seconds) {
  const shop = workshop({ 'slow.json': SLOW_SCENE, 'small.json': SMALL_SCENE, 'a.obj': boxFile() });
  const flags = `--backend ${backend} --timeout ${seconds} --max-fragments 1e15 --threads 1 --report r.jsonl`;
  const { status } = await shop.catchlight(`render slow.json small.json -o out/ ${flags}`);
  expect(status).toBe(1);
  expect(reportOf(readFileSync(shop.path('r.jsonl'), 'utf8'))).toMatchObject([
    { input: 'slow.json', status: 'failed', error: { code: 'timeout' } },
    { input: 'small.json', status: 'drawn', outputs: ['out/small.png'] },
  ]);
  expect(shop.list('out')).toEqual(['small.png']);
}

test('a slow file fails alone, and its thread goes on to the next', () => expectSlowFileToFailAlone('cpu', 3));

describeGpu('on the GPU', () => {
  test('a slow file fails alone too', () => expectSlowFileToFailAlone('gpu', 8));
});

test('two inputs with one output are an error before anything is drawn', async () => {
  const shop = workshop({ 'a.obj': boxFile(), 'x/part.obj': boxFile(), 'y/part.stl': boxFile('stl') });
  const { status, stderr } = await shop.catchlight('render a.obj x y -o out/{name}.png');
  expect(status).toBe(2);
  expect(stderr).toMatch(/x.part.obj and y.part.stl .* out.part.png/);
  expect(shop.list()).toHaveLength(3);
});

test.each([
  ['lines', '\ufeffa b.obj\r\n\r\n{name} é.obj\r\n./a b.obj\r\n'],
  ['NULs', 'a b.obj\0{name} é.obj\0'],
])('a list with %s on standard input names each file once', async (_, input) => {
  const shop = workshop({ 'a b.obj': boxFile(), '{name} é.obj': boxFile() });
  expect((await shop.catchlight('render --list - -o out/{name}.{ext}.png --size 8', { input })).status).toBe(0);
  expect(shop.list('out')).toEqual(['a b.obj.png', '{name} é.obj.png']);
});

test('shards split a batch, and keep their files as others come and go', async () => {
  const files = library(19);
  const shop = workshop(files);
  const inputsOf = async (inputs, shard) => {
    const { stdout } = await shop.catchlight(
      `render ${inputs.join(' ')} -o out/ --size 4 --report - --shard ${shard}/3`,
    );
    return reportOf(stdout).map(({ input }) => input);
  };
  const names = Object.keys(files);
  const parts = await Promise.all([1, 2, 3].map((shard) => inputsOf(names, shard)));
  expect(parts.flat().sort()).toEqual(names.toSorted());
  const fewer = names.slice(5).reverse();
  expect((await inputsOf(fewer, 2)).sort()).toEqual(parts[1].filter((name) => fewer.includes(name)).sort());
});

test('a program can stop a batch in the middle of a file', async () => {
  const shop = workshop({ 'slow.json': SLOW_SCENE, 'a.obj': boxFile() });
  const stop = new AbortController();
  const budget = { fragments: Infinity };
  const options = { output: shop.path('out/'), budget, threads: 2, signal: stop.signal, onResult: () => stop.abort() };
  await expect(renderBatch([shop.path('slow.json'), shop.path('a.obj')], options)).rejects.toMatchObject({
    name: 'AbortError',
  });
  expect(shop.list('out')).toEqual(['a.png']);
});

test('models in formats that cannot be read fail by name, and take no output name', async () => {
  const shop = workshop({
    'm/a.obj': boxFile(),
    'm/a.FBX': 'x',
    'm/deep/b.3mf': 'x',
    'm/e.zip': 'x',
    'm/notes.txt': 'x',
  });
  const { status, stderr } = await shop.catchlight('render m -o out/ -s 8 --skip-existing');
  expect(status).toBe(1);
  expect(stderr).toMatch(/a.FBX: FBX files are not supported.*\n.*b.3mf: 3MF .*\n.*e.zip: ZIP .*\n1 drawn, 3 failed/);
  expect(shop.list('out')).toEqual(['a.png']);
});

test.each(['m', '--list -'])('a folder whose name is Latin-1 is drawn like any other: %s', async (inputs) => {
  const shop = workshop();
  const latin1 = (path) => Buffer.from(shop.path(path), 'latin1');
  mkdirSync(latin1('m/caf\xe9'), { recursive: true });
  writeFileSync(latin1('m/caf\xe9/t\xfcr.obj'), `mtllib a.mtl\nusemtl m\n${boxFile()}`);
  writeFileSync(latin1('m/caf\xe9/a.mtl'), 'newmtl m\n');
  const input = Buffer.from('m/caf\xe9/t\xfcr.obj\0', 'latin1');
  const ran = await shop.catchlight(`render ${inputs} -o {dir}/{name}.png -s 8 --strict`, { input });
  expect(ran).toMatchObject({ status: 0, stderr: '' });
  expect(statSync(latin1('m/caf\xe9/t\xfcr.png')).size).toBeGreaterThan(0);
});

test.each([
  ['-o a.png -s 16384 --data depth', /a data set of 16384x16384 pixels .* budget/],
  ['-o a.webp -s 1920x1080 --turntable 1000', /animated WebP with 1000 frames .* budget/],
  ['-o a.webp -s 256 --turntable 8 --max-memory 2M', /animated WebP with 8 frames .* budget is 2 MiB/],
  ['-o a.webp -s 16384x16384', /WebP holds 16383/],
  ['-o a.png -s 1024 --max-memory 1M', /budget is 1 MiB/],
  ['-o a.png -s 8 --max-triangles 11', /budget is 11 triangles/],
])('%s is refused, with the name of the input', async (flags, message) => {
  const shop = workshop({ 'a.obj': boxFile() });
  const [{ error }] = reportOf((await shop.catchlight(`render a.obj ${flags} --report -`)).stdout);
  expect(error).toEqual({ code: 'limit', message: expect.stringMatching(message) });
  expect(error.message).toMatch(/^a.obj/);
  expect(shop.list()).toEqual(['a.obj']);
});
