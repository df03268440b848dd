import { describe, expect, test } from 'vitest';
import { type Camera, loadScene, saveScene } from '../../src/node/index.ts';
import { workshop } from '../support/command.ts';
import { drawn, GltfFile, rounded } from './build.ts';

const LOOKING_DOWN = [-Math.SQRT1_2, 0, 0, Math.SQRT1_2];

describe('cameras', () => {
  const file = new GltfFile();
  file.node({ mesh: file.mesh() });
  const wide = file.add('cameras', { name: 'wide', type: 'perspective', perspective: { yfov: Math.PI / 2, znear: 1 } });
  const orthographic = { xmag: 5, ymag: 3, znear: 0, zfar: 50 };
  file.node({ camera: wide, translation: [0, 200, 0], rotation: LOOKING_DOWN });
  file.node({ name: 'plan', camera: file.add('cameras', { name: 'lens', type: 'orthographic', orthographic }) });

  test('a perspective camera rides on its node, and has no far plane unless it is given one', async () => {
    const { fov, near, far, pose } = (await file.scene({ camera: 'wide' })).camera as Camera;
    expect([fov, near, far]).toEqual([90, 1, undefined]);
    expect([pose.eye, rounded(pose.back), rounded(pose.up)].flat()).toEqual([0, 200, 0, 0, 1, 0, 0, 0, -1]);
  });

  test.each([1, 'lens', 'plan'])('an orthographic camera is chosen as %s', async (camera) => {
    const { projection, height, far } = (await file.scene({ camera })).camera as Camera;
    expect([projection, height, far]).toEqual(['orthographic', 6, 50]);
  });

  test('a camera that cannot be used is a warning', async () => {
    const odd = new GltfFile();
    odd.node({ mesh: odd.mesh(), camera: odd.add('cameras', { type: 'perspective', perspective: { yfov: 0 } }) });
    const warnings: string[] = [];
    const scene = await odd.scene({ strict: false, onWarning: (message: string) => warnings.push(message) });
    expect(drawn(scene)).toHaveLength(1);
    expect(warnings).toEqual([expect.stringContaining('test.glb: nodes[0].camera: fov must be')]);
  });

  test.each([
    [{ type: 1, perspective: { yfov: 1 } }, 'cameras[0].type must be one of perspective, orthographic, not 1'],
    [{ type: 'orthographic', perspective: { yfov: 1 } }, 'cameras[0].orthographic is missing'],
    [
      { type: 'perspective', perspective: { yfov: 1, zfar: null } },
      'cameras[0].perspective.zfar must be a number, not null',
    ],
  ])('a camera without its lens is a warning that names the fault', async (camera, message) => {
    const odd = new GltfFile();
    odd.node({ mesh: odd.mesh(), camera: odd.add('cameras', camera) });
    expect(await odd.warnings()).toEqual([`nodes[0].camera: ${message}`]);
  });
});

describe('lights', () => {
  /** A floor, `size` across, under lights that point down from `height`. */
  function lit(lights: object[], height: number, size = 0.01, options = {}) {
    const file = new GltfFile().uses('KHR_lights_punctual');
    file.json.extensions = { KHR_lights_punctual: { lights } };
    const corners = [-1, 0, -1, -1, 0, 1, 1, 0, -1, 1, 0, 1].map((value) => (value * size) / 2);
    file.node({ mesh: file.mesh({ mode: 5 }, corners) });
    for (const light of lights.keys()) {
      file.node({
        translation: [0, height, 0],
        rotation: LOOKING_DOWN,
        extensions: { KHR_lights_punctual: { light } },
      });
    }
    return file.scene(options);
  }

  test('physicalLights keeps candela and lux', async () => {
    const given = [
      { type: 'directional', intensity: 100_000 },
      { type: 'point', intensity: 60 },
    ];
    const { lights } = await lit(given, 2, 1, { physicalLights: true });
    expect(lights.map(({ intensity }) => intensity)).toEqual([100_000, 60]);
  });

  test('a spot light keeps its colour, range and cone', async () => {
    const spot = { innerConeAngle: Math.PI / 18, outerConeAngle: Math.PI / 6 };
    const [light] = (await lit([{ type: 'spot', color: [1, 0.5, 0], range: 9, spot }], 2)).lights;
    expect([light.type, light.color, light.range]).toEqual(['spot', [1, 0.5, 0], 9]);
    expect(rounded([light.innerAngle as number, light.angle, ...light.direction])).toEqual([10, 30, 0, 0, -1]);
  });

  test.each([
    ['the sun', { type: 'directional', intensity: 100_000 }, 1],
    ['a candle 2 m away', { type: 'point', intensity: 1 }, 4],
  ])('%s is scaled to an illuminance of 1 on the model', async (_, light, intensity) => {
    const scene = await lit([light], 2);
    expect(scene.lights[0].intensity).toBeCloseTo(intensity, 3);
    expect(scene.settings.exposure).toBe(1);
  });

  test('a scene file asks for physical lights node by node, and is saved so', async () => {
    const file = new GltfFile();
    file.json.extensions = { KHR_lights_punctual: { lights: [{ type: 'directional', intensity: 500 }] } };
    file.node({ mesh: file.mesh(), extensions: { KHR_lights_punctual: { light: 0 } } });
    const nodes = [{ mesh: 'sun.glb', physicalLights: true }, { mesh: 'sun.glb' }];
    const { path } = workshop({ 'sun.glb': file.glb(), 'scene.json': JSON.stringify({ nodes }) });
    const scene = await loadScene(path('scene.json'));
    expect(rounded(scene.lights.map(({ intensity }) => intensity))).toEqual([500, 1]);
    expect(JSON.parse(await saveScene(scene, { folder: path('.') })).nodes).toEqual(nodes);
  });

  test('a bulb around a light casts no shadow, and the meter reads the other lights', async () => {
    const file = new GltfFile();
    const lights = [
      { type: 'point', intensity: 5000 },
      { type: 'directional', intensity: 200 },
    ];
    file.json.extensions = { KHR_lights_punctual: { lights } };
    const mesh = file.mesh({}, [-1, -1, -1, 1, 1, -1, 0, 0, 1]);
    file.node({ name: 'floor', mesh: file.mesh({}, [-9, -1, -9, 0, -1, 9, 9, -1, -9]) });
    file.node({ name: 'room', mesh, scale: [6, 0.5, 6] });
    file.node({ name: 'bulb', mesh, scale: [0.1, 0.1, 0.1] });
    file.node({ name: 'pebble', mesh, scale: [0.1, 0.1, 0.1], translation: [1, 0, 0] });
    for (const light of [0, 1]) file.node({ rotation: LOOKING_DOWN, extensions: { KHR_lights_punctual: { light } } });
    const scene = await file.scene();
    expect(drawn(scene).flatMap(({ name, castShadow }) => (castShadow === false ? [name] : []))).toEqual(['bulb']);
    expect(rounded(scene.lights.map(({ intensity }) => intensity))).toEqual([25, 1]);
  });

  test('lights keep their balance', async () => {
    const { lights } = await lit(
      [300, 100].map((intensity) => ({ type: 'directional', intensity })),
      2,
    );
    expect(rounded(lights.map(({ intensity }) => intensity))).toEqual([0.75, 0.25]);
  });

  test('a pool of light on a wide floor is metered, though no vertex is in it', async () => {
    const { lights } = await lit([{ type: 'spot', intensity: 400, spot: { outerConeAngle: 0.5 } }], 2, 10);
    expect(lights[0].intensity).toBeCloseTo(4, 0);
  });
});
