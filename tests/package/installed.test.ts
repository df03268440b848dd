// The package as a user gets it: installed into an empty folder, and used as the README and the docs say.
import { cpSync, mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, dirname, join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { boxFile, coverage, decode, PROJECT, run, workshop } from '../support/command.ts';

const MINUTES = 60_000;
const scratch = mkdtempSync(join(tmpdir(), 'catchlight-package-'));
const checkout = join(scratch, 'checkout');
const packed = join(scratch, 'packed');
// npm tells its scripts about the project that runs them, and a user's shell knows none of that.
const env = Object.fromEntries(
  Object.entries(process.env).filter(([name]) => !/^npm_(?!config_(registry|cache))/.test(name)),
);

async function succeed(cwd, program, ...args) {
  const { status, stdout, stderr } = await run(program, args, { cwd, env });
  expect(status, `${program} ${args.join(' ')}\n${stdout}${stderr}`).toBe(0);
  return stdout;
}

async function install(folder, specifier) {
  mkdirSync(folder);
  writeFileSync(join(folder, 'package.json'), '{}');
  await succeed(folder, 'npm', 'install', '--prefer-offline', '--no-audit', '--no-fund', specifier);
}

const DRAW = `
import { writeFileSync } from 'node:fs';
import { createRenderer, encodePng, loadScene, renderBatch } from 'catchlight';
const renderer = await createRenderer();
const picture = await renderer.render(await loadScene('box.obj'), { size: [64, 64], background: 'transparent' });
writeFileSync('library.png', await encodePng(picture));
await renderBatch(['box.obj'], { output: 'batch.webp', settings: { size: [64, 64] }, look: { background: 'transparent' } });
`;

/** The script never disposes of its renderer, and must still end. */
async function expectToDraw(folder) {
  writeFileSync(join(folder, 'box.obj'), boxFile());
  await succeed(
    folder,
    'sh',
    '-c',
    'npx --no catchlight render box.obj -o command.png --size 64 --background transparent',
  );
  await succeed(folder, process.execPath, '--input-type=module', '-e', DRAW);
  for (const name of ['command.png', 'library.png', 'batch.webp']) {
    const { width, height } = coverage(await decode(join(folder, name)));
    expect(Math.abs(Math.max(width, height) - 0.9 * 64)).toBeLessThan(3);
  }
}

beforeAll(async () => {
  // Packing may build, so it happens in a copy, away from the dist/ that other tests are running.
  const wanted = (path) => !['node_modules', '.git'].includes(basename(path));
  cpSync(PROJECT, checkout, { recursive: true, filter: wanted });
  symlinkSync(join(PROJECT, 'node_modules'), join(checkout, 'node_modules'));
  await succeed(checkout, 'npm', 'pack', '--ignore-scripts', '--pack-destination', scratch);
  await install(
    packed,
    join(
      scratch,
      readdirSync(scratch).find((name) => name.endsWith('.tgz')),
    ),
  );
}, 5 * MINUTES);

afterAll(() => rmSync(scratch, { recursive: true, force: true }));

test('installed from npm pack, the command and the library draw', () => expectToDraw(packed));

test.each([
  ['Node', `--module nodenext --lib es2022 --types node --typeRoots ${PROJECT}node_modules/@types`, 'render(scene)'],
  [
    'a bundler',
    '--module esnext --moduleResolution bundler --lib es2022,dom',
    'draw(scene, new OffscreenCanvas(1, 1))',
  ],
])('the types compile strictly for %s', async (_, flags, call) => {
  const code = `import { createRenderer, Scene } from 'catchlight';
    const scene = new Scene();
    await (await createRenderer()).${call};`;
  writeFileSync(join(packed, 'typed.mts'), code);
  const compiler = join(PROJECT, 'node_modules/.bin/tsc');
  await succeed(packed, compiler, ...`--strict --noEmit --target es2022 ${flags} typed.mts`.split(' '));
});

test('installed from a git URL, the command and the library draw', { timeout: 10 * MINUTES }, async () => {
  const identity = '-c user.name=Test -c user.email=test@example.com -c commit.gpgsign=false';
  await succeed(checkout, 'sh', '-c', `git init -q && git add -A && git ${identity} commit -qm Test`);
  await install(join(scratch, 'cloned'), `git+${pathToFileURL(checkout)}`);
  await expectToDraw(join(scratch, 'cloned'));
});

/**
 * A page's `sh` and `js` blocks run in order, in a folder that has the package and its examples, unless they are marked
 * `no-run`. A block marked `file=NAME` is written to that file instead.
 */
function stepsOf(page) {
  const blocks = readFileSync(join(PROJECT, page), 'utf8').matchAll(/^```(\w+)(.*)\n([\s\S]*?)^```$/gm);
  return [...blocks]
    .map(([, language, marks, code]) => ({ language, code, marks, file: /file=(\S+)/.exec(marks)?.[1] }))
    .filter(({ language, marks, file }) => file || (['sh', 'js'].includes(language) && !marks.includes('no-run')));
}

describe('the examples run in', async () => {
  const pages = readdirSync(PROJECT, { encoding: 'utf8' }).filter((name) => name === 'README.md');
  for (const name of readdirSync(join(PROJECT, 'docs'))) if (name.endsWith('.md')) pages.push(`docs/${name}`);
  const hasParallel = (await run('sh', ['-c', 'command -v parallel'])).status === 0;

  test.for(pages.filter((page) => stepsOf(page).length > 0))(
    '%s',
    { timeout: 5 * MINUTES },
    async (page, { annotate }) => {
      const { folder, path } = workshop({ 'package.json': '{}' });
      symlinkSync(join(packed, 'node_modules'), path('node_modules'));
      cpSync(join(packed, 'node_modules/catchlight/examples'), path('examples'), { recursive: true });
      for (const { language, code, file } of stepsOf(page)) {
        if (file) {
          mkdirSync(dirname(path(file)), { recursive: true });
          writeFileSync(path(file), code);
        } else if (code.includes('| parallel ') && !hasParallel && !process.env.CI) {
          await annotate('One example needs GNU parallel: apt-get install parallel', 'warning');
        } else if (language === 'sh') {
          await succeed(folder, 'bash', '-euo', 'pipefail', '-c', code);
        } else {
          await succeed(folder, process.execPath, '--input-type=module', '-e', code);
        }
      }
    },
  );
});
