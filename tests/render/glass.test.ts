import { expect, it } from 'vitest';
import { Light, namedMaterial, plane, probe, Sky, Texture } from '../../src/node/index.ts';
import { backendsAgree, cpu, onEachBackend } from './support/backends.ts';
import { expectNear, paint, pixelAt } from './support/pictures.ts';
import { ball, HEAD_ON, shown, square, stage, stillLife, sun, unlit } from './support/scenes.ts';
import { encode, grey, mul, radians } from './support/vectors.ts';

const BLACK_SKY = { intensity: 0, visible: false };
const GLASS = { model: 'ggx', diffuse: grey(1), roughness: 0, transmission: 1, doubleSided: false };
/** What one surface passes head on, by Fresnel. */
const PASSED = 0.96;
const SIDE = 100;

const scene = (children, options = {}) =>
  stage(children, {
    camera: HEAD_ON,
    sky: new Sky(BLACK_SKY),
    ambient: grey(0),
    settings: { size: [SIDE, SIDE] },
    ...options,
  });
const pane = (material = {}, options = {}) => shown(square(), { ...GLASS, ...material }, options);
const wall = (material) => shown(square(), material, { position: [0, 0, -3] });
const WHITE_WALL = unlit(grey(1));
/** Its colour tells how far right a point is. */
const RAMP = unlit(grey(1), {
  map: new Texture(
    paint(256, 1, (x) => grey(x)),
    { wrapU: 'clamp' },
  ),
});
const EDGE = unlit(grey(1), {
  map: new Texture(
    paint(2, 1, (x) => grey(x * 255)),
    { filter: 'nearest' },
  ),
});

onEachBackend(({ render, renderHdr }) => {
  const middle = async (children, options) => pixelAt(await renderHdr(scene(children, options)), SIDE / 2, SIDE / 2);

  it('tints what is behind it by its colour, and also the background', async () => {
    const tint = [0.8, 0.4, 0.1];
    expectNear(await middle([pane({ diffuse: tint }), wall(WHITE_WALL)]), [...mul(tint, PASSED), 1], 0.005);
    expectNear(await middle([pane({ diffuse: tint })]), [...mul(mul(tint, PASSED), [0.2, 0.4, 0.6]), 1], 0.005);
  });

  it('shows a wall undimmed up to the rim of a small pane, however it blurs', async () => {
    for (const roughness of [0, 0.3]) {
      const picture = await renderHdr(
        scene([pane({ roughness }, { scale: 0.03, position: [0.2, 0.1, 0] }), wall(WHITE_WALL)]),
      );
      const reds = picture.data.filter((_, i) => i % 4 === 0);
      expect(reds.some((red) => red < 0.99)).toBe(true);
      expect(Math.min(...reds)).toBeGreaterThan(PASSED - 0.02);
    }
  });

  it("deepens its colour with the thickness, which the node's scale multiplies", async () => {
    const volume = { thickness: 0.5, attenuationDistance: 0.5, attenuationColor: [0.5, 1, 0.8] };
    for (const scale of [1, 2]) {
      const expected = volume.attenuationColor.map((part) => PASSED * part ** scale);
      expectNear(await middle([pane(volume, { scale }), wall(WHITE_WALL)]), [...expected, 1], 0.005);
    }
  });

  it("bends light by Snell's law, and each colour by its own index", async () => {
    const turned = { rotation: [0, 40, 0] };
    const slab = { thickness: 1.5, ior: 1.6, specularStrength: 0 };
    const [straight] = await middle([pane({ ...slab, thickness: 0 }, turned), wall(RAMP)]);
    const seenThrough = (ior) => straight - (1.5 * Math.sin(radians(40) - Math.asin(Math.sin(radians(40)) / ior))) / 2;
    expectNear([straight], [0.505], 0.005);
    expectNear(await middle([pane(slab, turned), wall(RAMP)]), [...grey(seenThrough(1.6)), 1], 0.005);
    // An Abbe number of 2 parts red from blue by (n - 1) / 2.
    const parted = await middle([pane({ ...slab, dispersion: 10 }, turned), wall(RAMP)]);
    expectNear(parted, [...[1.45, 1.6, 1.75].map(seenThrough), 1], 0.005);
  });

  it('blurs an edge the more the rougher it is, and keeps its mean', async () => {
    const beside = async (roughness) => {
      const picture = await renderHdr(scene([pane({ roughness, specularStrength: 0 }), wall(EDGE)]));
      return [47, 52].map((x) => pixelAt(picture, x, 50)[0]);
    };
    const [clear, misty, frosted] = [await beside(0), await beside(0.4), await beside(0.8)];
    expectNear(clear, [0, 1], 0.002);
    expect(misty[0]).toBeGreaterThan(0.05);
    expect(frosted[0]).toBeGreaterThan(misty[0] + 0.1);
    expectNear([frosted[0] + frosted[1]], [1], 0.05);
  });

  it('shows glass behind glass, in either order', async () => {
    const panes = [pane({ diffuse: [1, 0.5, 1] }), pane({ diffuse: [1, 1, 0.25] }, { position: [0, 0, -1] })];
    for (const children of [panes, panes.toReversed()]) {
      const copies = children.map(({ material, position }) => shown(square(), material, { position }));
      expectNear(await middle([...copies, wall(WHITE_WALL)]), [...mul([1, 0.5, 0.25], PASSED ** 2), 1], 0.005);
    }
  });

  it('shows blended surfaces on either side of it, each once', async () => {
    const veil = (z) => shown(square(), unlit(grey(0), { opacity: 0.5 }), { position: [0, 0, z] });
    expectNear(await middle([veil(1), pane(), veil(-1), wall(WHITE_WALL)]), [...grey(PASSED / 4), 1], 0.005);
  });

  it('does not blur what stands in front of it', async () => {
    const post = shown(square(), unlit(grey(5)), { position: [-0.3, 0, 1], scale: [0.25, 1, 1] });
    expectNear(await middle([post, pane({ roughness: 0.7 }), wall(unlit(grey(0)))]), [0, 0, 0, 1], 0.005);
  });

  it('keeps its look and its reflection over a transparent background', async () => {
    const sky = new Sky({ picture: paint(16, 8, () => grey(4), Float32Array), visible: false });
    const options = { sky, settings: { size: [8, 8], colorSpace: 'srgb' } };
    const over = async (background) =>
      pixelAt(await render(scene([pane({ diffuse: grey(0.3) })], { ...options, background })), 4, 4);
    const [red, , , alpha] = mul(await over('transparent'), 1 / 255);
    expectNear([red * alpha], [encode(0.04 * 4)], 0.015);
    expectNear([red * alpha + 1 - alpha], [encode(0.04 * 4 + 0.3 * PASSED)], 0.015);
    expectNear(await over(grey(1)), [...grey(255 * encode(0.04 * 4 + 0.3 * PASSED)), 255], 2);
  });

  it('casts a shadow of its own colour', async () => {
    const picture = await renderHdr(underStainedGlass());
    expectNear(pixelAt(picture, 50, 50), [0.96, 0.48, 0, 1], 0.07);
    expectNear(pixelAt(picture, 5, 50), [1, 1, 1, 1], 0.01);
  });

  it("dims a lamp's light by the angle of its ray, in any face of the lamp's cube", async () => {
    const floor = shown(plane({ size: 12 }), { model: 'lambert', diffuse: grey(1) });
    const light = new Light({ position: [-3, 4, 0], attenuation: [1, 0, 0] });
    const options = { camera: { ...HEAD_ON, position: [0, 2, 4] }, settings: { size: [SIDE, SIDE], shadows: true } };
    const glass = shown(plane({ size: 12 }), { ...GLASS, thickness: 0.1 }, { position: [0, 3, 0] });
    const [red] = pixelAt(await renderHdr(scene([floor, glass, light], options)), 50, 50);
    // The ray meets the glass and the floor at a cosine of 0.8, where Fresnel's share is still 4%.
    expect(red).toBeCloseTo(0.8 * 0.8 * PASSED, 1);
  });
});

/** The camera looks in between the glass and the floor. */
function underStainedGlass() {
  const floor = shown(plane({ size: 8 }), { model: 'lambert', diffuse: grey(1) });
  const glass = shown(plane({ size: 1 }), { ...GLASS, diffuse: [1, 0.5, 0] }, { position: [0, 3, 0] });
  const light = new Light({ type: 'directional', direction: [0, -1, 0] });
  const camera = { ...HEAD_ON, position: [0, 2, 4] };
  return scene([floor, glass, light], { camera, settings: { size: [SIDE, SIDE], shadows: true } });
}

/** It has no inside, for the same reason as the still life's box. */
const glassBall = (changes) =>
  shown(ball(0.7), namedMaterial('glass', { ...changes, doubleSided: false }), { position: [0, 0, 1.5] });
const lit = (changes) => stage([...stillLife(), glassBall(changes), sun()], { sky: new Sky({ clouds: 0 }) });
backendsAgree('a clear ball', () => lit({}), { tolerance: 6 });
backendsAgree('a frosted ball', () => lit({ roughness: 0.5, diffuse: [1, 0.7, 0.5], dispersion: 3 }), { tolerance: 6 });

it('is explained by the probe as it is drawn', async () => {
  for (const built of [lit({}), lit({ roughness: 0.5, diffuse: [1, 0.7, 0.5] }), underStainedGlass()]) {
    const picture = await cpu.renderHdr(built);
    const [x, y] = [picture.width / 2, picture.height / 2 + 4];
    const { color } = await probe(built, x, y);
    expect(Math.max(...color)).toBeGreaterThan(0.05);
    expectNear([...color, 1], pixelAt(picture, x, y), 0.005);
  }
});
