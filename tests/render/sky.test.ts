import { expect, it } from 'vitest';
import { Sky } from '../../src/node/index.ts';
import { backendsAgree, cpu, drawsAsRayCast, onEachBackend } from './support/backends.ts';
import { expectNear, expectPicture, expectSameBytes, paint, pixelAt } from './support/pictures.ts';
import { rayCaster } from './support/ray-caster.ts';
import { ball, HEAD_ON, shown, square, stage, sun } from './support/scenes.ts';
import { encode, grey, mul, turn, unit } from './support/vectors.ts';

/** Every direction has its own colour. */
const compass = (direction) => unit(direction).map((part) => 0.5 + 0.4 * part);
const stored = (direction) => mul(compass(direction).map(encode), 255);

const SIDE = 48;
const across = (i) => (((i % SIDE) + 0.5) / SIDE) * 2 - 1;

function panorama(color, Type) {
  const direction = (x, y) => turn(turn([0, 0, -1], 0, 90 - ((y + 0.5) * 180) / 64), 1, 180 - ((x + 0.5) * 360) / 128);
  return paint(128, 64, (x, y) => color(direction(x, y)), Type);
}

/** From the table of cube map faces in the OpenGL specification. */
const CUBE = [
  (s, t) => [1, -t, -s],
  (s, t) => [-1, -t, s],
  (s, t) => [s, 1, t],
  (s, t) => [s, -1, -t],
  (s, t) => [s, -t, 1],
  (s, t) => [-s, -t, -1],
];

/** A paper cross, folded around someone who faces its middle. Keys are a column and a row. */
const FOLDED = {
  '1,1': (s, t) => [s, -t, -1],
  '0,1': (s, t) => [-1, -t, -s],
  '2,1': (s, t) => [1, -t, s],
  '3,1': (s, t) => [-s, -t, 1],
  '1,0': (s, t) => [s, 1, -t],
  '1,2': (s, t) => [s, -1, t],
  '1,3': (s, t) => [s, t, 1],
};

const cross = (columns, rows) =>
  paint(columns * SIDE, rows * SIDE, (x, y) => {
    const face = FOLDED[`${Math.floor(x / SIDE)},${Math.floor(y / SIDE)}`];
    return face ? stored(face(across(x), across(y))) : [255, 0, 255];
  });

const LAYOUTS = {
  'a panorama': { picture: panorama(stored) },
  'a panorama brighter than white': { picture: panorama((at) => mul(compass(at), 50), Float32Array), intensity: 0.02 },
  'six faces': { faces: CUBE.map((face) => paint(SIDE, SIDE, (x, y) => stored(face(across(x), across(y))))) },
  'a wide cross': { picture: cross(4, 3) },
  'a tall cross': { picture: cross(3, 4) },
};

const under = (sky, children = [], camera = {}) =>
  stage(children, { sky: new Sky(sky), camera, ambient: grey(0), settings: { colorSpace: 'srgb' } });

const MIRROR = { diffuse: grey(0), specular: [1, 0.8, 0.6], shininess: 5000, reflectivity: 0.9 };

drawsAsRayCast(
  'a turned sky and its reflection',
  () => under({ ...LAYOUTS['a panorama'], rotation: 70 }, [shown(ball(1.2), MIRROR)]),
  { sky: (direction) => compass(turn(direction, 1, -70)), tolerance: 3 },
);

drawsAsRayCast(
  'a sky that is only mirrored',
  () => under({ ...LAYOUTS['six faces'], visible: false }, [shown(ball(1.2), { ...MIRROR, opacity: 0.8 }), sun()]),
  { sky: compass, tolerance: 3 },
);

const balls = () => [
  shown(ball(), { model: 'ggx', metallic: 1, roughness: 0.4 }, { position: [-0.9, 0, 0] }),
  shown(ball(), { ...MIRROR, shininess: 30 }, { position: [0.9, 0, 0] }),
];
backendsAgree('the procedural sky', () => under({}, balls(), { position: [0, -0.8, 4] }));
backendsAgree('blurred reflections', () => under(LAYOUTS['a wide cross'], balls()));

onEachBackend(({ render }) => {
  it.each(Object.keys(LAYOUTS))('shows %s the right way round in every direction', async (layout) => {
    for (const target of [
      [1, 1, 1],
      [-1, -1, -1],
      [1, -0.2, -1],
      [-1, 0.3, 1],
    ]) {
      const scene = under(LAYOUTS[layout], [], { position: [0, 0, 0], target, fov: 100 });
      await expectPicture(await render(scene), rayCaster(scene, { sky: compass }).picture(), {
        tolerance: 3,
        share: 0,
      });
    }
  });

  it('does not shift as the camera moves', async () => {
    const from = (z) => render(under({}, [], { position: [0, 0, z], target: [0, 0.25, z - 1] }));
    await expectSameBytes(await from(4096), await from(0));
  });

  it('takes its colours and its sun from its properties', async () => {
    const colors = { zenith: [0, 0, 0.5], horizon: [0, 0.5, 0], ground: [0.5, 0, 0], clouds: 0, sun: [1, 0.4, 0] };
    const towards = async (target) =>
      pixelAt(await render(under(colors, [], { position: [0, 0, 0], target, fov: 2 }), { colorSpace: 'none' }), 32, 24);
    expectNear(await towards([0, 1, 0.01]), [0, 0, 128], 12);
    expectNear(await towards([-1, 0.01, 0]), [0, 128, 0], 12);
    expectNear(await towards([0, -1, 0.01]), [128, 0, 0], 12);
    expect(Math.min(...(await towards(colors.sun)))).toBe(255);
  });

  it('gives a matt surface the light that the sky sends to it', async () => {
    // Over a hemisphere, the cosine-weighted mean of a direction is two thirds of the normal.
    const scene = under(
      LAYOUTS['a panorama'],
      [shown(square(), { model: 'ggx', diffuse: grey(1), roughness: 1 })],
      HEAD_ON,
    );
    const gathered = await render(scene, { colorSpace: 'srgb', terms: ['ambient'] });
    expectNear(pixelAt(gathered, 32, 24), mul([0.5, 0.5, 0.5 + (0.4 * 2) / 3].map(encode), 255), 4);
  });

  it('is left out of a transparent picture', async () => {
    expectNear(pixelAt(await render(under({}), { background: 'transparent' }), 5, 5), [0, 0, 0, 0], 0);
  });
});

it('refuses a picture that has no layout', async () => {
  const scene = under({ picture: paint(8, 8, () => grey(0)) });
  await expect(cpu.render(scene)).rejects.toMatchObject({
    code: 'invalid-argument',
    message: expect.stringMatching(/8x8.*cross.*panorama/),
  });
});
