// Occlusion, bounce, the sky's shadows, the studio and the ground, against form factors and geometry.
import { expect, it } from 'vitest';
import { box, Camera, plane, probe, Scene, Sky, sphere, Texture } from '../../src/node/index.ts';
import { backendsAgree, cpu, onEachBackend } from './support/backends.ts';
import { expectNear, expectSameBytes, paint, pixelAt, pixelsOf } from './support/pictures.ts';
import { HEAD_ON, shown, square, stage, stillLife, sun } from './support/scenes.ts';
import { dot, grey, turn, unit } from './support/vectors.ts';

const SIDE = 128;
const matt = (diffuse) => ({ model: 'ggx', diffuse, specularStrength: 0 });
const BLACK = matt(grey(0));
const directionOf = (x, y) => turn(turn([0, 0, -1], 0, 90 - ((y + 0.5) * 180) / 128), 1, 180 - ((x + 0.5) * 360) / 256);
const skyOf = (radiance, options) =>
  new Sky({ picture: paint(256, 128, (x, y) => grey(radiance(directionOf(x, y))), Float32Array), ...options });
const EVEN = skyOf(() => 1);

/** Looks straight down on the floor from -2 to 2, from under anything that is higher than `height`. */
function floorUnder(children, { sky = EVEN, scale = 1, height = 0.3, floor = matt(grey(1)), ...options } = {}) {
  const camera = { ...HEAD_ON, height: 4 * scale, position: [0, height * scale, 0], up: [0, 0, -1], near: 0 };
  const settings = { size: [SIDE, SIDE], shadows: true };
  const built = stage([], { camera, sky, ambient: grey(0), settings, ...options });
  built.add(shown(undefined, {}, { scale, children: [shown(plane({ size: 12 }), floor), ...children] }));
  return built;
}
const onFloor = (picture, x, z) => pixelAt(picture, Math.floor(((x + 2) * SIDE) / 4), Math.floor(((z + 2) * SIDE) / 4));

const ballAbove = (segments = 24) => shown(sphere({ radius: 0.6, segments }), BLACK, { position: [0, 1, 0] });
/** The form factor of that ball, from the floor at a distance from its foot. */
const hiddenAt = (distance) => (0.6 ** 2 * 1) / (1 + distance ** 2) ** 1.5;

onEachBackend(({ render, renderHdr }) => {
  it.each([
    ['as it is', 1, 24],
    ['tiny', 1e-4, 24],
    ['vast and dense', 1e5, 200],
  ])('darkens the floor by the form factor of a ball that is behind the camera: %s', async (_, scale, segments) => {
    const picture = await renderHdr(floorUnder([ballAbove(segments)], { scale }));
    for (const distance of [0, 0.5, 1, 1.8]) {
      expectNear([onFloor(picture, distance * 0.6, distance * 0.8)[0]], [1 - hiddenAt(distance)], 0.07);
    }
  });

  it('leaves no steps in that shadow', async () => {
    const picture = await renderHdr(floorUnder([ballAbove()]));
    const row = Array.from({ length: SIDE }, (_, x) => pixelAt(picture, x, 70)[0]);
    expect(Math.max(...row.slice(1).map((value, x) => Math.abs(value - row[x])))).toBeLessThan(0.025);
  });

  it('keeps that shadow in place as the camera moves', async () => {
    const [still, moved] = [floorUnder([ballAbove()]), floorUnder([ballAbove()])];
    moved.camera.set({ position: [4 * (5 / SIDE), 0.3, 0], target: [4 * (5 / SIDE), 0, 0] });
    const [a, b] = [await renderHdr(still), await renderHdr(moved)];
    const row = (picture, from) => Array.from({ length: 70 }, (_, x) => pixelAt(picture, from + x, 60)[0]);
    expectNear(row(b, 25), row(a, 30), 0.025);
  });

  it('leaves a convex thing as it is, and all things where shadows are off', async () => {
    const alone = stage([shown(sphere(), { ...matt(grey(0.5)), doubleSided: false })], {
      sky: EVEN,
      ambient: grey(0),
      camera: HEAD_ON,
    });
    const reds = ({ data }) => [...data.filter((_, i) => i % 4 === 0)];
    expectNear(reds(await renderHdr(alone, { shadows: true })), reds(await renderHdr(alone)), 0.03);
    expectNear(onFloor(await renderHdr(floorUnder([ballAbove()]), { shadows: false }), 0, 0), [1, 1, 1, 1], 0.005);
  });

  it("casts a sun's shadow sharply, where the sky's rotation puts it, and leaves the rest of the sky in it", async () => {
    const toSun = directionOf(128, 32);
    const sunny = (direction) => 0.2 + (dot(direction, toSun) > 0.9998 ? 4000 : 0);
    const scene = floorUnder([ballAbove()], { sky: skyOf(sunny, { rotation: 90 }) });
    const [picture, open] = [await renderHdr(scene), await renderHdr(scene, { shadows: false })];
    const [x, y, z] = turn(toSun, 1, 90);
    const middle = [-x / y, -z / y];
    expectNear([onFloor(picture, ...middle)[0]], [0.2 * (1 - hiddenAt(1))], 0.03);
    expect(onFloor(picture, middle[0], middle[1] + 0.5)[0]).toBeLessThan(0.25);
    const lit = onFloor(open, 0, 0)[0];
    expect(lit).toBeGreaterThan(0.6);
    expectNear([onFloor(picture, middle[0], middle[1] + 0.72)[0] / lit], [1], 0.06);
  });

  it('casts the soft shadow of a window', async () => {
    const toWindow = unit([1, 1, 0]);
    const picture = await renderHdr(
      floorUnder([ballAbove()], { sky: skyOf((to) => (dot(to, toWindow) > 0.95 ? 10 : 0)) }),
    );
    const across = [0, 0.6, 1.6].map((z) => onFloor(picture, -1, z)[0] / onFloor(picture, 1.5, 0)[0]);
    expectNear(across, [0, 0.55, 1], 0.15);
  });

  it('dims the ambient term of the classic models, and not twice under an occlusion map', async () => {
    const under = async (floor) =>
      onFloor(await renderHdr(floorUnder([ballAbove()], { ambient: grey(1), floor })), 0, 0)[0];
    const plain = await under({ diffuse: grey(1) });
    expect(plain).toBeGreaterThan(1 - hiddenAt(0) - 0.03);
    expect(plain).toBeLessThan(0.85);
    const occlusionMap = new Texture(paint(1, 1, () => grey(102)));
    expectNear([await under({ diffuse: grey(1), occlusionMap })], [0.4], 0.01);
  });

  /** A wall that faces the camera over a wide floor, under a sky that is black below the horizon. */
  const wallOver = (wall, floor, camera) =>
    stage([shown(plane({ size: 200 }), floor), shown(box({ size: [0.2, 0.2, 0.2] }), wall, { position: [0, 1, 0] })], {
      sky: skyOf(([, y]) => (y > 0 ? 1 : 0)),
      ambient: grey(0),
      camera: { ...HEAD_ON, height: 0.4, position: [0, 1, 5], target: [0, 1, 0], ...camera },
      settings: { shadows: true },
    });

  it("lights a wall with half the floor's light", async () => {
    const picture = await renderHdr(wallOver(matt(grey(1)), matt([0.8, 0.4, 0])));
    expectNear(pixelAt(picture, 32, 24), [0.5 + 0.4, 0.5 + 0.2, 0.5, 1], 0.04);
  });

  it('shows a metal the pattern of the floor that it stands on, though its tilted box reaches below that', async () => {
    const halves = new Texture(
      paint(2, 1, (x) => (x ? [0, 0, 255] : [255, 0, 0])),
      { filter: 'nearest' },
    );
    const chrome = { model: 'ggx', diffuse: grey(1), metallic: 1, roughness: 0 };
    const children = [
      shown(plane({ size: 8 }), { ...matt(grey(1)), map: halves }),
      shown(sphere({ radius: 0.5 }), chrome, { position: [0, 0.5, 0], rotation: [45, 0, 45] }),
    ];
    const camera = { ...HEAD_ON, height: 1, position: [0, 0.5, 5], target: [0, 0.5, 0] };
    const picture = await renderHdr(
      stage(children, { sky: EVEN, ambient: grey(0), camera, settings: { size: [64, 64], shadows: true } }),
    );
    const [left, right] = [16, 48].map((x) => pixelAt(picture, x, 44));
    expect(left[0]).toBeGreaterThan(0.6 + left[2]);
    expect(right[2]).toBeGreaterThan(0.6 + right[0]);
  });

  it('is not occluded by its own face, however its normals lean', async () => {
    const mesh = plane({ size: 4 });
    mesh.update({ normals: mesh.normals.map((_, i) => [0.6, 0.8, 0][i % 3]) });
    const scene = stage([shown(mesh, matt(grey(1)), { rotation: [60, 0, 0] })], {
      sky: EVEN,
      ambient: grey(0),
      camera: HEAD_ON,
    });
    const [open, shadowed] = [await renderHdr(scene, { shadows: false }), await renderHdr(scene, { shadows: true })];
    const middle = [open.width / 2, open.height / 2];
    expect(pixelAt(open, ...middle)[0]).toBeGreaterThan(0.9);
    expectNear(pixelAt(shadowed, ...middle), pixelAt(open, ...middle), 0.015);
  });

  const product = (mesh, material, options) =>
    new Scene({ children: [shown(mesh, material)], settings: { size: [SIDE, SIDE] }, ...options });

  it('gives back a base colour in the studio, and tells the faces of a cube apart', async () => {
    for (const color of [
      [128, 128, 128],
      [200, 80, 60],
      [40, 60, 120],
    ]) {
      const diffuse = `#${color.map((part) => part.toString(16)).join('')}`;
      expectNear(
        pixelAt(await render(product(sphere(), { model: 'ggx', roughness: 0.7, diffuse })), 64, 64),
        [...color, 255],
        5,
      );
    }
    const cube = await render(product(box(), { diffuse: '#c0c0c0' }));
    const [top, left, right] = [
      [64, 28],
      [38, 76],
      [90, 76],
    ].map((at) => pixelAt(cube, ...at)[0]);
    expect(Math.min(top - left, left - right)).toBeGreaterThan(12);
  });

  it("lets the ground's shadow fade out inside the picture, also on no background", async () => {
    const picture = await render(product(box(), {}, { background: 'transparent' }), { ground: true });
    const alphas = (test) =>
      pixelsOf(picture)
        .filter(test)
        .map((at) => pixelAt(picture, ...at)[3]);
    expect(Math.max(...alphas((at) => at.some((side) => side === 0 || side === SIDE - 1)))).toBeLessThanOrEqual(1);
    expect(alphas(() => true).filter((alpha) => alpha > 10 && alpha < 200).length).toBeGreaterThan(400);
  });

  it('mirrors a model in the ground, on its own side', async () => {
    const post = (x, diffuse) =>
      shown(square(), { model: 'unlit', diffuse }, { position: [x, 1, 0], scale: [0.4, 1, 1] });
    const camera = new Camera({ position: [0, 2, 8], target: [0, 0, 0] });
    const scene = stage([post(-0.6, [1, 0, 0]), post(0.6, [0, 1, 0])], {
      camera,
      background: grey(0),
      settings: { size: [SIDE, SIDE], shadows: true, ground: true },
    });
    const picture = await renderHdr(scene, { groundReflection: 0.5 });
    const [left, right] = [54, 74].map((x) => pixelAt(picture, x, 66));
    expect([left[1], right[0]]).toEqual([0, 0]);
    expect(Math.min(left[0], right[1])).toBeGreaterThan(0.3);
    expect(pixelAt(picture, 54, 80)[0]).toBeLessThan(left[0] / 2);
    expect(pixelAt(await renderHdr(scene), 54, 66)[0]).toBe(0);
  });
});

const stillLifeUnder = (sky) =>
  stage(stillLife({ model: 'ggx', roughness: 0.4 }), {
    sky,
    rig: 'studio',
    ambient: undefined,
    settings: { shadows: true },
  });
backendsAgree('a still life under daylight', () => stillLifeUnder(new Sky({ clouds: 0 })), { tolerance: 5 });

it('draws the same picture whatever was drawn before', async () => {
  const scene = stillLifeUnder(EVEN);
  const first = await cpu.render(scene);
  const ball = scene.children[1];
  const { position } = ball;
  ball.position = [2, 3, 0];
  await cpu.render(scene);
  ball.position = position;
  await expectSameBytes(await cpu.render(scene), first);
});

it('is explained by the probe as it is drawn', async () => {
  for (const scene of [
    stillLifeUnder(EVEN),
    stillLifeUnder(undefined),
    stage([...stillLife(), sun()], { settings: { shadows: true } }),
  ]) {
    const picture = await cpu.renderHdr(scene);
    for (const at of [
      [20, 30],
      [32, 36],
      [44, 26],
    ])
      expectNear([...(await probe(scene, ...at)).color, 1], pixelAt(picture, ...at), 0.004);
  }
});

it('finds the same sun in a panorama and in the faces of a cube', async () => {
  const toSun = unit([0.5, 0.7, -0.4]);
  const radiance = (direction) => 0.1 + 1000 * Math.exp((dot(unit(direction), toSun) - 1) / 0.0005);
  const cube = [
    (s, t) => [1, -t, -s],
    (s, t) => [-1, -t, s],
    (s, t) => [s, 1, t],
    (s, t) => [s, -1, -t],
    (s, t) => [s, -t, 1],
    (s, t) => [-s, -t, -1],
  ];
  const faces = cube.map((face) =>
    paint(128, 128, (x, y) => grey(radiance(face((x + 0.5) / 64 - 1, (y + 0.5) / 64 - 1))), Float32Array),
  );
  for (const sky of [skyOf(radiance), new Sky({ faces })]) {
    const [{ toLight, illuminance }] = (await probe(floorUnder([ballAbove()], { sky }), 5, 5)).lights;
    expectNear(toLight, toSun, 0.01);
    // Its integral is 2 pi times its peak times its width, and one lux shows as a radiance of 1 over pi steradians.
    expectNear([illuminance], [1000 * 2 * 0.0005], 0.05);
  }
});
