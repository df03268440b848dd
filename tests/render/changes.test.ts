// A renderer keeps what it can from frame to frame. Whatever changes, it must draw what a fresh scene would show.
import { expect, it } from 'vitest';
import { box, Camera, createRenderer, Material, Mesh, Node, Sky, Spin, sphere, Texture } from '../../src/node/index.ts';
import { cpu, onEachBackend } from './support/backends.ts';
import { expectNear, expectPicture, expectSameBytes, paint, pixelAt, pixelsApart } from './support/pictures.ts';
import { rayCaster } from './support/ray-caster.ts';
import { ball, HEAD_ON, lamp, shown, square, stage, stillLife, sun, unlit } from './support/scenes.ts';
import { grey } from './support/vectors.ts';

function workshop() {
  const texture = new Texture(paint(4, 4, (x, y) => [60 * x + 60, 60 * y + 60, 200]));
  const sign = shown(square(), { map: texture, diffuse: grey(1) }, { name: 'sign', position: [0, 0.6, -1.2] });
  const group = new Node({
    name: 'group',
    position: [0, 0.1, 0],
    children: [new Node({ name: 'inner', children: stillLife().slice(1) })],
  });
  const scene = stage([stillLife()[0], sign, group, sun(), lamp({ range: 7, intensity: 2 })], {
    settings: { shadows: true },
  });
  const named = Object.fromEntries(scene.descendants().map((node) => [node.name, node]));
  return {
    ...named,
    scene,
    texture,
    camera: scene.camera,
    paintwork: named.ball.material,
    sky: new Sky({ picture: paint(8, 4, (x, y) => [x * 30, y * 60, 0]) }),
  };
}

const set = (name, properties) => [`${name} ${Object.keys(properties)}`, (parts) => parts[name].set(properties)];
const setting = (properties) => [`setting ${Object.keys(properties)}`, ({ scene }) => scene.settings.set(properties)];

/** Each list runs in order on one scene, and every step must show. */
const STORIES = {
  nodes: [
    set('ball', { position: [-1.2, 0.3, 0.5] }),
    set('box', { rotation: [0, 0, 45] }),
    set('box', { quaternion: [0.3, 0.2, 0, 0.9] }),
    set('group', { scale: 0.8 }),
    set('group', { scale: [-1, 1, 1] }),
    set('inner', { scale: [1, -1, 1] }),
    [
      'parent and child at once',
      ({ group, ball }) => [ball.setPosition(-1, 0, 0), ball.worldMatrix, group.setRotation(0, 20, 0)],
    ],
    set('box', { castShadow: false }),
    set('group', { visible: false }),
    ['a move while hidden', ({ group, box }) => [box.setPosition(1.4, 0, 0), group.set({ visible: true })]],
    ['reparenting', ({ sign, ball }) => sign.add(ball)],
    ['the new parent moves', ({ sign }) => sign.setRotation(0, 30, 0)],
    ['removal', ({ box }) => box.remove()],
    ['a move outside, and a return', ({ box, scene }) => [box.setPosition(0, 0, 1), scene.add(box)]],
    ['a move after the return', ({ box }) => box.setPosition(-1, 0, 1)],
    ['an instance', ({ box, scene }) => scene.add(shown(box.mesh, box.material, { position: [1.5, 0, 0] }))],
    ['another mesh', ({ box }) => box.set({ mesh: ball(0.5) })],
    ['another material', ({ box }) => box.set({ material: new Material({ diffuse: [1, 1, 0] }) })],
    ['no material', ({ box }) => box.set({ material: undefined })],
    ['no mesh', ({ box }) => box.set({ mesh: undefined })],
    ['time', ({ scene, sign }) => [scene.animations.push(new Spin(sign)), scene.set({ time: 1 })]],
    set('scene', { position: [0.5, 0, 0] }),
  ],
  materials: [
    ...[
      { diffuse: '#20c040' },
      { ambient: [1, 0, 1] },
      { specular: [1, 1, 0] },
      { shininess: 2 },
      { emissive: [0, 0, 0.3] },
      { model: 'phong' },
      { shading: 'flat' },
      { shading: 'vertex' },
      { opacity: 0.5 },
      { doubleSided: false },
      { opacity: 1 },
    ].map((change) => set('paintwork', change)),
    ['a map', ({ paintwork, texture }) => paintwork.set({ map: texture })],
    set('texture', { offset: [0.4, 0.1] }),
    set('texture', { scale: [2, 2], rotation: 20 }),
    set('texture', { wrapU: 'clamp' }),
    ['pixels', ({ texture }) => [texture.picture.data.fill(255, 0, 32), texture.pixelsChanged()]],
    ['holes', ({ texture }) => [texture.picture.data.fill(0, 32), texture.pixelsChanged()]],
    set('texture', { picture: paint(2, 8, (x, y) => [255 * x, 30 * y, 0]) }),
    set('paintwork', { map: undefined }),
  ],
  meshes: [
    ['positions', ({ sign }) => sign.mesh.update({ positions: [-2, -1, 0, 1, -1, 0, 1, 2, 0, -1, 1, 1] })],
    ['positions in place', ({ sign }) => [sign.mesh.positions.set([3], 3), sign.mesh.changed()]],
    ['normals', ({ sign }) => sign.mesh.update({ normals: [0, 1, 1, 0, 1, 1, 1, 0, 1, 0, -1, 2] })],
    ['UVs', ({ sign }) => sign.mesh.update({ uvs: [1, 1, 0, 1, 0, 0, 1, 0] })],
    ['new colours', ({ sign }) => sign.mesh.update({ colors: [1, 0, 0, 0, 1, 0, 0, 0, 1, 1, 1, 1] })],
    ['alpha in place', ({ sign }) => [sign.mesh.colors.fill(0, 8), sign.mesh.changed()]],
    ['no colours and no normals', ({ sign }) => sign.mesh.update({ colors: undefined, normals: undefined })],
    ['fewer indices', ({ sign }) => sign.mesh.update({ indices: [0, 1, 2] })],
    ['other indices', ({ sign }) => sign.mesh.update({ indices: [0, 2, 3] })],
    ['no vertices', ({ sign }) => sign.mesh.update({ positions: [], uvs: [], indices: [] })],
    [
      'more vertices',
      ({ sign }) => {
        const { positions, normals, uvs, indices } = sphere({ radius: 1.2 });
        sign.mesh.update({ positions, normals, uvs, indices });
      },
    ],
  ],
  lights: [
    ...[
      { position: [1, 2, 1] },
      { color: '#ff8000' },
      { intensity: 3 },
      { specular: [0, 0, 4] },
      { ambient: [0.5, 0, 0] },
      { attenuation: [1, 1, 1] },
      { range: 3.2 },
      { lumens: 150 },
      { castShadow: false },
      { type: 'spot', lumens: 20 },
      { angle: 25 },
      { direction: [-1, -2, -1] },
    ].map((change) => set('lamp', change)),
    set('sun', { rotation: [0, 70, 0] }),
    ['a light on a node', ({ group, sun }) => group.add(sun).parent.setRotation(0, 0, 20)],
    [
      'many more',
      ({ scene }) =>
        Array.from({ length: 70 }, (_, i) =>
          scene.add(lamp({ position: [i / 20 - 2, 0, 1], range: 1.5, intensity: 0.01, castShadow: false })),
        ),
    ],
    set('sun', { visible: false }),
    ['none, and so the rig', ({ scene }) => scene.set({ rig: 'studio' }).lights.map((light) => light.remove())],
    set('scene', { rig: 'dramatic' }),
  ],
  'the view': [
    ...[
      { position: [2, 2, 3] },
      { target: [0, 0.4, 0] },
      { up: [0.3, 1, 0] },
      { fov: 60 },
      { far: 5 },
      { projection: 'orthographic' },
      { height: 4 },
    ].map((change) => set('camera', change)),
    ['another camera', ({ scene }) => scene.set({ camera: new Camera({ position: [0, 0, 6] }) })],
    set('scene', { camera: undefined }),
    ['a move under automatic framing', ({ box }) => box.setPosition(5, 2, 0)],
    set('scene', { background: '#102030' }),
    set('scene', { ambient: grey(0.3) }),
    ...[
      { colorSpace: 'srgb' },
      { exposure: 2 },
      { toneMapping: 'neutral' },
      { antialias: true },
      { size: [90, 40] },
      { shadows: false },
      { view: 'normal' },
      { view: 'lit' },
    ].map(setting),
    ['a sky', ({ scene, sky }) => scene.set({ sky })],
    set('sky', { rotation: 90 }),
    set('sky', { intensity: 0.5 }),
    ["the sky's pixels", ({ sky }) => [sky.picture.data.fill(200), sky.pixelsChanged()]],
    set('sky', { picture: paint(8, 4, () => [0, 0, 99]) }),
    set('sky', { picture: undefined }),
    set('sky', { visible: false }),
  ],
};

/** What a scene that has never been drawn shows after each step. */
const expectations = {};

async function freshPictures(steps) {
  const pictures = [];
  for (let count = 0; count <= steps.length; count++) {
    const parts = workshop();
    for (const [, change] of steps.slice(0, count)) change(parts);
    pictures.push(await cpu.render(parts.scene));
  }
  return pictures;
}

onEachBackend(({ name, render, edges }) => {
  const limits = name === 'cpu' ? { tolerance: 0, share: 0 } : { tolerance: 4, share: 0.004, edges };

  it.each(Object.keys(STORIES))('follows changes to %s', async (story) => {
    expectations[story] ??= await freshPictures(STORIES[story]);
    const fresh = expectations[story];
    const parts = workshop();
    await render(parts.scene);
    for (const [i, [step, change]] of STORIES[story].entries()) {
      const { revision } = parts.scene;
      change(parts);
      expect(parts.scene.revision, step).toBeGreaterThan(revision);
      expect(pixelsApart(fresh[i], fresh[i + 1], 8).length, `what "${step}" changes`).toBeGreaterThan(13);
      await expectPicture(await render(parts.scene), fresh[i + 1], limits).catch((error) =>
        expect.fail(`${step}: ${error.message}`),
      );
    }
  });

  it('shares a scene with another renderer that draws at other times', async () => {
    const other = await createRenderer({ backend: 'cpu', threads: 1 });
    const parts = workshop();
    const steps = [...STORIES.meshes.slice(0, 3), ...STORIES.nodes.slice(0, 4), ...STORIES.materials.slice(0, 2)];
    const fresh = await freshPictures(steps);
    await render(parts.scene);
    for (const [i, [, change]] of steps.entries()) {
      change(parts);
      await expectSameBytes(await other.render(parts.scene), fresh[i + 1]);
      if (i % 3 === 2) await expectPicture(await render(parts.scene), fresh[i + 1], limits);
    }
    other.dispose();
  });

  it('takes turns between scenes that share a mesh, and pass a node between them', async () => {
    const mesh = box();
    const traveller = shown(mesh, { diffuse: [1, 1, 0] }, { position: [1, 0, 0] });
    const scenes = [stage([shown(mesh), sun()]), stage([shown(mesh, {}, { position: [-1, 0, 0] }), lamp()])];
    for (let turn = 0; turn < 4; turn++) {
      traveller.setPosition(1, turn / 4, 0);
      scenes[turn % 2].add(traveller);
      for (const scene of scenes) await expectPicture(await render(scene), rayCaster(scene).picture());
      mesh.update({ positions: mesh.positions.map((part) => part * 0.9) });
      traveller.setRotation(turn * 20, 0, 0);
      for (const scene of scenes) await expectPicture(await render(scene), rayCaster(scene).picture());
    }
  });

  it('follows a scene while it is inside another, and after it has left', async () => {
    const inner = stage([...stillLife(), sun()]);
    const outer = stage([inner]);
    const move = async (x, ...scenes) => {
      inner.find('ball').setPosition(x, 0, 0);
      for (const scene of scenes) await expectPicture(await render(scene), rayCaster(scene).picture());
    };
    await move(-1, outer);
    await move(-1.5, outer);
    await expect(render(inner)).rejects.toThrow(/inside another/);
    inner.remove();
    await move(0, inner);
    await move(0.5, inner);
  });

  it('moves a mesh that is far from zero to where its new positions say', async () => {
    const at = (x) => [x - 1, -1, 0, x + 1, -1, 0, x, 1, 0];
    const mesh = new Mesh({ positions: at(1000) });
    const scene = stage([shown(mesh, unlit([1, 0, 0]))], {
      camera: { ...HEAD_ON, position: [1010, 0, 5], target: [1010, 0, 0] },
    });
    expectNear(pixelAt(await render(scene), 32, 24), [51, 102, 153], 0);
    mesh.update({ positions: at(1010) });
    expectNear(pixelAt(await render(scene), 32, 24), [255, 0, 0], 0);
  });
});
