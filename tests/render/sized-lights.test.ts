import { describe, expect, it } from 'vitest';
import { box, Light, plane, probe, shader } from '../../src/node/index.ts';
import { schlick, specularBrdf } from '../shading/specification.ts';
import { backendsAgree, cpu, onEachBackend } from './support/backends.ts';
import { expectNear, expectPicture, pixelAt, pixelsOf } from './support/pictures.ts';
import { ball, GLOSSY, lamp, shown, stage, stillLife, sun } from './support/scenes.ts';
import { add, clamp, cross, dot, grey, length, mirror, mul, radians, sub, unit } from './support/vectors.ts';

const { PI, sqrt, acos, sin, cos, tan, max, abs } = Math;
const UP = [0, 1, 0];
const MATT = { model: 'lambert', diffuse: grey(1) };
const DARK = { background: grey(0), ambient: grey(0) };

/** Looks down from under the casters at the floor from -2 to 2, whose `pixels` each way are returned with their places. */
function floorSeenFromAbove(children, { pixels = 16, material = MATT, shadows = false } = {}) {
  const camera = {
    projection: 'orthographic',
    height: 4,
    position: [0, 0.2, 0],
    target: [0, 0, 0],
    up: [0, 0, -1],
    near: 0.01,
  };
  const settings = { size: [pixels, pixels], shadows };
  const placeOf = (x, y) => [((x + 0.5) / pixels) * 4 - 2, 0, ((y + 0.5) / pixels) * 4 - 2];
  return { scene: stage([shown(plane({ size: 6 }), material), ...children], { camera, settings, ...DARK }), placeOf };
}

/** The directions in which a point sees a light's elements, each with the illuminance that it brings head on. */
function elementsOf(light, point, count = 1500) {
  const spread = Array.from({ length: count }, (_, i) => [(i + 0.5) / count, (i * 0.618034) % 1]);
  if (light.type === 'rectangle') {
    const ahead = unit(light.direction);
    const across = unit(cross(UP, ahead));
    return spread.map(([u, v]) => {
      const place = add(mul(across, (u - 0.5) * light.width), mul(cross(ahead, across), (v - 0.5) * light.height));
      const offset = sub(add(light.position, place), point);
      return [unit(offset), (light.intensity * max(-dot(unit(offset), ahead), 0)) / dot(offset, offset) / count];
    });
  }
  const offset = light.type === 'directional' ? unit(mul(light.direction, -1)) : sub(light.position, point);
  const sine = light.type === 'directional' ? sin(radians(light.angularRadius)) : light.radius / length(offset);
  const [axis, depth] = [unit(offset), 1 - sqrt(1 - sine ** 2)];
  const across = unit(cross(axis, [1, 0.1, 0.2]));
  return spread.map(([u, v]) => {
    const sideways = add(mul(across, cos(2 * PI * v)), mul(cross(axis, across), sin(2 * PI * v)));
    const direction = add(mul(axis, 1 - u * depth), mul(sideways, sqrt(1 - (1 - u * depth) ** 2)));
    return [direction, (light.intensity * 2 * depth) / sine ** 2 / dot(offset, offset) / count];
  });
}

const integral = (light, point, response) =>
  elementsOf(light, point).reduce((sum, [direction, illuminance]) => sum + response(direction) * illuminance, 0);

const panel = (options) => new Light({ type: 'rectangle', width: 1.6, height: 0.8, intensity: 2, ...options });

onEachBackend(({ render, renderHdr }) => {
  it.each([
    ['a rectangle overhead', () => panel({ position: [0.3, 0.7, 0], direction: [0.3, -1, 0.4] }), 0.005],
    [
      'a rectangle that sinks into the floor',
      () => panel({ position: [0, 0.1, -2.2], direction: [0.2, -0.2, 1] }),
      0.005,
    ],
    ['a bulb on the horizon', () => lamp({ position: [0, 0.1, -3], radius: 0.5 }), 0.04],
    ['a setting sun', () => sun({ direction: [1, 0, 0], angularRadius: 25 }), 0.005],
  ])('gives a matt floor the integral over %s', async (_, make, share) => {
    const light = make();
    const { scene, placeOf } = floorSeenFromAbove([light], { pixels: 8 });
    const picture = await renderHdr(scene);
    for (const at of pixelsOf(picture)) {
      const expected = integral(light, placeOf(...at), (toLight) => max(toLight[1], 0));
      expectNear(pixelAt(picture, ...at), [expected], expected * share + 0.001);
    }
  });

  it.each([
    [
      'a rectangle',
      () => panel({ position: [0.2, 2, 0], direction: [0, -1, 1e-6] }),
      PI * (2 / 1.28),
      (x, z) => max(abs(x - 0.2) - 0.8, abs(z) - 0.4),
    ],
    ['a bulb', () => lamp({ position: [0, 2, 0], radius: 1 }), 4, (x, z) => Math.hypot(x, z) - 1],
  ])('shows %s in a mirror, with its outline and its radiance', async (_, make, radiance, outside) => {
    const material = { model: 'ggx', diffuse: grey(1), metallic: 1, roughness: 0 };
    const draw = (lights) => renderHdr(floorSeenFromAbove(lights, { pixels: 32, material }).scene);
    const [picture, unlit] = [await draw([make()]), await draw([make().set({ intensity: 0 })])];
    const { placeOf } = floorSeenFromAbove([], { pixels: 32 });
    for (const at of pixelsOf(picture)) {
      const [x, , z] = placeOf(...at);
      if (abs(outside(x, z)) < 0.06) continue;
      const own = pixelAt(picture, ...at)[0] - pixelAt(unlit, ...at)[0];
      expectNear([own], [outside(x, z) < 0 ? radiance : 0], radiance * 0.03);
    }
  });

  it('draws a tiny light as one without a size, whatever the model', async () => {
    const wrapped = ({ cosLight, cosBetween }) => ({
      diffuse: shader.add(cosLight, 1),
      specular: shader.abs(cosBetween),
    });
    const models = [
      { model: 'phong' },
      { model: wrapped },
      { model: 'ggx', roughness: 0.4, clearcoat: 1, clearcoatRoughness: 0.3 },
    ];
    const draw = (light) =>
      render(
        stage([
          ...models.map((own, i) => shown(ball(), { ...GLOSSY, ...own }, { position: [i * 1.6 - 1.6, 0, 0] })),
          light,
        ]),
      );
    const far = { position: [-30, 60, 90], direction: [1, -2, -3], intensity: 6000 };
    const expected = await draw(lamp(far));
    await expectPicture(await draw(lamp({ ...far, radius: 0.001 })), expected, { share: 0 });
    await expectPicture(await draw(panel({ ...far, width: 0.01, height: 0.01 })), expected, { share: 0 });
  });
});

describe('a highlight', () => {
  const toEye = unit([0, 1, 0.7]);
  /** With the normal along +Z, as the specification has it. */
  const local = ([x, y, z]) => [x, -z, y];
  const halfway = (toLight) => unit(add(toLight, toEye));
  const ggx = (roughness) => [
    { model: 'ggx', diffuse: grey(0), roughness },
    (l) => PI * specularBrdf(local(toEye), local(l), roughness ** 2) * schlick(0.04, dot(l, halfway(l))) * l[1],
  ];
  const classic = { diffuse: grey(0), specular: grey(1), shininess: 40 };
  const MODELS = {
    'smooth ggx': ggx(0.25),
    'rough ggx': ggx(0.6),
    "Blinn's": [classic, (l) => halfway(l)[1] ** 40],
    "Phong's": [{ ...classic, model: 'phong' }, (l) => max(dot(mirror(l, UP), toEye), 0) ** 40],
  };
  const LIGHTS = {
    rectangle: () => panel({ position: [0, 2, -1.4], direction: [0.2, -1, 0.4] }),
    bulb: () => lamp({ position: [0, 2, -1.4], radius: 0.6 }),
  };

  for (const [name, [material, response]] of Object.entries(MODELS)) {
    it.each(Object.keys(LIGHTS))(`${name} has the energy and the shape of its integral over a %s`, async (type) => {
      const light = LIGHTS[type]();
      const camera = { projection: 'orthographic', height: 4, position: mul(toEye, 9), target: [0, 0, 0] };
      const draw = (own) =>
        cpu.renderHdr(
          stage([shown(plane({ size: 9 }), material), own], { camera, settings: { size: [12, 12] }, ...DARK }),
        );
      const [picture, unlit] = [await draw(light), await draw(LIGHTS[type]().set({ intensity: 0 }))];
      const pairs = pixelsOf(picture).map(([x, y]) => {
        const place = [(x - 5.5) / 3, 0, (y - 5.5) / 3 / toEye[1]];
        const expected = integral(light, place, (toLight) => (toLight[1] > 0 ? response(toLight) : 0));
        return [pixelAt(picture, x, y)[0] - pixelAt(unlit, x, y)[0], expected];
      });
      const total = (part) => pairs.reduce((sum, pair) => sum + part(...pair), 0);
      const energy = total((_, expected) => expected);
      expect(abs(total((drawn) => drawn) / energy - 1)).toBeLessThan(0.06);
      expect(total((drawn, expected) => abs(drawn - expected)) / energy).toBeLessThan(
        material.model === 'ggx' ? 0.15 : 0.2,
      );
    });
  }
});

describe('a soft shadow', () => {
  /** The share of a disc that shows past a straight edge, which is `offset` radii from its middle. */
  const pastEdge = (offset) => 1 - (acos(clamp(offset, -1, 1)) - offset * sqrt(max(1 - offset ** 2, 0))) / PI;
  /** It covers all of the floor where x is below 0. */
  const roof = (height, material = MATT) => shown(plane({ size: 8 }), material, { position: [-4, height, 0] });
  const overhead = (angularRadius) => sun({ direction: [0, -1, 0], angularRadius, intensity: 1 });
  const CASES = [
    ['a small sun', () => overhead(3), 3, 3 * tan(radians(3))],
    ['a wide sun, close behind the edge', () => overhead(20), 0.8, 0.8 * tan(radians(20))],
    ['a wide sun, far behind it', () => overhead(20), 3, 3 * tan(radians(20))],
    ['a bulb', () => lamp({ position: [0, 9, 0], radius: 1 }), 3, 3 / 6],
  ];

  onEachBackend(({ renderHdr }) => {
    const sharesOf = async (children) => {
      const { scene, placeOf } = floorSeenFromAbove(children, { pixels: 64, shadows: true });
      const [shadowed, open] = [await renderHdr(scene), await renderHdr(scene, { shadows: false })];
      return Array.from({ length: 64 }, (_, x) => ({
        x: placeOf(x, 32)[0],
        shares: pixelAt(shadowed, x, 32).map((part, i) => part / pixelAt(open, x, 32)[i]),
      }));
    };

    it.each(CASES)('has the penumbra of %s', async (_, make, height, radius) => {
      const row = await sharesOf([roof(height), make()]);
      for (const { x, shares } of row) expectNear(shares, [pastEdge(x / radius)], 0.09);
      for (let i = 1; i < row.length; i++) expect(row[i].shares[0]).toBeGreaterThan(row[i - 1].shares[0] - 0.002);
    });

    it('is as dark as a pane is opaque, and has the colour of glass', async () => {
      const under = async (material) => (await sharesOf([roof(1, material), overhead(10)]))[8].shares;
      expectNear(await under({ ...MATT, opacity: 2 / 3 }), grey(1 / 3), 0.02);
      expectNear(
        await under({ model: 'ggx', transmission: 1, roughness: 0, diffuse: [1, 0.5, 0] }),
        [0.96, 0.48, 0],
        0.06,
      );
    });

    it.each([1, 8, 25])('leaves no acne on a tilted slab under a sun of %i degrees', async (angularRadius) => {
      const slab = shown(box({ size: [9, 0.2, 9] }), MATT, { rotation: [20, 0, 12] });
      const scene = stage([slab, sun({ angularRadius })], {
        camera: { position: [0, 4, 3] },
        settings: { shadows: true },
      });
      await expectPicture(await renderHdr(scene), await renderHdr(scene, { shadows: false }), {
        tolerance: 0.01,
        share: 0,
      });
    });
  });

  const lit = () =>
    stage(
      [
        ...stillLife(),
        sun({ angularRadius: 12, intensity: 0.4 }),
        panel({ position: [-1, 3, 2], direction: [1, -3, -2], intensity: 6 }),
      ],
      {
        settings: { shadows: true },
      },
    );
  backendsAgree('a still life under a wide sun and a rectangle', lit, { tolerance: 4 });

  it('is explained by the probe', async () => {
    const { scene } = floorSeenFromAbove([roof(2), overhead(15)], { pixels: 32, shadows: true });
    const { color, lights } = await probe(scene, 17, 16);
    expectNear([lights[0].shadow], [pastEdge(0.1875 / (2 * tan(radians(15))))], 0.07);
    expectNear(pixelAt(await cpu.renderHdr(scene), 17, 16), color, 0.002);
  });
});
