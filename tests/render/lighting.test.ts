import { expect, it } from 'vitest';
import { blinnPhong, box, Camera, Light, Node, plane, Sky, shader, Texture } from '../../src/node/index.ts';
import { specularAlbedo } from '../shading/specification.ts';
import { backendsAgree, cpu, drawsAsRayCast, onEachBackend } from './support/backends.ts';
import { expectNear, expectPicture, paint, pixelAt, pixelsOf } from './support/pictures.ts';
import { MODELS, rayCaster } from './support/ray-caster.ts';
import { ball, GLOSSY, HEAD_ON, lamp, shown, square, stage, stillLife, sun, unlit } from './support/scenes.ts';
import { add, clamp, dot, grey, mix, mul, radians, seeded, unit } from './support/vectors.ts';

drawsAsRayCast('every kind of light at once', () =>
  stage([
    ...stillLife(),
    sun({ intensity: 0.3, specular: [0, 1, 0], ambient: [0.1, 0, 0] }),
    lamp({ attenuation: [1, 0.5, 0.3], intensity: 1.5, color: [1, 0.8, 0.5] }),
    lamp({ position: [1, 0.9, 1], range: 2, intensity: 0.6, ambient: [0, 0, 0.3] }),
    lamp({ type: 'spot', position: [0, 3, 1], direction: [0, -3, -0.5], angle: 30, exponent: 6, range: 9 }),
  ]),
);

drawsAsRayCast('lights and a camera that ride on nodes', () => {
  const camera = new Camera({ position: [0, 0, 4], rotation: [0, 0, 10] });
  const crane = new Node({ rotation: [-25, 20, 0], position: [0, 0.2, 0], children: [camera] });
  const riders = [lamp({ type: 'spot', position: [0, 1.5, 0], angle: 35 }), sun({ direction: [0, 0, -1] })];
  const arm = new Node({ rotation: [20, 40, 10], scale: 2, children: [new Node({ children: riders })] });
  return stage([...stillLife(), crane, arm], { camera });
});

drawsAsRayCast('a camera whose target is in its turned parent', () => {
  const camera = new Camera({ position: [0, 1, 2], target: [0.1, 0, 0] });
  return stage([...stillLife(), sun(), new Node({ rotation: [0, 50, 15], scale: 2, children: [camera] })], { camera });
});

drawsAsRayCast('instances that are stretched, sheared and mirrored', () => {
  const first = shown(ball(0.5), { ...GLOSSY, doubleSided: false }, { position: [-1.2, 0, 0], scale: [1, 2, 0.5] });
  const twin = (options) => shown(first.mesh, first.material, options);
  const sheared = new Node({ scale: [-1, 0.5, 1], children: [twin({ rotation: [0, 0, 40], scale: [0.6, 2, 1] })] });
  return stage([first, sheared, twin({ position: [1.2, 0, 0], scale: [-1, -1, 1] }), sun(), lamp()]);
});

drawsAsRayCast('exposure and PBR Neutral in sRGB', () =>
  stage([...stillLife(), sun(), lamp()], { settings: { colorSpace: 'srgb', toneMapping: 'neutral', exposure: 2.5 } }),
);

drawsAsRayCast('a low exposure without tone mapping', () =>
  stage([...stillLife(), sun({ intensity: 700 })], { settings: { exposure: 0.001 } }),
);

drawsAsRayCast('samples that are tone-mapped before they are averaged', () =>
  stage([shown(square(), unlit([40, 10, 2]), { rotation: [0, 0, 25], scale: 0.6 })], {
    camera: HEAD_ON,
    settings: { colorSpace: 'srgb', toneMapping: 'neutral', antialias: true },
  }),
);

const ballOf = (material, options) => () =>
  stage([shown(ball(1.4), { ...GLOSSY, doubleSided: false, ...material }), sun()], options);

drawsAsRayCast(
  'a model of your own',
  ballOf({
    model: (incidence) => ({
      diffuse: shader.square(shader.add(shader.mul(incidence.cosLight, 0.5), 0.5)),
      specular: shader.mul([0, 1, 0.5], shader.pow(shader.sub(1, shader.dot(incidence.normal, incidence.toEye)), 2)),
    }),
  }),
  {
    model: ({ normal, diffuse }, toLight, toEye) => ({
      diffuse: mul(diffuse, (dot(normal, toLight) / 2 + 0.5) ** 2),
      specular: mul([0, 1, 0.5], (1 - dot(normal, toEye)) ** 2),
    }),
  },
);

drawsAsRayCast('a model that builds on a classic one', ballOf({ model: (at) => ({ ...blinnPhong(at), diffuse: 0 }) }), {
  model: (...at) => ({ ...MODELS['blinn-phong'](...at), diffuse: grey(0) }),
});

const step = (edge, value) => {
  const share = clamp((value - edge) / 0.024 + 0.5);
  return 3 * share ** 2 - 2 * share ** 3;
};

drawsAsRayCast('toon', ballOf({ model: 'toon' }), {
  model: (surface, toLight, toEye) => {
    const cosine = dot(surface.normal, toLight);
    const [highlight] = MODELS['blinn-phong']({ ...surface, specular: grey(1) }, toLight, toEye).specular;
    return {
      diffuse: mul(surface.diffuse, 0.45 * (step(0.05, cosine) + step(0.5, cosine))),
      specular: mul(surface.specular, step(0.4, highlight)),
    };
  },
});

function gooch(surface, toLight, toEye) {
  const [cool, warm] = [add([0, 0, 0.2], mul(surface.diffuse, 0.1)), add([0.3, 0.24, 0], mul(surface.diffuse, 0.55))];
  const diffuse = mix(cool, warm, (1 + dot(surface.normal, toLight)) / 2);
  return { ...MODELS.phong(surface, toLight, toEye), diffuse };
}

drawsAsRayCast('Gooch', ballOf({ model: 'gooch' }), { model: gooch });

const backlit = (material, light) => () =>
  stage([
    shown(ball(1.4), { ...GLOSSY, doubleSided: false, ...material }),
    lamp({ position: [2, 1, -1], range: 8, ...light }),
  ]);

drawsAsRayCast('Gooch with a ranged light behind it', backlit({ model: 'gooch' }), { model: gooch });
drawsAsRayCast('the ambient part of a ranged light behind a ball', backlit({}, { ambient: grey(0.5) }));
drawsAsRayCast(
  'a model of your own with a ranged light behind it',
  backlit({ model: ({ cosLight }) => ({ diffuse: shader.abs(cosLight), specular: 0 }) }),
  {
    model: ({ normal, diffuse }, toLight) => ({
      diffuse: mul(diffuse, Math.abs(dot(normal, toLight))),
      specular: grey(0),
    }),
  },
);

/** What GGX loses between its facets, and what a dielectric's facets leave for its inside, by brute force. */
function lossesAt(roughness) {
  const cosines = Array.from({ length: 21 }, (_, i) => Math.max(i / 20, 0.01));
  const [lost, inside] = [1, 0.04].map((f0) => cosines.map((cosine) => 1 - specularAlbedo(cosine, roughness, f0)));
  const meanOf = (table) => table.reduce((sum, value, i) => sum + (value * (i === 20 ? 10 : i)) / 200, 0);
  const between = (table) => (cosine) => {
    const i = Math.min(Math.floor(cosine * 20), 19);
    return table[i] + (table[i + 1] - table[i]) * (cosine * 20 - i);
  };
  return { lost: between(lost), inside: between(inside), meanLost: meanOf(lost), meanInside: meanOf(inside) };
}

const losses = new Map();

/** Pi times the BRDF of glTF's appendix B, with Kulla and Conty's terms for the light that it leaves out. */
function microfacets({ normal, diffuse, roughness, metallic }, toLight, toEye) {
  const halfway = unit(add(toLight, toEye));
  const [nl, nv, a2] = [Math.max(dot(normal, toLight), 0), Math.abs(dot(normal, toEye)), roughness ** 4];
  const distribution = a2 / (dot(normal, halfway) ** 2 * (a2 - 1) + 1) ** 2;
  const visibility = 0.5 / (nv * Math.sqrt(a2 + (1 - a2) * nl ** 2) + nl * Math.sqrt(a2 + (1 - a2) * nv ** 2));
  const fresnel = mix(mix(grey(0.04), diffuse, metallic), grey(1), (1 - dot(toEye, halfway)) ** 5);
  const step = Math.round(roughness * 50) / 50;
  if (!losses.has(step)) losses.set(step, lossesAt(step));
  const { lost, inside, meanLost, meanInside } = losses.get(step);
  const bounced = diffuse.map((f0) => (20 * f0 + 1) / 21).map((f) => (f * f * (1 - meanLost)) / (1 - f * meanLost));
  return {
    diffuse: mul(diffuse, ((1 - metallic) * nl * inside(nl) * inside(nv)) / meanInside),
    specular: add(
      mul(fresnel, distribution * visibility * nl),
      mul(bounced, (metallic * nl * lost(nl) * lost(nv)) / meanLost),
    ),
  };
}

const finishes = paint(2, 2, (x, y) => [0, x ? 255 : 110, y ? 255 : 0]);
drawsAsRayCast(
  'ggx, from metal to plastic and from smooth to rough',
  () => {
    const material = { model: 'ggx', metallic: 1, roughness: 0.8, metallicRoughnessMap: new Texture(finishes) };
    return ballOf(material, { ambient: grey(0), sky: new Sky({ intensity: 0, visible: false }) })();
  },
  { model: microfacets, tolerance: 4 },
);

backendsAgree('ggx in the studio', ballOf({ model: 'ggx', metallic: 1, roughness: 0.3 }));
backendsAgree('vertex shading', () => stage([...stillLife({ shading: 'vertex' }), sun(), lamp({ range: 6 })]));
backendsAgree('the studio rig', () => stage(stillLife(), { rig: 'studio', settings: { shadows: true } }));

function swarm(count, place, options) {
  const random = seeded(count);
  return Array.from({ length: count }, () => {
    const color = [random(), random(), random()];
    return new Light({ position: place(random), color, attenuation: [1, 0, 0], ...options(random) });
  });
}

drawsAsRayCast('300 small lights, some behind the camera', () => {
  const place = (random) => [random() * 6 - 3, random() * 2 - 0.7, random() * 8 - 3];
  const options = (random) => ({
    range: 0.3 + random() * 1.5,
    intensity: 0.25,
    type: random() < 0.3 ? 'spot' : 'point',
  });
  const glass = shown(square(), { opacity: 0.5 }, { position: [0, 0, 1.2], scale: 0.6 });
  return stage([...stillLife(), glass, ...swarm(300, place, options)]);
});

onEachBackend(({ render }) => {
  const wall = (lights, material = {}, size = [17, 17]) =>
    stage([shown(square(), { model: 'lambert', diffuse: grey(1), ...material }), ...lights], {
      camera: HEAD_ON,
      ambient: grey(0),
      settings: { size },
    });
  const middle = async (scene) => pixelAt(await render(scene), 8, 8);

  it.each([
    ['ranged', { range: 1e3 }, {}],
    ['endless', {}, {}],
    ['ranged, on glass,', { range: 1e3 }, { opacity: 0.999 }],
  ])('drops none of 5,000 %s lights that overlap', async (_, options, material) => {
    // All of them add up to red, and any one in a thousand alone makes a fifth of green.
    const lights = Array.from({ length: 5000 }, (_, i) => {
      const color = [0.8 / 5000, i % 1000 === 999 ? 0.2 : 0, i === 0 ? 0.4 : 0];
      return new Light({ position: [0, 0, 1 + i / 5000], attenuation: [1, 0, 0], color, ...options });
    });
    expectNear(await middle(wall(lights, material)), [204, 255, 102], 1);
  });

  it('takes 65,536 lights', async () => {
    const options = { position: [0, 0, 1], range: 1e3, intensity: 0.8 / 65_536 };
    const lights = Array.from({ length: 65_536 }, () => new Light(options));
    expectNear(pixelAt(await render(wall(lights, {}, [1, 1])), 0, 0), grey(204), 1);
  });

  it('spreads lumens over the sphere, or over the cone', async () => {
    const lit = (options) => middle(wall([new Light({ position: [0, 0, 2], direction: [0, 0, -1], ...options })]));
    expectNear(await lit({ lumens: 30, intensity: 99 }), grey((255 * 30) / (4 * Math.PI * 2 ** 2)), 1);
    const steradians = 2 * Math.PI * (1 - Math.cos(radians(40)));
    expectNear(await lit({ type: 'spot', angle: 40, lumens: 3 }), grey((255 * 3) / (steradians * 2 ** 2)), 1);
  });

  it('fades a spot light between its two angles', async () => {
    const spot = { type: 'spot', position: [0, 0, 1], direction: [0, 0, -1], angle: 40, attenuation: [1, 0, 0] };
    const [hard, soft] = [
      await render(wall([new Light(spot)])),
      await render(wall([new Light({ ...spot, innerAngle: 20 })])),
    ];
    for (const [x, y] of pixelsOf(hard)) {
      const cosine = 1 / Math.hypot(1, (x - 8) / 8.5, (y - 8) / 8.5);
      // As KHR_lights_punctual recommends.
      const share = clamp((cosine - Math.cos(radians(40))) / (Math.cos(radians(20)) - Math.cos(radians(40)))) ** 2;
      expectNear(pixelAt(soft, x, y), grey(pixelAt(hard, x, y)[0] * share), 1.5);
    }
  });

  it('lights with the rig only while the scene has no light, shown or hidden', async () => {
    const scene = wall([]).set({ rig: 'headlight' });
    expectNear(await middle(scene), grey(255), 0);
    scene.add(sun({ visible: false }));
    expectNear(await middle(scene), grey(0), 0);
  });

  it('never draws metal black, even with no light', async () => {
    const [red] = await middle(wall([], { model: 'ggx', metallic: 1, roughness: 0.3 }));
    expect(red).toBeGreaterThan(50);
  });

  it.each([1e-6, 1e6])('draws a scene at %d times the size the same', async (scale) => {
    const world = (size) => {
      const camera = new Camera({ position: [0.3, 1.6, 4], target: [0, 0, 0] });
      const lights = [sun(), lamp({ intensity: 4 * size ** 2, range: 5 * size })];
      return stage([new Node({ scale: size, children: [camera, ...stillLife(), ...lights] })], { camera });
    };
    await expectPicture(await render(world(scale)), rayCaster(world(1)).picture());
  });

  it('draws a model at map coordinates like one at the origin', async () => {
    const far = [4_500_000.37, 812.5, -6_100_000.81];
    const world = (offset) => {
      const { positions, normals, indices } = ball();
      const surveyed = square({
        normals,
        indices,
        uvs: undefined,
        positions: [...positions].map((part, i) => part + offset[i % 3]),
      });
      const placed = [shown(box(), {}, { position: [1.2, 0, 0] }), shown(plane({ size: 4 })), lamp({ range: 6 })];
      return stage([shown(surveyed, GLOSSY), new Node({ position: offset, children: placed }), sun()], {
        camera: { position: add([0.3, 1.6, 4], offset), target: offset },
      });
    };
    await expectPicture(await render(world(far)), rayCaster(world([0, 0, 0])).picture());
    await expectPicture(
      await render(world(far), { shadows: true }),
      await render(world([0, 0, 0]), { shadows: true }),
      {
        tolerance: 40,
        share: 0.01,
      },
    );
  });
});

it('keeps the studio that a metal mirrors still under fixedLighting, as the camera rolls', async () => {
  const mirrored = async (roll, fixedLighting) => {
    const camera = { ...HEAD_ON, position: [3, 3, 4], up: [0, roll, 0] };
    const metal = shown(ball(), { model: 'ggx', metallic: 1, roughness: 0.3 });
    const { data } = await cpu.render(stage([metal], { camera }), { size: [48, 48], fixedLighting });
    const reds = data.filter((_, i) => i % 4 === 0);
    return roll > 0 ? reds : reds.reverse();
  };
  const changeByRolling = async (fixed) => {
    const [upright, rolled] = [await mirrored(1, fixed), await mirrored(-1, fixed)];
    return upright.filter((red, i) => Math.abs(red - rolled[i]) > 4).length;
  };
  expect(await changeByRolling(false)).toBeGreaterThan(100);
  expect(await changeByRolling(true)).toBe(0);
});
