import { describe, expect, test } from 'vitest';
import {
  applyLook,
  box,
  Camera,
  creaseEdges,
  createRenderer,
  cylinder,
  downsample,
  Light,
  Material,
  Mesh,
  measure,
  Node,
  plane,
  Scene,
  Sky,
  shotsOf,
  sphere,
} from '../../src/node/index.ts';

const sceneOf = (options = {}) => new Scene({ children: [new Node({ mesh: box(), ...options })] });
const closeTo = (values) => values.map((value) => expect.closeTo(value, 6));

describe('surfaces', () => {
  async function middleOf(look, options) {
    const scene = sceneOf(options);
    applyLook(scene, look);
    const renderer = await createRenderer({ backend: 'cpu', threads: 1 });
    const { data } = await renderer.render(scene, { size: [9, 9] });
    renderer.dispose();
    return [...data.subarray(data.length / 2 - 2, data.length / 2 + 1)];
  }

  test('a change to a model without a material keeps its colour', async () => {
    expect(await middleOf({ opacity: 1 })).toEqual(await middleOf({}));
  });

  test.each(['chrome', 'silver', 'gold', 'copper'])('%s is not dark without a sky', async (material) => {
    expect(Math.max(...(await middleOf({ material }, { mesh: sphere() })))).toBeGreaterThan(120);
  });

  test.each(['ggx', 'lambert', 'unlit'])('a highlight that is asked of a %s material shows', async (model) => {
    const under = (specular) => middleOf({ specular, shininess: 1 }, { material: new Material({ model }) });
    expect((await under('#ff0000'))[0]).toBeGreaterThan((await under('#000000'))[0]);
  });
});

describe('downsample', () => {
  const block = (...pixels) => ({ width: 2, height: 2, data: Uint8Array.from(pixels.flat()) });
  const [white, black, clear] = [
    [255, 255, 255, 255],
    [0, 0, 0, 255],
    [0, 0, 0, 0],
  ];

  test('half white is half the light, which sRGB writes as 188', () => {
    expect([...downsample(block(white, black, black, white), 2).data]).toEqual([188, 188, 188, 255]);
    expect([...downsample(block(white, black, black, black), 2, 'none').data]).toEqual([64, 64, 64, 255]);
  });

  test('clear pixels lend no colour', () => {
    expect([...downsample(block([200, 100, 50, 255], clear, clear, clear), 2).data]).toEqual([200, 100, 50, 64]);
  });

  test('a plain colour stays as it is', () => {
    for (let level = 0; level < 256; level++) {
      const pixel = [level, level, level, 255 - (level >> 1)];
      expect([...downsample(block(pixel, pixel, pixel, pixel), 2).data]).toEqual(pixel);
    }
  });
});

describe('creaseEdges', () => {
  test.each([
    ['a box', box(), 30, 12],
    ['a box, at an angle of 0', box(), 0, 18],
    ['a box, above its right angles', box(), 91, 0],
    ['a cylinder, whose seam is no edge', cylinder({ segments: 24 }), 30, 48],
    ['a square of 3 by 3 cells', plane({ segments: 3 }), 30, 12],
  ])('of %s', (_, mesh, angle, count) => {
    expect(creaseEdges(mesh, angle).primitiveCount).toBe(count);
  });

  test('faces that are wound against each other make no crease', () => {
    const mesh = new Mesh({ positions: [0, 0, 0, 1, 0, 0, 1, 1, 0, 0, 1, 0], indices: [0, 1, 2, 0, 3, 2] });
    expect(creaseEdges(mesh).primitiveCount).toBe(4);
  });

  test('edges follow a mesh that changes', () => {
    const scene = sceneOf();
    applyLook(scene, { edges: true });
    const [{ mesh, children }] = scene.children;
    mesh.update({ positions: mesh.positions.map((x) => x * 4) });
    expect(measure(children[0]).bounds).toEqual(mesh.bounds);
  });
});

describe('shots', () => {
  test('frames span one loop, and one camera sees all that moves', () => {
    const scene = sceneOf();
    const apply = (seconds) => scene.children[0].setPosition(10 * seconds, 0, 0);
    scene.animations.push({ name: 'slide', duration: 2, enabled: true, apply });
    const shots = shotsOf(scene, { frames: 4, view: 'front', projection: 'orthographic' });
    expect(shots.map(({ time }) => time)).toEqual([0, 0.5, 1, 1.5]);
    expect(new Set(shots.map(({ camera }) => camera)).size).toBe(1);
    const width = 15 + 2 * box().bounds.max[0];
    expect([shots[0].camera.target[0], shots[0].camera.height]).toEqual(closeTo([7.5, (width / 0.9) * 0.75]));
  });

  test('frames of a still scene are refused', () => {
    expect(() => shotsOf(sceneOf(), { frames: 4 })).toThrow(/no animation/);
  });

  test("a turntable carries the scene's camera around its target", () => {
    const scene = sceneOf();
    scene.camera = new Camera({ position: [1, 2, 5], target: [1, 0, 0], fov: 50 });
    const { camera } = shotsOf(scene, { turntable: 4 })[1];
    expect([...camera.position, camera.fov]).toEqual(closeTo([6, 2, 0, 50]));
  });
});

describe('applyLook', () => {
  test.each([1e-6, 1, 1e5])('a point light brings 1 lux to a model of size %d', (scale) => {
    const scene = sceneOf({ scale });
    applyLook(scene, { lights: [{ type: 'point', azimuth: 90, elevation: 0 }] });
    const [{ position, intensity }] = scene.lights;
    expect(intensity / position[0] ** 2).toBeCloseTo(1);
  });

  test("a preset takes the place of the scene's lights", () => {
    const scene = sceneOf({ children: [new Light()] });
    applyLook(scene, { lighting: 'soft' });
    expect([scene.rig, scene.lights]).toEqual(['soft', []]);
  });

  test("the sky's options change the scene's own sky, or else bring one", () => {
    const look = { skyIntensity: 2, skyRotation: -30, skyLightsClassic: true };
    const [own, bare, refusing] = [sceneOf({}), sceneOf({}), sceneOf({})];
    own.sky = new Sky({ clouds: 0.9 });
    applyLook(own, look);
    applyLook(bare, { skyIntensity: 0 });
    applyLook(refusing, { ...look, sky: false });
    expect(own.sky).toMatchObject({ clouds: 0.9, intensity: 2, rotation: -30, lightsClassic: true });
    expect([bare.sky?.intensity, refusing.sky]).toEqual([0, undefined]);
  });

  test('an override keeps the rest of a material, and leaves the original alone', () => {
    const material = new Material({ diffuse: '#123456', shininess: 7 });
    const scene = sceneOf({ material });
    applyLook(scene, { shininess: 99 });
    expect(scene.children[0].material).toMatchObject({ diffuse: '#123456', shininess: 99 });
    expect(material.shininess).toBe(7);
  });
});
