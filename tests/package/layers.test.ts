// The folders of src/ form layers, so that no two depend on each other, whether for values or only for types.
import { readdirSync, readFileSync } from 'node:fs';
import { dirname, join, sep } from 'node:path';
import { expect, test } from 'vitest';
import { PROJECT } from '../support/command.ts';

/** A folder imports only from earlier rows. */
const LAYERS = [
  ['language', 'scene'],
  ['shading', 'formats', 'shots'],
  ['frame'],
  ['cpu', 'gpu', 'staging'],
  ['rays'],
  ['renderer'],
  ['probe', 'post', 'diagnostics'],
  ['index.ts'],
  ['node', 'browser'],
  ['cli', 'viewer'],
];

const SOURCE = join(PROJECT, 'src');
const RELATIVE_IMPORT = /\b(?:from |import ?\(?)'(\.[^']*)'/g;

const folderOf = (path: string) => path.split(sep)[0];
const layerOf = (path: string) => LAYERS.findIndex((folders) => folders.includes(folderOf(path)));

const files = readdirSync(SOURCE, { recursive: true, encoding: 'utf8' }).filter((name) => /\.tsx?$/.test(name));

test('every folder has a layer', () => {
  expect([...new Set(files.map(folderOf))].sort()).toEqual(LAYERS.flat().sort());
});

const imports = files.flatMap((file) =>
  [...readFileSync(join(SOURCE, file), 'utf8').matchAll(RELATIVE_IMPORT)].map(([, specifier]) => ({
    file,
    target: join(dirname(file), specifier),
  })),
);

test('imports between folders lead only to lower layers', () => {
  const betweenFolders = imports.filter(({ file, target }) => folderOf(file) !== folderOf(target));
  expect(betweenFolders.length).toBeGreaterThan(0);
  expect(betweenFolders.filter(({ file, target }) => layerOf(target) >= layerOf(file))).toEqual([]);
});

/** A depth-first search. An import of a file that is still on the path closes a cycle. */
function cyclesIn(edges: typeof imports) {
  const cycles = [];
  const finished = new Set();
  const visit = (file: string, path: string[]) => {
    if (path.includes(file)) cycles.push([...path.slice(path.indexOf(file)), file].join(' > '));
    if (path.includes(file) || finished.has(file)) return;
    for (const edge of edges) if (edge.file === file) visit(edge.target, [...path, file]);
    finished.add(file);
  };
  for (const { file } of edges) visit(file, []);
  return cycles;
}

test('no file imports itself by way of others', () => {
  expect(cyclesIn(imports)).toEqual([]);
  const [{ file, target }] = imports;
  expect(cyclesIn([...imports, { file: target, target: file }])).not.toEqual([]);
});
