import { describe, expect, it } from 'vitest';
import { box, Camera, Light, Material, Mesh, Node, plane, sphere, Texture } from '../../src/node/index.ts';
import { backendsAgree, cpu, onEachBackend } from './support/backends.ts';
import { expectNear, expectPicture, nearBorder, paint, pixelAt, pixelsOf } from './support/pictures.ts';
import { rayCaster } from './support/ray-caster.ts';
import { lamp, shown, square, stage, sun } from './support/scenes.ts';
import { grey } from './support/vectors.ts';

const SIZE = [160, 120];
/** Pixels on either side of a true edge in which a shadow may be soft. */
const SOFT_EDGE = 4;
/** It glows a little, so that a shadow is not black. Ambient light would be occluded, which the ray caster knows nothing of. */
const MATT = { model: 'lambert', diffuse: grey(0.8), emissive: grey(0.08) };

const LIGHTS = {
  directional: () => sun({ direction: [1, -1.1, 0.7] }),
  spot: (scale) =>
    lamp({ type: 'spot', position: [-3, 4, -2], direction: [3, -4, 2], angle: 40, intensity: 20 * scale ** 2 }),
  point: (scale) => lamp({ position: [-0.2, 1.7, -0.9], intensity: 3 * scale ** 2 }),
};

function world(children, { scale = 1, from = [0.5, 3.5, 4], target = [0, 0, 0], lens = {} } = {}) {
  const camera = new Camera({ position: from, target, ...lens });
  return stage([new Node({ scale, children: [camera, ...children] })], {
    camera,
    ambient: grey(0),
    settings: { size: SIZE, shadows: true },
  });
}

const floor = (size = 7) => shown(plane({ size }), MATT);

/** A block that stands on the floor, a wall, and a faceted ball in the air. */
const yard = () => [
  floor(),
  shown(box(), MATT, { position: [-1.2, 0.5, 0.2], rotation: [0, 20, 0] }),
  shown(box({ size: [1, 1, 0.2] }), MATT, { position: [0.4, 0.5, 0.6] }),
  shown(sphere({ segments: 8 }), { ...MATT, shading: 'flat' }, { position: [1.3, 0.9, -0.7] }),
];

const rayCast = new Map();

/** Away from the true edges, not one pixel may be wrong: that is no acne in the light, and no gap in the shade. */
function castsAsRays(name, build, reference = build) {
  onEachBackend(({ render }) =>
    it(`${name}: casts the ray-cast shadows`, async () => {
      const expected = rayCast.get(reference) ?? rayCaster(reference()).picture();
      rayCast.set(reference, expected);
      const excused = nearBorder(expected.shadows, expected, SOFT_EDGE);
      const unshadowed = await render(build(), { shadows: false });
      const tested = pixelsOf(expected).filter(
        (at) => pixelAt(unshadowed, ...at)[0] > pixelAt(expected, ...at)[0] + 15 && !excused(...at),
      );
      expect(tested.length, 'the pixels deep in shadow').toBeGreaterThan(40);
      const picture = await render(build());
      // A pixel whose centre is on the edge of a triangle may show another face, or the blue background.
      const onEdge = (x, y) => {
        const [red, , blue] = pixelAt(picture, x, y);
        return blue > red || (red === pixelAt(unshadowed, x, y)[0] && expected.shadows[y * SIZE[0] + x] !== '0');
      };
      await expectPicture(picture, expected, {
        tolerance: 3,
        share: 0,
        excused: (x, y) => excused(x, y) || onEdge(x, y),
      });
    }),
  );
}

for (const [type, light] of Object.entries(LIGHTS)) {
  const build = (scale) => () => world([...yard(), light(scale)], { scale });
  const reference = build(1);
  for (const scale of [1e-6, 1, 1e6]) castsAsRays(`a ${type} light at a scale of ${scale}`, build(scale), reference);
  backendsAgree(`the shadows of a ${type} light`, build(1), { tolerance: 8 });
}

castsAsRays('a low sun', () => world([...yard(), sun({ direction: [1, -0.25, 0.6], intensity: 2 })]));
castsAsRays('a sun straight overhead', () =>
  world([floor(), shown(box(), MATT, { position: [0, 1.5, 0] }), sun({ direction: [0, -1, 0] })]),
);
castsAsRays('an orthographic view', () =>
  world([...yard(), LIGHTS.directional()], { from: [2, 3.5, 4], lens: { projection: 'orthographic', height: 4 } }),
);
castsAsRays('a wide spot light', () => world([...yard(), LIGHTS.point(1).set({ type: 'spot', angle: 80 })]));
castsAsRays('a light with a range', () => world([...yard(), LIGHTS.point(1).set({ range: 6 })]));
castsAsRays('a caster that is out of the picture', () =>
  world([floor(), shown(box(), MATT, { position: [-20, 22, -14] }), LIGHTS.directional()]),
);
castsAsRays('a node that casts nothing', () => {
  const things = yard();
  things[3].castShadow = false;
  return world([...things, LIGHTS.directional()]);
});
castsAsRays('a lamp inside a dome', () =>
  world(
    [
      shown(sphere({ segments: 24 }), MATT, { position: [0, 2, 0], scale: [7, 5, 12] }),
      ...[
        [0.6, 0],
        [-0.6, 0.1],
        [0, -0.6],
        [0, 0.6],
      ].map(([x, y]) => shown(box({ size: 0.3 }), MATT, { position: [x, 2 + y, -2.3] })),
      lamp({ position: [0, 2, -1.8], intensity: 6 }),
    ],
    { from: [0.2, 2.2, 4], target: [0, 2, 0] },
  ),
);

const plain = (segments) => () => {
  const posts = [-300, 250].map((x) => shown(box({ size: 4 }), MATT, { position: [x, 2, -400] }));
  return world([shown(plane({ size: 2000, segments }), MATT), ...yard().slice(1), ...posts, LIGHTS.directional()]);
};
// A GPU that snaps vertices coarsely misplaces the points of a triangle that is kilometres long.
castsAsRays('a ground of two kilometres', plain(200), plain(1));
backendsAgree('a ground of two kilometres', plain(200), { tolerance: 8 });

const awning = (material) => () =>
  world([
    floor(),
    shown(plane({ size: 2.4 }), { ...MATT, ...material }, { position: [-1.2, 1.2, -1.5] }),
    LIGHTS.directional(),
  ]);
const lattice = awning({
  map: new Texture(
    paint(2, 2, (x, y) => [255, 255, 255, (x + y) % 2 ? 255 : 0]),
    { filter: 'nearest' },
  ),
});
castsAsRays('a cut-out', lattice);
backendsAgree("a cut-out's shadow", lattice, { tolerance: 8 });
backendsAgree("a pane's shadow", awning({ opacity: 0.5 }), { tolerance: 8 });

const grounded = (options = {}) => {
  const scene = world([yard()[1], LIGHTS.directional()], { from: [-0.3, 2.4, 3], target: [-0.7, 0, 0.5] });
  scene.settings.ground = true;
  return scene.set({ background: grey(1), ambient: grey(0), ...options });
};
backendsAgree('the ground', grounded, { tolerance: 8 });

onEachBackend(({ render }) => {
  it('casts an even shadow from a pane, as dark as the pane is opaque', async () => {
    const scene = awning({ opacity: 0.5 })();
    const expected = rayCaster(scene).picture();
    const excused = nearBorder(expected.shadows, expected, SOFT_EDGE);
    await expectPicture(await render(scene), expected, { tolerance: 8, excused });
  });

  it('is as sharp where a wide floor shares its mesh and material with the caster', async () => {
    const [mesh, material] = [plane({ size: 1 }), new Material({ doubleSided: true, ambient: grey(0) })];
    const draw = (floorMesh) => {
      const card = shown(mesh, material, { position: [0, 0.5, 0], rotation: [50, 20, 0] });
      const light = lamp({ position: [2, 3, 1], intensity: 12 });
      const camera = { position: [2, 2, 3], target: [0, 0.4, 0] };
      const settings = { size: [400, 300], shadows: true };
      return render(stage([shown(floorMesh, material, { scale: 200 }), card, light], { camera, settings }));
    };
    await expectPicture(await draw(mesh), await draw(plane({ size: 1 })), { tolerance: 3, share: 0.0005 });
  });

  it('lets light into a one-sided shell that is inside out, as it does the eye', async () => {
    const { positions, indices } = box({ size: 2 });
    const inward = new Mesh({ positions, indices: indices.toReversed() });
    const scene = world([shown(inward, { ...MATT, doubleSided: false }), sun({ direction: [0, -1, 0] })], {
      target: [0, -1, 0],
    });
    const [picture, unshadowed] = [await render(scene), await render(scene, { shadows: false })];
    // Seen through the front and the top, its floor faces the sun.
    expect(pixelAt(unshadowed, 80, 60)[0]).toBeGreaterThan(140);
    expectNear(pixelAt(picture, 80, 60), pixelAt(unshadowed, 80, 60), 20);
  });

  it('has a soft edge', async () => {
    const picture = await render(awning({})(), { size: [640, 480] });
    const row = Array.from({ length: 640 }, (_, x) => pixelAt(picture, x, 250)[0]);
    const [dark, light] = [Math.min(...row), row[320 + 280]];
    expect(light - dark).toBeGreaterThan(60);
    expect(row.filter((value) => value > dark + 3 && value < light - 3).length).toBeGreaterThanOrEqual(4);
  });

  it('shades a smooth ball with no acne, up to its terminator', async () => {
    const scene = world([shown(sphere({ radius: 1.8, segments: 48 }), MATT), sun({ direction: [1, -0.4, -0.3] })]);
    await expectPicture(await render(scene), await render(scene, { shadows: false }), { tolerance: 4, share: 0 });
  });

  it('shows only the shadow on a shadow catcher, over a colour and over nothing', async () => {
    const caught = (options) => {
      const scene = grounded(options);
      scene.settings.ground = false;
      scene.add(shown(plane({ size: 9 }), { model: 'shadow-catcher', opacity: 0.85 }));
      return scene;
    };
    const withFloor = grounded();
    withFloor.add(floor(9));
    const caster = rayCaster(withFloor);
    const { shadows } = caster.picture();
    const [onWhite, onNothing] = [await render(caught()), await render(caught({ background: 'transparent' }))];
    const excused = nearBorder(shadows, onWhite, SOFT_EDGE);
    const ground = pixelsOf(onWhite).filter(
      ([x, y]) => !excused(x, y) && caster.surfacesAt(x + 0.5, y + 0.5)[0]?.hit.id !== 1,
    );
    const shaded = ground.filter(([x, y]) => shadows[y * SIZE[0] + x] === '0');
    expect(shaded.length).toBeGreaterThan(300);
    for (const [x, y] of ground) {
      const alpha = shadows[y * SIZE[0] + x] === '0' ? 0.85 * 255 : 0;
      expectNear([pixelAt(onWhite, x, y)[0], ...pixelAt(onNothing, x, y)], [255 - alpha, 0, 0, 0, alpha], 1);
    }
  });

  it('lets the four strongest lights cast, unless they say otherwise', async () => {
    // Each light has its own share of red, and the roof keeps all of those that cast off the floor.
    const lights = [1, 2, 4, 8, 16, 32].map(
      (share) => new Light({ type: 'directional', intensity: (share * 4) / 255 }),
    );
    const roof = shown(plane({ size: 30 }), MATT, { position: [0, 9, 0] });
    const scene = world([
      shown(plane({ size: 7 }), { ...MATT, diffuse: grey(1), emissive: grey(0) }),
      roof,
      ...lights,
    ]).set({
      ambient: grey(0),
    });
    const shining = async () => pixelAt(await render(scene), 80, 60)[0] / 4;
    expect(await shining()).toBe(1 + 2);
    lights[5].castShadow = false;
    expect(await shining()).toBe(1 + 32);
    for (const light of lights) light.castShadow = true;
    expect(await shining()).toBe(0);
  });
});

describe('where two surfaces meet', () => {
  const expectRayCast = async (scene) => {
    const expected = rayCaster(scene).picture();
    const excused = nearBorder(expected.shadows, expected, SOFT_EDGE);
    await expectPicture(await cpu.render(scene), expected, { tolerance: 3, share: 0, excused });
  };

  it('no light creeps under a wall that has no thickness', () =>
    expectRayCast(world([floor(), shown(square(), MATT, { position: [0, 1, 0] }), LIGHTS.directional()])));

  it('no speck of light shows at its foot where samples are averaged', async () => {
    const wall = shown(square(), MATT, { position: [0, 1, 0], scale: [9, 1, 1] });
    const scene = world([floor(), wall, LIGHTS.directional()], { target: [0, 0.2, 0], lens: { fov: 8 } });
    const picture = await cpu.render(scene.set({ ambient: grey(0) }), { antialias: true, size: [320, 240] });
    const [shade] = pixelAt(picture, 160, 0);
    expect(shade).toBeLessThan(30);
    expect(pixelsOf(picture).filter((at) => pixelAt(picture, ...at)[0] > shade)).toEqual([]);
  });

  it('the facets of a coarse smooth ball do not shade each other', async () => {
    const scene = world([shown(sphere({ radius: 1.8, segments: 12 }), MATT), sun({ direction: [1, -0.4, -0.3] })]).set({
      ambient: grey(0),
    });
    await expectPicture(await cpu.render(scene), await cpu.render(scene, { shadows: false }), {
      tolerance: 6,
      share: 0,
    });
  });

  it.each([0, 0.05])("a room's inner corners are as bright as its walls, under a bulb of radius %d", async (radius) => {
    const light = lamp({ position: [0, 0, -1.8], intensity: 12, radius });
    const scene = world([shown(box({ size: [6, 8, 10] }), MATT), light]).set({ ambient: grey(0) });
    await expectPicture(await cpu.render(scene), await cpu.render(scene, { shadows: false }), {
      tolerance: 3,
      share: 0,
    });
  });
});
