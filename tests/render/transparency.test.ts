import { expect, it } from 'vitest';
import { box, Material, Sky, Texture, torus } from '../../src/node/index.ts';
import { drawsAsRayCast, onEachBackend } from './support/backends.ts';
import { expectNear, expectPicture, paint, pixelAt, pixelsOf } from './support/pictures.ts';
import { rayCaster } from './support/ray-caster.ts';
import { ball, GLOSSY, HEAD_ON, lamp, shown, square, stage, stillLife, sun, unlit } from './support/scenes.ts';
import { grey, mul, seeded } from './support/vectors.ts';

const PRIMARIES = [
  [1, 0, 0],
  [0, 1, 0],
  [0, 0, 1],
];

const crossed = () =>
  PRIMARIES.map((color, i) => shown(square(), unlit(color, { opacity: 0.6 }), { rotation: [i * 20, i * 60, 7] }));

drawsAsRayCast('panes that cross, sample by sample', () => stage(crossed(), { settings: { antialias: true } }));

drawsAsRayCast('panes that cross over nothing', () =>
  stage(crossed(), { background: 'transparent', settings: { antialias: true, colorSpace: 'srgb' } }),
);

drawsAsRayCast('nested shells among solid things', () => {
  const shells = PRIMARIES.map((diffuse, i) => shown(ball(1.3 - i * 0.3), { ...GLOSSY, diffuse, opacity: 0.3 }));
  const pane = shown(box(), { opacity: 0.5, doubleSided: false }, { position: [-1, 0.6, 1] });
  return stage([...shells, pane, ...stillLife(), sun(), lamp({ range: 8 })], { settings: { colorSpace: 'srgb' } });
});

/** Glass balls in a lattice, made in no order. Every other one is mirrored. */
function lattice(camera) {
  const [mesh, random] = [ball(0.5), seeded(8)];
  const materials = PRIMARIES.map((diffuse) => new Material({ ...GLOSSY, diffuse, opacity: 0.5 }));
  const balls = Array.from({ length: 18 }, (_, i) => ({ i, rank: random() }))
    .sort((a, b) => a.rank - b.rank)
    .map(({ i }, made) =>
      shown(mesh, materials[made % 3], {
        position: mul([(i % 3) - 1, Math.floor(i / 9) - 0.5, (Math.floor(i / 3) % 3) - 1], 1.1),
        scale: [i % 2 ? -1 : 1, 1, 1],
      }),
    );
  return stage([...balls, sun()], { camera });
}

for (const [name, camera] of Object.entries({
  'from the front': { position: [0.3, 0.2, 4] },
  'from behind and below': { position: [-2, -1.5, -3] },
  'from inside one': { position: [0.1, 0.6, 1.2], target: [0.4, 0, -1], fov: 100 },
  'along parallel rays': { projection: 'orthographic', height: 4, position: [0.4, -2, 4], target: [0.9, 0, 0] },
}))
  drawsAsRayCast(`balls that stand apart, ${name}`, () => lattice(camera));

drawsAsRayCast('a ring that is seen through itself', () => {
  const ring = torus({ radius: 1, tube: 0.4, segments: 16 });
  return stage([shown(ring, { ...GLOSSY, opacity: 0.6 }), sun()], { camera: { position: [0.3, 0.5, -4] } });
});

const alphas = (values) => paint(3, 2, (x, y) => [250, 80 * x, 200 * y, values[y * 3 + x]]);
const SOFT = [255, 40, 200, 0, 255, 120];
const HARD = [255, 0, 255, 0, 255, 0];
const before = (material, mesh = square()) =>
  stage([shown(mesh, material, { position: [0, 0.4, 1.3] }), ...stillLife(), sun()]);

drawsAsRayCast('a map whose alpha blends', () => before({ map: new Texture(alphas(SOFT)) }));
drawsAsRayCast('a cut-out, known by its alpha', () => before({ map: new Texture(alphas(HARD)) }));
drawsAsRayCast('a cut-out at a cutoff of its own', () =>
  before({ map: new Texture(alphas(SOFT)), alphaMode: 'mask', alphaCutoff: 0.7 }),
);
drawsAsRayCast('alpha that is ignored', () =>
  before({ map: new Texture(alphas(SOFT)), alphaMode: 'opaque', opacity: 0.2 }),
);
drawsAsRayCast('a grey opacity map', () =>
  before({ opacity: 0.9, opacityMap: new Texture(paint(3, 2, (x, y) => grey(SOFT[y * 3 + x]))) }),
);
drawsAsRayCast('an opacity map with alpha', () => before({ opacityMap: new Texture(alphas(SOFT), { rotation: 20 }) }));
drawsAsRayCast('vertex alpha', () =>
  before({}, square({ colors: [1, 0, 0, 0, 0, 1, 0, 1, 0, 0, 1, 0.3, 1, 1, 1, 1] })),
);

/** Panes that fill the picture, in no order. */
function stack(count, opacity, settings = {}) {
  const random = seeded(count);
  const mesh = square();
  const panes = Array.from({ length: count }, () =>
    shown(mesh, unlit([random(), random(), random()], { opacity }), {
      position: [0.13, 0, random() * 2],
      rotation: [random() * 9, random() * 9, 0],
      scale: 2,
    }),
  );
  return stage(panes, { camera: HEAD_ON, settings: { size: [12, 12], ...settings } });
}

onEachBackend(({ render }) => {
  const pane = (color, opacity, z) => shown(square(), unlit(color, { opacity }), { position: [0, 0, z] });
  const middle = async (children, options = {}) =>
    pixelAt(await render(stage(children, { camera: HEAD_ON, background: [0, 0, 1], ...options })), 30, 20);

  it('blends as is worked out by hand, in either order', async () => {
    // Green at 0.5 over blue is (0, 0.5, 0.5), and red at 0.25 over that is (0.25, 0.375, 0.375).
    const panes = () => [pane([1, 0, 0], 0.25, 1), pane([0, 1, 0], 0.5, 0)];
    expectNear(await middle(panes()), [64, 96, 96, 255], 1);
    expectNear(await middle(panes().reverse()), [64, 96, 96, 255], 1);
    // Together they cover 1 - 0.75 * 0.5, of which red has 0.25 and green 0.375.
    expectNear(await middle(panes(), { background: 'transparent' }), mul([0.4, 0.6, 0, 0.625], 255), 1);
  });

  it('puts the later of two panes at the same depth in front', async () => {
    expectNear(await middle([pane([1, 0, 0], 0.5, 0), pane([0, 1, 0], 0.5, 0)]), [64, 128, 64], 1);
  });

  it.each([false, true])('hides a pane that lies in a solid one, with antialias %s', async (antialias) => {
    const panes = [pane([1, 0, 0], 0.5, 0), pane([0, 1, 0], 1, 0)];
    expectNear(await middle(panes, { settings: { antialias } }), [0, 255, 0], 0);
  });

  it('changes the order as the camera and the panes move', async () => {
    const [red, green] = [pane([1, 0, 0], 0.25, 1), pane([0, 1, 0], 0.5, 0)];
    const scene = stage([red, green], { camera: HEAD_ON, background: [0, 0, 1] });
    expectNear(pixelAt(await render(scene), 30, 20), [64, 96, 96], 1);
    scene.camera.position = [0, 0, -5];
    expectNear(pixelAt(await render(scene), 30, 20), [32, 128, 96], 1);
    red.position = [0, 0, -1];
    expectNear(pixelAt(await render(scene), 30, 20), [64, 96, 96], 1);
  });

  it('blends over the sky', async () => {
    const sky = new Sky({ picture: paint(8, 4, () => [0, 204, 0]) });
    expectNear(await middle([pane([1, 0, 0], 0.25, 0)], { sky }), [64, 153, 0], 1);
  });

  it.each([false, true])('keeps 48 layers exact, with antialias %s', async (antialias) => {
    const scene = stack(48, 0.12, { antialias });
    await expectPicture(await render(scene), rayCaster(scene).picture(), { tolerance: 1, share: 0.01 });
  });

  it.each([0.01, 0.3])('comes close with 200 layers of opacity %d', async (opacity) => {
    const scene = stack(200, opacity);
    await expectPicture(await render(scene), rayCaster(scene).picture(), { tolerance: 4, share: 0.01 });
  });

  it.each([0, 5])('loses none of 60 faint panes that are tilted by %d degrees', async (tilt) => {
    const mesh = square();
    const layers = Array.from({ length: 60 }, (_, i) =>
      shown(mesh, unlit(grey(1), { opacity: 0.02 }), { position: [0, 0, i / 60], rotation: [tilt, 0, 0], scale: 2 }),
    );
    const scene = stage(layers, {
      camera: HEAD_ON,
      background: grey(0),
      settings: { size: [64, 64], antialias: true },
    });
    const expected = paint(64, 64, () => grey(255 * (1 - 0.98 ** 60)));
    await expectPicture(await render(scene), expected, { tolerance: 1, share: 0 });
  });

  it.each(['none', 'neutral'])('leaves no fringe on a transparent background, toned by %s', async (toneMapping) => {
    const scene = stage([shown(ball(1.2), unlit([0.7, 0.5, 0.2]))], {
      background: 'transparent',
      settings: { antialias: true, colorSpace: 'srgb', toneMapping },
    });
    const picture = await render(scene);
    const seen = pixelsOf(picture)
      .map((at) => pixelAt(picture, ...at))
      .filter(([, , , alpha]) => alpha > 0);
    expect(new Set(seen.map(([, , , alpha]) => Math.round(alpha / 64)))).toEqual(new Set([1, 2, 3, 4]));
    for (const pixel of seen) expectNear(pixel, pixelAt(picture, 32, 24).slice(0, 3), 1);
  });

  it('does not darken a cut-out with the colour that its holes happen to have', async () => {
    const leaves = paint(4, 4, (x, y) => ((x + y) % 2 ? [0, 204, 0, 255] : [0, 0, 0, 0]));
    const scene = stage([shown(square(), unlit(grey(1), { map: new Texture(leaves) }))], { background: 'transparent' });
    const picture = await render(scene);
    const kept = pixelsOf(picture).filter((at) => pixelAt(picture, ...at)[3] > 0);
    expect(kept.length).toBeGreaterThan(300);
    for (const at of kept) expectNear(pixelAt(picture, ...at), [0, 204, 0, 255], 1);
  });

  it('hides nothing behind a surface of opacity 0, or behind a hole', async () => {
    const hole = shown(square(), { map: new Texture(paint(1, 1, () => [255, 0, 0, 0])) }, { position: [0, 0, 2] });
    expectNear(await middle([hole, pane([1, 0, 0], 0, 1), pane([0, 1, 0], 1, 0)]), [0, 255, 0], 0);
  });
});
