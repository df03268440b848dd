import { readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import {
  applySceneChanges,
  box,
  Camera,
  Keyframes,
  Light,
  loadModel,
  loadScene,
  loadTexture,
  Material,
  Mesh,
  Node,
  Scene,
  Sky,
  Spin,
  saveScene,
  sceneChanges,
  sceneLibrary,
  sceneState,
  sineWave,
  sphere,
  Texture,
} from '../../src/node/index.ts';
import { digest, FIXTURES, load } from './support.ts';

const open = (name, options) => loadScene(FIXTURES + name, options);

/** Checks that the scene comes back the same, by its paths and embedded. Gives the JSON with the paths. */
async function roundTrip(scene) {
  const text = await saveScene(scene, { folder: FIXTURES });
  const again = await load(text);
  const embedded = await load(await saveScene(scene, { embed: true }), { root: undefined });
  const third = await load(await saveScene(embedded), { root: undefined });
  for (const copy of [again, embedded, third]) expect(digest(copy)).toEqual(digest(scene));
  return JSON.parse(text);
}

/** Edits of every kind, to the scene of version-1.json. */
const EDITS = {
  settings: (scene) => scene.settings.set({ viewer: undefined, view: 'normal' }),
  look: (scene) => scene.set({ background: 'transparent', ambient: undefined, rig: 'none', time: 1.25 }),
  'a new sky': (scene) => scene.set({ sky: new Sky({ clouds: 0.9 }) }),
  'no sky and no camera': (scene) => scene.set({ sky: undefined, camera: undefined }),
  'a moved camera': (scene) => scene.camera.set({ position: [1, 2, 3], target: undefined }),
  'a new camera': (scene) => scene.set({ camera: new Camera({ projection: 'orthographic' }) }),
  'a camera among the nodes': (scene) => scene.set({ camera: scene.find('rider') }),
  "a model's camera": (scene) =>
    scene.set({
      camera: scene
        .find('flyer')
        .descendants()
        .find((node) => node instanceof Camera),
    }),
  'a changed light': (scene) =>
    scene.find('spot').set({ type: 'point', range: undefined, visible: false, name: 'bulb' }),
  'a removed light': (scene) => scene.find('sun').remove(),
  'a new light': (scene) =>
    scene.add(new Light({ color: '#f00', children: [new Node({ mesh: sphere({ segments: 4 }) })] })),
  'a new parent': (scene) => scene.find('lamp').add(scene.find('sheet')),
  'a node turned while it spins': (scene) => scene.find('shapes').set({ rotation: [0, 90, 5], position: [1, 1, 1] }),
  'a faster spin': (scene) =>
    Object.assign(
      scene.animations.find(({ name }) => name === 'turn'),
      { degreesPerSecond: 5 },
    ),
  'a new spin': (scene) => scene.animations.push(new Spin(scene.find('right'))),
  'stopped animations': (scene) => {
    for (const animation of scene.animations) animation.enabled = false;
  },
  'a material': (scene) => scene.find('sheet').material.set({ map: undefined, shininess: 3 }),
  "a model's material": (scene) => scene.find('kite').material.set({ map: sceneLibrary(scene).textures.get('grey') }),
  'another material': (scene) => scene.find('right').set({ material: new Material({ model: 'toon' }) }),
  "a model's texture": (scene) => scene.find('right').material.map.set({ rotation: 90 }),
  "a model's repainted picture": (scene) => {
    const { map } = scene.find('right').material;
    map.picture.data.fill(9);
    map.pixelsChanged();
  },
  "a model's mesh": (scene) => scene.find('right').mesh.update({ positions: [0, 0, 0, 2, 0, 0, 0, 2, 0.1] }),
  'a coarser wave': (scene) => Object.assign(scene.find('shapes').children[11].mesh, { segments: 2 }),
};

describe('saveScene', () => {
  test('keeps all that a scene file says', async () => {
    const json = await roundTrip(await open('version-1.json'));
    expect(json).toMatchObject({ version: 1, title: 'Every key', description: expect.stringContaining('every key') });
    expect(json.materials.unused.shininess).toBe(10);
    expect(json.textures.stripes.picture).toBe('stripes.png');
    expect(json.nodes[1].children[2].mesh).toEqual({ shape: 'sphere', radius: 1, segments: 8 });
  });

  test.each(Object.entries(EDITS))('keeps %s', async (_name, edit) => {
    const scene = await open('version-1.json');
    edit(scene);
    await roundTrip(scene);
  });

  test('names a model that was opened on its own, and writes only the edits to it', async () => {
    const scene = await open('quad.obj');
    scene.find('left').material.diffuse = '#00ff00';
    const { nodes } = await roundTrip(scene);
    expect(nodes).toEqual([
      { name: 'quad', mesh: 'quad.obj', changes: { materials: { paint: { diffuse: '#00ff00' } } } },
    ]);
  });

  test.each([
    ['kite.gltf', { animation: 'grow', camera: 'lens', up: 'z' }],
    ['morph.gltf', {}],
  ])('keeps the animation of %s', async (name, options) => {
    const scene = await open(name, options);
    scene.time = 1.5;
    expect(JSON.stringify(await roundTrip(scene))).not.toContain('positions');
  });

  test('embeds a model that came as bytes', async () => {
    const scene = await loadScene(readFileSync(`${FIXTURES}kite.gltf`), { name: 'kite.gltf' });
    expect(Object.keys((await roundTrip(scene)).files)).toEqual(['1/kite.gltf']);
  });

  test('writes paths from the folder that it is given, or else from the working directory', async () => {
    const scene = await open('quad.obj');
    const pathFrom = async (folder) => JSON.parse(await saveScene(scene, { folder })).nodes[0].mesh;
    expect(await pathFrom(undefined)).toBe('tests/fixtures/scene-file/quad.obj');
    expect(await pathFrom(`${FIXTURES}not/made`)).toBe('../../quad.obj');
  });

  test('writes a scene that was built in code', async () => {
    const painted = await loadTexture(`${FIXTURES}stripes.png`);
    painted.picture.data[0] = 7;
    painted.pixelsChanged();
    const maps = { map: await loadTexture(`${FIXTURES}stripes.png`), bumpMap: painted };
    const dented = box();
    dented.positions[0] = 1 / 3;
    dented.changed();
    const far = new Mesh({ topology: 'points', positions: [5e6 + 0.001, 0, 0, 5e6, 1, 0] });
    const wave = sineWave({ segments: 2 });
    const scene = new Scene({ name: 'a "quoted"\nname' });
    scene.rotation = [0, 0, 10];
    scene.add(new Node({ mesh: dented, material: new Material({ name: '__proto__', ...maps }) }));
    scene.add(
      new Node({
        mesh: far,
        material: new Material({
          name: 'twin',
          map: new Texture({ width: 1, height: 1, data: Uint8Array.of(1, 2, 3, 4) }),
        }),
      }),
    );
    const moving = scene.add(new Node({ mesh: wave, material: new Material({ name: 'twin' }) }));
    scene.add((await loadModel(`${FIXTURES}quad.obj`)).root).position = [1, 2, 3];
    const tracks = [
      { target: moving, property: 'scale', times: [0, 2], values: [1, 3] },
      {
        target: moving.material,
        property: 'diffuse',
        times: [0, 1],
        values: [
          [0, 0, 0],
          [1, 1, 1],
        ],
      },
    ];
    scene.animations.push(wave.animation, new Keyframes({ tracks }));
    const json = await roundTrip(scene);
    expect(Object.values(json.textures).map(({ picture }) => typeof picture)).toEqual(['string', 'object', 'object']);
  });

  test.each([
    [(scene) => scene.find('left').material.set({ model: () => ({}) }), 'reflection model is a function'],
    [
      (scene) => scene.animations.push({ name: 'mine', duration: 1, enabled: true, apply() {} }),
      'the animation "mine" is code',
    ],
    [(scene) => scene.deformers.push({ update() {} }), 'deformer'],
  ])('refuses what is code: %#', async (edit, message) => {
    const scene = await open('quad.obj');
    edit(scene);
    await expect(saveScene(scene)).rejects.toMatchObject({
      code: 'unsupported',
      message: expect.stringContaining(message),
    });
  });
});

const MANY = { repeat: { count: 3e6 } };

describe('changes', () => {
  test.each(Object.entries(EDITS))('carry %s', async (_name, edit) => {
    const [scene, other] = [await open('version-1.json'), await open('version-1.json')];
    const since = sceneState(scene);
    edit(scene);
    const text = JSON.stringify(await sceneChanges(since));
    await applySceneChanges(other, JSON.parse(text));
    expect(digest(other)).toEqual(digest(scene));
    expect(text.length).toBeLessThan(1200);
  });

  test('hold nothing of what time alone has moved', async () => {
    const scene = await open('version-1.json');
    const since = sceneState(scene);
    scene.time = 2.3;
    expect(await sceneChanges(since)).toEqual({ version: 1, time: 2.3 });
  });

  test.each([
    [{ render: { view: 'x-ray' } }, 'render.view: expected one of'],
    [{ changes: { nodes: { '#9999': { visible: false } } } }, 'there is no "#9999"'],
    [{ changes: { nodes: { sun: { fov: 10 } } } }, 'there is no property "fov"'],
    [{ changes: { nodes: { sun: { position: null } } } }, 'position must be 3 numbers'],
    [{ changes: { nodes: { '#0': { children: [{ mesh: 'quad.obj' }] } } } }, 'changes cannot open a file'],
    [{ changes: { materials: { classic: { map: 'stripes.png' } } } }, 'changes cannot open a file'],
    [{ sky: { picture: 'stripes.png' } }, 'changes cannot open a file'],
    [{ changes: { nodes: { sun: { children: [MANY] }, spot: { children: [MANY] } } } }, 'the limit is 4000000'],
    ['nonsense', 'expected an object'],
  ])('are checked, and open no file: %j', async (changes, message) => {
    const opened = [];
    const scene = await open('version-1.json', { onFile: (path) => opened.push(path) });
    opened.length = 0;
    await expect(applySceneChanges(scene, changes)).rejects.toMatchObject({
      name: 'CatchlightError',
      message: expect.stringContaining(message),
    });
    expect(opened).toEqual([]);
  });
});
