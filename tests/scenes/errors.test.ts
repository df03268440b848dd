import { readFileSync } from 'node:fs';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { CatchlightError } from '../../src/node/index.ts';
import { FIXTURES, load } from './support.ts';

const point = { type: 'point' };
const track = (changes) => ({ keyframes: [{ property: 'opacity', times: [0, 1], values: [0, 1], ...changes }] });

test.each([
  [
    { lights: [point, point, { type: 'spott' }] },
    'lights[2].type: expected one of "directional", "point", "spot", "rectangle", not "spott". Did you mean "spot"?',
  ],
  [{ lights: [{}] }, 'lights[0].type: this key is missing.'],
  [{ lights: [{ tpye: 'point' }] }, 'lights[0].tpye: there is no such key. Did you mean "type"?'],
  [{ lights: [{ ...point, colour: '#fff' }] }, 'Did you mean "color"?'],
  [{ lights: [{ ...point, intensity: '2' }] }, 'lights[0].intensity: expected a number of at least 0, not "2".'],
  [
    { lights: [{ ...point, direction: [0, 0, 0] }] },
    'lights[0].direction: direction must be a direction with a length',
  ],
  [{ lights: {} }, 'lights: expected a list, not {}.'],
  [{ Nodes: [] }, 'Nodes: there is no such key. Did you mean "nodes"?'],
  [{ render: { quality: 1 } }, 'render.quality: there is no such key. The keys here are size, colorSpace,'],
  [{ render: { size: [100, 20000] } }, 'render.size[1]: expected a whole number from 1 to 16384, not 20000.'],
  [{ camera: [] }, 'camera: expected an object, or the name'],
  [{ camera: 'lense', nodes: [{ mesh: 'kite.gltf' }] }, 'camera: there is no "lense" to choose. Did you mean "lens"?'],
  [{ materials: [] }, 'materials: expected an object, not [].'],
  [
    { materials: { 'wet paint': { shinyness: 3 } } },
    'materials["wet paint"].shinyness: there is no such key. Did you mean "shininess"?',
  ],
  [{ materials: { a: { diffuse: 'red' } } }, 'materials.a.diffuse: expected [r, g, b] or "#rrggbb", not "red".'],
  [
    { materials: { a: { diffuse: [1, 0, 0, 1] } } },
    'materials.a.diffuse: expected [r, g, b] or "#rrggbb", not [1,0,0,1].',
  ],
  [{ materials: { constructor: {} } }, 'cannot be used as names'],
  [
    { materials: { a: track({ values: [0, 2] }) } },
    'materials.a.keyframes[0].values[1]: opacity must be a number from 0 to 1',
  ],
  [{ materials: { a: track({ values: [0] }) } }, 'keyframes[0].values: expected 2 values, one for each time, not 1.'],
  [{ materials: { a: track({ times: [1, 0] }) } }, 'keyframes[0]: times[1] must be no earlier than 1'],
  [
    { materials: { a: track({ animation: 'fade' }) }, animations: { fad: {} } },
    'animations.fad: no keyframes belong to "fad".',
  ],
  [
    { materials: { brick: {} }, nodes: [{ material: 'brik' }] },
    'nodes[0].material: there is no material "brik". Did you mean "brick"?',
  ],
  [{ meshes: { wheel: { shape: 'torus' } }, nodes: [{ mesh: 'weel' }] }, 'Did you mean "wheel"?'],
  [{ nodes: [{ mesh: 'sphere' }] }, 'For the shape, write { "shape": "sphere" }.'],
  [{ nodes: [{ children: [{ type: 'camra' }] }] }, 'nodes[0].children[0].type: expected one of "node", "camera",'],
  [{ nodes: [{ position: [1, 2] }] }, 'nodes[0].position: expected 3 numbers, not [1,2].'],
  [{ nodes: [{ position: [1, null, 2] }] }, 'nodes[0].position[1]: expected a number, not null.'],
  [{ nodes: [{ mesh: { shape: 'sphear' } }] }, 'Did you mean "sphere"?'],
  [
    { nodes: [{ mesh: { positions: [0, 0, 0], indices: [0, 0, 1] } }] },
    'nodes[0].mesh: indices[2] must be below the vertex count of 1',
  ],
  [{ nodes: [{ mesh: 'gone.obj' }] }, /nodes\[0\]\.mesh: .*gone\.obj/],
  [{ nodes: [{ mesh: 'version-1.json' }] }, 'this is a scene file, where a model is needed'],
  [
    { nodes: [{ mesh: 'kite.gltf', animation: 'rize' }] },
    'nodes[0].animation: there is no "rize" to choose. Did you mean "rise"?',
  ],
  [{ nodes: [{ up: 'z' }] }, 'nodes[0].up: this is only for a node whose mesh is a model file.'],
  [{ nodes: [{ repeat: { count: 1e6 }, children: [{ repeat: { count: 1e6 } }] }] }, 'the limit is 4000000'],
  [{ lights: [{ ...point, repeat: { count: 70_000 } }] }, 'the limit is 65536'],
  [
    { textures: { a: { picture: { width: 2, height: 1, data: [0] } } } },
    'textures.a: 2 by 1 pixels need 8 numbers in data, not 1.',
  ],
  [
    { version: 2, holograms: [] },
    'version: this is version 2 of the format, and this release reads up to 1. Update Catchlight',
  ],
  ['{\r\n  "nodes": [],\r\n}', 'line 3, column 1: JSON allows no comma before "}"'],
  ['{\n  "nodes": []\n  "lights": []\n}', 'line 3, column 3: expected a comma'],
  ['{\n  // the sun\n}', 'line 2, column 3: JSON has no comments'],
  ["{ 'nodes': [] }", 'line 1, column 3: "\'nodes\'" is not JSON'],
  ['{ "nodes": [{ "mesh": "C:\\models\\a.obj" }] }', 'a backslash must be doubled'],
  ['{ "lights": [],\n  "lights": [] }', 'line 2, column 3: the key "lights" is given twice'],
  ['{ "nodes": [', 'the file ends too soon'],
  ['{ "time": 1e999 }', 'time: expected a number, not Infinity.'],
  ['[]', 'scene.json: expected an object, not [].'],
  ['{"nodes":['.repeat(5000), 'nested more than 400 deep'],
  [Buffer.from('{ "title": "Caf\xe9" }', 'latin1'), 'save it as UTF-8'],
])('%# %j', async (json, message) => {
  const loading = load(json);
  await expect(loading).rejects.toThrow(message);
  await expect(loading).rejects.toSatisfy(
    (error) => error instanceof CatchlightError && error.message.startsWith('scene.json: '),
  );
});

function placesIn(value) {
  if (typeof value !== 'object' || !value) return [];
  return Object.keys(value).flatMap((key) => [[value, key], ...placesIn(value[key])]);
}

const endsWell = (loading) =>
  loading.then(
    () => true,
    (error) => error instanceof CatchlightError || Promise.reject(error),
  );
const VERSION_1 = readFileSync(`${FIXTURES}version-1.json`, 'utf8');

test('any value in any place ends in a scene or in our error', async () => {
  const odd = fc.constantFrom(
    undefined,
    null,
    true,
    0,
    -1,
    0.5,
    1e300,
    '',
    '#0',
    '#99',
    'toString',
    [],
    [0, 0, 0],
    [[]],
    {},
    [{}],
  );
  const property = fc.asyncProperty(fc.nat(), odd, (index, value) => {
    const json = JSON.parse(VERSION_1);
    const places = placesIn(json);
    const [parent, key] = places[index % places.length];
    parent[key] = value;
    return endsWell(load(json));
  });
  await fc.assert(property, { seed: 1, numRuns: Number(process.env.RUNS ?? 400) });
});

test('a file that is cut at any length is refused', async () => {
  const text = JSON.stringify({ title: 'a "b"', lights: [{ ...point, position: [1.5, -2, 3e2], visible: true }] });
  for (let length = 0; length < text.length; length++) {
    await expect(load(text.slice(0, length))).rejects.toBeInstanceOf(CatchlightError);
  }
});
