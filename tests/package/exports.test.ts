// Whatever the built package exports is in the manual.
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { build } from 'esbuild';
import { expect, test } from 'vitest';
import { PROJECT } from '../support/command.ts';

const read = (path: string) => readFileSync(join(PROJECT, path), 'utf8');

/** The names that the manual shows as code: at the start of an inline span, or imported by an example. */
function documentedNames() {
  const pages = readdirSync(join(PROJECT, 'docs')).filter((name) => name.endsWith('.md'));
  const text = ['README.md', ...pages.map((name) => `docs/${name}`)].map(read).join('\n');
  const inline = [...text.matchAll(/`(?:new |await )?(\w+)[^`\n]*`/g)].map(([, name]) => name);
  const imported = [...text.matchAll(/import \{([^}]*)\} from 'catchlight/g)].flatMap(([, list]) => list.split(','));
  return new Set([...inline, ...imported.map((name) => name.trim())]);
}

/** Reads them without running the module, since the viewer needs a page. */
async function exportsOf(path: string) {
  const { metafile } = await build({ entryPoints: [join(PROJECT, path)], format: 'esm', write: false, metafile: true });
  return Object.values(metafile.outputs).flatMap((output) => output.exports);
}

const { '.': library, './viewer': viewer } = JSON.parse(read('package.json')).exports;

test.each([library.node.default, library.default, viewer.default])(
  'the manual names each export of %s',
  async (path) => {
    const [names, documented] = [await exportsOf(path), documentedNames()];
    expect(names.length).toBeGreaterThan(0);
    expect(names.filter((name) => !documented.has(name))).toEqual([]);
  },
);
