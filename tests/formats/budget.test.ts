import sharp from 'sharp';
import { describe, expect, it, onTestFinished } from 'vitest';
import {
  applySceneChanges,
  createRenderer,
  loadPicture,
  loadScene,
  measure,
  Node,
  Scene,
  saveScene,
  sphere,
} from '../../src/node/index.ts';
import { renderSupersampled } from '../../src/post/supersample.ts';
import { LoadBudget } from '../../src/scene/budget.ts';
import { bytesOf, failure, loadFiles, TRIANGLE } from './support.ts';

const MB = 2 ** 20;
const BOX = { shape: 'box' };
const square = (side: number) =>
  sharp({ create: { width: side, height: side, channels: 3, background: '#369' } })
    .png()
    .toBuffer();

function load(json: object, others = {}, options = {}): Promise<Scene> {
  const entries = Object.entries({ 's.json': JSON.stringify(json), ...others });
  return loadScene('s.json', { files: new Map(entries.map(([name, text]) => [name, bytesOf(text)])), ...options });
}

describe('a small scene file is refused by name', () => {
  const copies = (count: number, more = {}) => ({ mesh: BOX, repeat: { count }, ...more });
  const times = Array.from({ length: 2000 }, (_, i) => i);
  const outline = times.map((y) => [1 + (y % 2), y]);
  const parts = TRIANGLE + times.map((i) => `g ${i}\nf 1 2 3\n`).join('');
  const casting = { type: 'point', castShadow: true, repeat: { count: 40 } };

  it.each([
    ['nodes', 'memory', { nodes: [copies(3_999_999)] }],
    ['nested copies', 'memory', { nodes: [copies(1500, { children: [copies(1500)] })] }],
    ['entries without copies', 'memory', { nodes: [copies(100_000, { children: Array(500).fill(copies(0)) })] }],
    [
      'copies of keyframes',
      'memory',
      { nodes: [copies(50_000, { keyframes: [{ property: 'scale', times, values: times }] })] },
    ],
    ['copies of a model', 'memory', { nodes: [copies(1500, { mesh: 'parts.obj' })] }],
    ['a dense box', 'memory', { nodes: [{ mesh: { shape: 'box', segments: 2000 } }] }],
    ['a long lathe', 'memory', { nodes: [{ mesh: { shape: 'lathe', segments: 4096, outline } }] }],
    ['its picture', 'memory', { nodes: [copies(1)], render: { size: [16_384, 16_384] } }],
    ['instances', 'triangles', { nodes: [copies(5000, { mesh: { shape: 'sphere', segments: 200 } })] }],
    ['lights', 'fragments', { nodes: [copies(1)], lights: [{ type: 'point', repeat: { count: 20_000 } }] }],
    ['layers', 'fragments', { nodes: [copies(5000, { material: { opacity: 0.5 } })] }],
    ['shadows', 'fragments', { nodes: [copies(1000, { mesh: { shape: 'sphere' } })], lights: [casting] }],
  ])('for %s', async (what, resource, json) => {
    const loading = load(
      json,
      { 'parts.obj': parts },
      { budget: what === 'copies of a model' ? { memory: 20 * MB } : {} },
    );
    expect(await failure(loading)).toMatch(new RegExp(`^limit: s.json.* ${resource}, and the budget is`));
  });

  it('and so are changes', async () => {
    const changes = { changes: { nodes: { '#0': { children: [copies(3_000_000)] } } } };
    expect(await failure(applySceneChanges(new Scene(), changes))).toMatch(/^limit/);
  });
});

it.each([
  ['JSON', 's.json', `{"nodes":[${Array(10_000).fill('{}')}]}`, 'its JSON'],
  ['groups', 'a.obj', Array.from({ length: 5000 }, (_, i) => `g part${i}\n`).join(''), 'the groups'],
  ['a polygon', 'a.obj', `${TRIANGLE}f${' 1 2 3 2'.repeat(2000)}\n`, 'a concave polygon'],
  ['libraries', 'a.obj', Array.from({ length: 100 }, (_, i) => `mtllib ${i}.mtl\n`).join(''), 'the material libraries'],
])('text that swells as it is parsed is refused: %s', async (_, name, text, cause) => {
  expect(await failure(loadScene(bytesOf(text), { name, budget: { memory: MB } }))).toContain(cause);
});

describe('the default of a load', () => {
  it('admits thousands of lights with a range among thousands of instances', async () => {
    const repeat = { count: 20_000, scatter: { position: [100, 1, 100] } };
    const nodes = [{ mesh: { shape: 'sphere', segments: 32 }, repeat }];
    const scene = await load({ nodes, lights: [{ type: 'point', range: 3, repeat }] });
    expect(measure(scene).triangles).toBe(20_000 * 960);
  });

  it('grows with the files that are opened, each counted once', () => {
    const textures = 28 * 4096 * 4096 * 4;
    const budget = new LoadBudget();
    for (let i = 0; i < 28; i++) budget.addInput('one.jpg', 100_000);
    expect(() => budget.spend(textures, 'textures')).toThrow(/the budget is/);
    for (let i = 0; i < 28; i++) budget.addInput(`${i}.jpg`, 100_000);
    expect(() => budget.spend(textures, 'textures')).not.toThrow();
  });
});

describe('pictures', () => {
  const budget = { memory: 1.5 * MB };

  it('share one budget, and running out is no mere warning', async () => {
    const png = await square(512);
    const model = (library: string) => ({
      'a.obj': `mtllib a.mtl\n${TRIANGLE}f 1 2 3\n`,
      'a.mtl': library,
      'a.png': png,
      'b.png': png,
    });
    expect((await loadFiles(model('newmtl m\nmap_Kd a.png\nmap_Ke a.png'), { budget })).material.map).toBeDefined();
    const loading = loadFiles(model('newmtl m\nmap_Kd a.png\nmap_Ke b.png'), { budget });
    expect(await failure(loading)).toMatch(/^limit: the 512x512 pixels of [ab].png/);
  });

  it('count as a sky', async () => {
    const loading = load({ sky: { picture: 'a.png' } }, { 'a.png': await square(1024) }, { budget });
    expect(await failure(loading)).toMatch(/^limit: s.json: sky.picture/);
  });

  it.each(['colors.hdr', 'runs.bmp', 'runs.tga', 'colors.gif'])('count in %s', async (name) => {
    expect(await failure(loadPicture(`tests/fixtures/pictures/${name}`, { budget: { memory: 100 } }))).toMatch(
      /^limit/,
    );
  });

  it('are not paid for again when a scene is saved with them', async () => {
    const files = {
      'a.obj': `mtllib a.mtl\n${TRIANGLE}f 1 2 3\n`,
      'a.mtl': 'newmtl m\nmap_Kd a.png',
      'a.png': await square(512),
    };
    const scene = await load({ nodes: [{ mesh: 'a.obj' }] }, files, { budget });
    expect(Object.keys(JSON.parse(await saveScene(scene, { embed: true })).files)).toHaveLength(3);
  });
});

describe('a frame', () => {
  const ball = sphere({ segments: 8 });
  const scene = new Scene({ children: [new Node({ mesh: ball }), new Node({ mesh: ball })] });
  const size = [100, 100] as const;
  const cpuRenderer = async () => {
    const renderer = await createRenderer({ backend: 'cpu', threads: 1 });
    onTestFinished(() => renderer.dispose());
    return renderer;
  };

  it('is drawn within its budget and refused past it', async () => {
    const renderer = await cpuRenderer();
    const budget = { memory: 40_000, triangles: 2 * ball.primitiveCount, fragments: 1e6 };
    expect((await renderer.render(scene, { size, budget })).width).toBe(100);
    for (const less of [{ memory: 39_999 }, { triangles: budget.triangles - 1 }, { fragments: 1000 }]) {
      expect(await failure(renderer.render(scene, { size, budget: less }))).toMatch(/^limit/);
    }
    expect(await failure(renderer.renderData(scene, { size, budget }))).toMatch(/^limit/);
    expect(await failure(renderSupersampled(renderer, scene, 2, { size, budget }))).toMatch(/^limit/);
  });

  it('refuses data at the largest size by default', async () => {
    const renderer = await cpuRenderer();
    expect(await failure(renderer.renderData(scene, { size: [16_384, 16_384] }))).toMatch(/^limit: the data of/);
  });
});

it.each([{ memory: -1 }, { memory: Number.NaN }, { triangles: '5' }, { bytes: 1 }, 5])(
  'refuses the budget %o',
  async (budget) => {
    expect(await failure(load({}, {}, { budget }))).toMatch(/^invalid-argument/);
  },
);
