import { readFileSync } from 'node:fs';
import { Ajv } from 'ajv';
import { describe, expect, test } from 'vitest';
import { sceneJsonSchema } from '../../src/formats/scene-file/json-schema.ts';
import { loadScene, measure, sceneLibrary } from '../../src/node/index.ts';
import { transformPoint } from '../../src/scene/matrix.ts';
import { digest, FIXTURES, load } from './support.ts';

const VERSION_1 = readFileSync(`${FIXTURES}version-1.json`, 'utf8');
const near = (values) => values.map((value) => expect.closeTo(value, 5));
const meshNodes = (root) => root.descendants().filter((node) => node.mesh);

function valuesIn(value) {
  return typeof value === 'object' && value ? [value, ...Object.values(value).flatMap(valuesIn)] : [];
}

describe('version 1', () => {
  test('the fixture uses every key', () => {
    const used = new Set(valuesIn(JSON.parse(VERSION_1)).flatMap(Object.keys));
    const defined = valuesIn(sceneJsonSchema()).flatMap(({ properties = {} }) => Object.keys(properties));
    expect(defined.length).toBeGreaterThan(100);
    expect([...new Set(defined)].filter((key) => !used.has(key))).toEqual([]);
  });

  test('it opens, and means what it says', async () => {
    const json = JSON.parse(VERSION_1);
    const scene = await load(VERSION_1);
    const { materials, textures, description } = sceneLibrary(scene);
    expect(description).toBe(json.description);
    expect(scene).toMatchObject({
      name: 'Every key',
      time: 0.5,
      background: '#123',
      ambient: json.ambient,
      rig: 'soft',
    });
    expect(scene.settings).toMatchObject(json.render);
    expect(scene.camera).toMatchObject({ name: 'main', position: [4, 5, 12], fov: 55, near: 0.1, far: 100 });
    expect(scene.sky).toMatchObject({
      picture: { data: { 0: 2 } },
      faces: { length: 6 },
      rotation: 20,
      visible: false,
    });
    const { keyframes, ...spot } = json.lights[1];
    expect(scene.find('spot')).toMatchObject({ ...spot, color: [0.5, 0.5, 0.5] });
    for (const name of ['classic', 'layered']) {
      const plain = Object.entries(json.materials[name]).filter(([key]) => !/^map$|Map$/.test(key));
      expect(materials.get(name)).toMatchObject(Object.fromEntries(plain));
    }
    expect(materials.get('classic').map).toBe(textures.get('stripes'));
    expect(textures.get('stripes')).toMatchObject({
      name: 'red and blue',
      wrapU: 'clamp',
      wrapV: 'mirror',
      scale: [2, 3],
    });
    expect([...textures.get('stripes').picture.data]).toEqual([255, 0, 0, 255, 0, 0, 255, 255]);
    expect([...textures.get('packed').picture.data]).toEqual([1, 2, 3, 255]);
    expect(materials.get('unused')).toMatchObject({ shininess: 10, specular: '#ffd77a' });
    expect(scene.find('lamp').parent.name).toBe('shapes');
    expect(scene.find('shapes').rotation).not.toEqual([10, 20, 30]);
    expect(scene.find('left')).toBeUndefined();
    expect(scene.find('right').material).toMatchObject({ shininess: 7, map: { offset: [0.5, 0] } });
    expect(scene.find('right').children[0].material).toBe(scene.find('right').material);
    expect(scene.find('kite')).toMatchObject({ position: [0, 1, 0], scale: [1.5, 1.5, 1.5] });
    expect(scene.find('packed').position).toEqual([0.75, 0, 0]);
    expect(measure(scene.find('packed')).triangles).toBe(1);
  });

  test('another validator agrees with the JSON Schema', () => {
    const accepts = new Ajv({ strict: true }).compile(sceneJsonSchema());
    expect(accepts(JSON.parse(VERSION_1))).toBe(true);
    expect(accepts({ lights: [{ type: 'area' }] })).toBe(false);
    expect(accepts({ nodes: [{ children: [{ mesh: { shape: 'sphere', radius: 0 } }] }] })).toBe(false);
    expect(accepts({ materials: { a: { shinyness: 1 } } })).toBe(false);
  });

  test('a byte-order mark and Windows line ends change nothing', async () => {
    const saved = await load(`\uFEFF${VERSION_1.replaceAll('\n', '\r\n')}`);
    expect(digest(saved)).toEqual(digest(await load(VERSION_1)));
  });
});

describe('defaults', () => {
  test('are those of the specification', async () => {
    const scene = await load({ lights: [{ type: 'spot' }], materials: { m: {} } });
    expect(scene.lights[0]).toMatchObject({
      color: [1, 1, 1],
      ambient: [0, 0, 0],
      intensity: 1,
      attenuation: [0, 0, 1],
      exponent: 0,
    });
    const expected = {
      model: 'blinn-phong',
      shading: 'pixel',
      emissive: [0, 0, 0],
      shininess: 32,
      opacity: 1,
      doubleSided: true,
    };
    expect(sceneLibrary(scene).materials.get('m')).toMatchObject(expected);
    expect(scene.settings).toMatchObject({ colorSpace: 'srgb', viewer: 'local', antialias: true, shadows: true });
    expect(scene.camera).toBeUndefined();
  });

  test('the studio rig shines only where the file says nothing of lights', async () => {
    expect((await load({})).rig).toBe('studio');
    expect((await load({ lights: [] })).rig).toBe('none');
    expect((await load({ nodes: [{ children: [{ type: 'point' }] }] })).rig).toBe('none');
  });

  test('a camera with no position frames the scene, and one with no target looks at its middle', async () => {
    const nodes = [{ mesh: { shape: 'box' }, position: [10, 0, 0] }];
    const framing = (await load({ nodes, camera: { projection: 'orthographic' } })).camera;
    expect(framing.target).toEqual(near([10, 0, 0]));
    expect(framing.height).toBeLessThan(2);
    expect((await load({ nodes, camera: { position: [0, 0, 9] } })).camera.target).toEqual([10, 0, 0]);
    expect((await load({ nodes, camera: { position: [0, 0, 9], rotation: [0, 0, 0] } })).camera.target).toBeUndefined();
  });
});

describe('nodes', () => {
  test('the matrix is parent T Rx Ry Rz S', async () => {
    const children = [{ name: 'inner', position: [0, 1, 0], rotation: [90, 0, 90], scale: 2 }];
    const scene = await load({ nodes: [{ position: [5, 0, 0], children }] });
    expect(transformPoint(scene.find('inner').worldMatrix, [1, 0, 0])).toEqual(near([5, 1, 2]));
  });

  test('a model that is used many times is read once, however its path is spelt', async () => {
    const scene = await load({ nodes: [{ mesh: 'quad.obj', repeat: { count: 50 } }, { mesh: './quad.obj' }] });
    expect(meshNodes(scene)).toHaveLength(102);
    expect(new Set(meshNodes(scene).map((node) => node.mesh)).size).toBe(2);
    expect(new Set(meshNodes(scene).map((node) => node.material)).size).toBe(2);
  });

  test("a material or a change applies to one use of a model, and not to the node's children", async () => {
    const scene = await load({
      nodes: [
        { mesh: 'quad.obj', material: 'gold', children: [{ mesh: { shape: 'box' } }] },
        { mesh: 'quad.obj', changes: { materials: { paint: { name: 'repainted' } } } },
        { mesh: 'quad.obj' },
      ],
    });
    const names = meshNodes(scene).map((node) => node.material?.name);
    expect(names).toEqual(['gold', 'gold', undefined, 'repainted', 'paper', 'paint', 'paper']);
  });

  test('a model keeps its own axes unless the node gives up', async () => {
    const stl =
      'solid\nfacet normal 0 0 0\nouter loop\nvertex 0 0 0\nvertex 1 0 0\nvertex 0 0 3\nendloop\nendfacet\nendsolid\n';
    const maxOf = async (node) => measure(await load({ files: { 'a.stl': btoa(stl) }, nodes: [node] })).bounds.max;
    expect(await maxOf({ mesh: 'a.stl' })).toEqual([1, 0, 3]);
    expect(await maxOf({ mesh: 'a.stl', up: 'z', scale: [1, 2, 1] })).toEqual(near([1, 6, 0]));
  });

  test('each use of a model plays its own choice of animation', async () => {
    const choices = [{}, { animation: 'grow' }, { animation: 1 }, { animation: false }];
    const scene = await load({ time: 1, nodes: choices.map((choice) => ({ mesh: 'kite.gltf', ...choice })) });
    expect(meshNodes(scene).map(({ position, scale }) => [position[1], scale[1]])).toEqual([
      [2, 1],
      [0, 2],
      [0, 2],
      [0, 1],
    ]);
    expect(new Set(meshNodes(scene).map((node) => node.mesh)).size).toBe(1);

    const morphs = await load({ time: 1, nodes: [{ mesh: 'morph.gltf' }, { mesh: 'morph.gltf', animation: false }] });
    expect(morphs.children.map((node) => measure(node).bounds.max[2])).toEqual([1, 0]);
  });

  test("a model's camera can be chosen by name", async () => {
    const scene = await load({ camera: 'lens', nodes: [{ mesh: 'kite.gltf', position: [1, 0, 0] }] });
    expect(scene.camera.pose.eye).toEqual([1, 0, 5]);
  });

  test('copies step, and scatter within their bounds, the same every time', async () => {
    const repeat = { count: 200, step: { position: [1, 0, 0] }, scatter: { position: [0, 0, 3] } };
    const json = {
      lights: [
        { type: 'point', name: 'a', repeat },
        { type: 'point', repeat },
      ],
    };
    const positions = (await load(json)).lights.map((light) => light.position);
    expect(positions.slice(0, 200).map(([x]) => x)).toEqual([...Array(200).keys()]);
    const depths = positions.map(([, , z]) => z);
    expect(new Set(depths).size).toBe(400);
    expect([Math.min(...depths), Math.max(...depths)]).toEqual([expect.closeTo(-2.95, 1), expect.closeTo(2.95, 1)]);
    expect((await load(json)).find('a 200').position).toEqual(positions[199]);
  });

  test('a spin carries the children round', async () => {
    const scene = await load({ time: 2, nodes: [{ spin: 45, children: [{ name: 'moon', position: [0, 0, 3] }] }] });
    expect(transformPoint(scene.find('moon').worldMatrix, [0, 0, 0])).toEqual(near([3, 0, 0]));
  });
});

test('a missing texture is one warning, and the scene still opens', async () => {
  const warnings = [];
  const json = {
    textures: { lost: 'lost.png' },
    materials: { m: { map: 'lost' } },
    nodes: [{ mesh: 'quad.obj', material: 'm' }],
  };
  const scene = await load(json, { strict: false, onWarning: (message) => warnings.push(message) });
  expect(warnings).toEqual([expect.stringMatching(/textures\.lost: .*lost\.png/)]);
  expect(scene.find('left').material.map).toBeUndefined();
  await expect(load(json)).rejects.toThrow('lost.png');
});

test("paths are relative to the file, and stay within the file's folder", async () => {
  expect(measure(await loadScene(`${FIXTURES}version-1.json`)).triangles).toBeGreaterThan(0);
  const outside = load({ nodes: [{ mesh: '../../../examples/teapot.obj' }] });
  await expect(outside).rejects.toMatchObject({
    code: 'forbidden-path',
    message: expect.stringContaining('nodes[0].mesh'),
  });
});
