import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { Ajv } from 'ajv';
import { afterAll, expect, test } from 'vitest';
import { createRenderer, loadScene, saveScene, sceneLibrary } from '../../src/node/index.ts';
import { transformPoint } from '../../src/scene/matrix.ts';
import { lengthOf, minus } from '../../src/scene/vector.ts';
import { PROJECT, run, workshop } from '../support/command.ts';

const LESSONS = ['sine-wave', 'capsule', 'four-terms', 'deferred-highlights', 'windmill'];
const pathOf = (name) => join(PROJECT, 'examples', `${name}.json`);
const open = (name) => loadScene(pathOf(name), { strict: true });
const placeOf = (node) => transformPoint(node.worldMatrix, [0, 0, 0]);
const grey = (level) => [level, level, level];

const renderer = await createRenderer({ backend: 'cpu' });
afterAll(() => renderer.dispose());
const accepts = new Ajv().compile(JSON.parse(readFileSync(join(PROJECT, 'dist/scene.schema.json'), 'utf8')));

test.each([...LESSONS, 'night', 'shelf'])(
  '%s fits the shipped schema, and draws the same once it is saved',
  async (name) => {
    expect(accepts(JSON.parse(readFileSync(pathOf(name), 'utf8')))).toBe(true);
    const scene = await open(name);
    expect(sceneLibrary(scene).description.length).toBeGreaterThan(100);
    scene.time = 1.3;
    const saved = await loadScene(Buffer.from(await saveScene(scene, { embed: true })), { strict: true });
    const size = [160, 90];
    const [before, after] = [await renderer.render(scene, { size }), await renderer.render(saved, { size })];
    expect(new Set(before.data).size).toBeGreaterThan(100);
    expect(before.data.filter((value, i) => Math.abs(value - after.data[i]) > 1)).toHaveLength(0);
  },
);

test.each(LESSONS)('%s starts as the bare equation', async (name) => {
  expect((await open(name)).settings).toMatchObject({ shadows: false, toneMapping: 'none', exposure: 1 });
});

test('four terms has its classic numbers', async () => {
  const scene = await open('four-terms');
  const light = scene.find('light');
  expect(light).toMatchObject({ position: [5, -2, 5], intensity: 2, attenuation: [1, 0, 0], ambient: light.color });
  const material = { model: 'phong', ambient: grey(0.1), diffuse: grey(0.5), specular: grey(1), shininess: 5 };
  expect(sceneLibrary(scene).materials.get('model')).toMatchObject(material);
});

test('in deferred highlights the light circles, and the duller cube has the brighter highlight', async () => {
  const scene = await open('deferred-highlights');
  for (const [name, shininess] of Object.entries({ dull: 12, shiny: 128, suzanne: 32 })) {
    const material = sceneLibrary(scene).materials.get(name);
    expect(material).toMatchObject({ shininess, specular: material.diffuse.map((part) => part / 2) });
  }
  const size = [160, 90];
  const { data } = await renderer.render(scene, { size, view: 'highlights' });
  const { ids, nodes } = await renderer.renderData(scene, { size });
  const lightOn = (name) =>
    ids.reduce((sum, id, pixel) => sum + (nodes[id - 1]?.name === name ? data[4 * pixel + 2] : 0), 0);
  expect(lightOn('shiny cube')).toBeGreaterThan(0);
  expect(lightOn('dull cube')).toBeGreaterThan(2 * lightOn('shiny cube'));

  const start = placeOf(scene.find('light'));
  scene.time = 4;
  expect(placeOf(scene.find('light'))).not.toEqual(start);
  expect(lengthOf(minus(placeOf(scene.find('light')), [0, 0, -2]))).toBeCloseTo(3);
});

test("the windmill's four blades share one mesh, and follow the mill", async () => {
  const scene = await open('windmill');
  const blades = scene
    .find('blades')
    .children.filter(({ name }) => name.startsWith('blade'))
    .map(({ children }) => children[0]);
  expect(blades).toHaveLength(4);
  expect(new Set(blades.map(({ mesh }) => mesh)).size).toBe(1);
  const before = placeOf(blades[0]);
  scene.find('windmill').position = [7, 0, 0];
  expect(placeOf(blades[0])[0]).toBeCloseTo(before[0] + 7);
  expect(scene.find('ground').mesh.bounds).toEqual({ min: [-100, 0, -100], max: [100, 0, 100] });
  expect(scene.lights.map(({ name }) => name)).toEqual(['red', 'green', 'blue', 'white']);
  const { materials } = sceneLibrary(scene);
  expect(['ground', 'mill', 'teapot'].map((name) => materials.get(name).shininess)).toEqual([100, 200, 60]);
});

test('the night has 1,000 lights that move', async () => {
  const scene = await open('night');
  const before = scene.lights.map(placeOf);
  scene.time = 1;
  expect(scene.lights.filter((light, i) => lengthOf(minus(placeOf(light), before[i])) > 0.1)).toHaveLength(1000);
});

test('the script draws just the pictures that the docs show', async () => {
  const { folder, list } = workshop();
  const { status, stderr } = await run(process.execPath, ['scripts/draw-docs.mjs', folder], { cwd: PROJECT });
  expect({ status, stderr }).toEqual({ status: 0, stderr: '' });
  const pages = ['lighting', 'environment'].map((name) => readFileSync(join(PROJECT, `docs/${name}.md`), 'utf8'));
  const shown = pages.join().match(/(?<=pictures\/)[\w.-]+/g);
  expect(list()).toEqual([...new Set([...shown, 'hero.png'])].sort());
  expect(readdirSync(join(PROJECT, 'docs/pictures'))).toEqual(expect.arrayContaining(list()));
}, 300_000);

test('the manual names every key', () => {
  const manual = readFileSync(join(PROJECT, 'docs/scene-files.md'), 'utf8');
  const keys = new Set();
  JSON.stringify(accepts.schema, (name, value) => {
    if (name === 'properties') for (const key of Object.keys(value)) keys.add(key);
    return value;
  });
  expect(keys.size).toBeGreaterThan(100);
  expect([...keys].filter((key) => !manual.includes(`\`${key}\``) && !manual.includes(`"${key}"`))).toEqual([]);
});
