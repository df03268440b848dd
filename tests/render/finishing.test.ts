// Filtering at a slant, specular anti-aliasing, tone curves and bloom.
import { expect, it } from 'vitest';
import { Light, plane, Sky, sphere, Texture } from '../../src/node/index.ts';
import { MAP_SLOTS } from '../../src/scene/material.ts';
import { backendsAgree, onEachBackend } from './support/backends.ts';
import { expectNear, expectSameBytes, paint, pixelAt, pixelsOf } from './support/pictures.ts';
import { ball, HEAD_ON, lamp, shown, square, stage, sun, unlit } from './support/scenes.ts';
import { grey } from './support/vectors.ts';

const totalOf = (picture) => pixelsOf(picture).reduce((sum, at) => sum + pixelAt(picture, ...at)[0], 0);

onEachBackend(({ render, renderHdr }) => {
  it('keeps stripes that run away from the eye sharp, and averages those that cross', async () => {
    const floor = (stripe, options) => {
      const map = new Texture(
        paint(256, 256, (x, y) => grey(stripe(x, y) ? 255 : 0)),
        options,
      );
      const glowing = { model: 'ggx', diffuse: grey(0), specularStrength: 0, emissive: grey(1), emissiveMap: map };
      const camera = { ...HEAD_ON, position: [0, 0.5, 5] };
      return renderHdr(stage([shown(plane({ size: 2 }), glowing)], { camera, settings: { size: [128, 128] } }));
    };
    const row = (picture) => Array.from({ length: 64 }, (_, x) => pixelAt(picture, 32 + x, 64)[0]);
    const contrast = (picture) => Math.max(...row(picture)) - Math.min(...row(picture));
    const lengthwise = (x) => x & 4;
    expect(contrast(await floor(lengthwise))).toBeGreaterThan(0.95);
    expect(contrast(await floor(lengthwise, { anisotropic: false }))).toBeLessThan(0.05);
    expectNear(row(await floor((_, y) => y & 4)), Array(64).fill(0.5), 0.12);
  });

  it("reads an atlas only inside a triangle's own part of it, also at its anti-aliased edges", async () => {
    const atlas = paint(512, 512, (x, y) => grey(x > 250 && x < 390 && y > 120 && y < 262 ? 255 : 0));
    const chart = square({ uvs: [0.5, 0.5, 0.75, 0.5, 0.75, 0.75, 0.5, 0.75] });
    const tile = shown(chart, unlit(grey(1), { map: new Texture(atlas, { mipmaps: false }) }), {
      scale: 0.1,
      rotation: [0, 0, 20],
    });
    const picture = await render(stage([tile], { camera: HEAD_ON, background: grey(1) }), { antialias: true });
    expect(Math.min(...picture.data)).toBe(255);
  });

  it('keeps the highlight of a small polished ball steady as it moves', async () => {
    const totals = [];
    for (const x of [0, 0.013, 0.027, 0.04, 0.052]) {
      const chrome = { model: 'ggx', diffuse: grey(1), metallic: 1, roughness: 0 };
      const children = [
        shown(sphere({ radius: 0.5 }), chrome, { position: [x, x / 3, 0] }),
        new Light({ type: 'directional', direction: [0, 0, -1] }),
      ];
      const options = {
        camera: HEAD_ON,
        background: grey(0),
        sky: new Sky({ intensity: 0 }),
        settings: { size: [32, 32] },
      };
      totals.push(totalOf(await renderHdr(stage(children, options))));
    }
    // A mirror ball of radius r sends on an intensity of E r^2 / 4, and a white matt surface shows E / pi as 1.
    const expected = (Math.PI * 8 ** 2) / 4;
    for (const total of totals) expect(Math.abs(total / expected - 1)).toBeLessThan(0.2);
  });

  const curve = async (toneMapping, color) =>
    pixelAt(
      await render(stage([shown(square(), unlit(color))], { camera: HEAD_ON }), { toneMapping, colorSpace: 'srgb' }),
      32,
      24,
    );

  it.each([
    // The middle greys are those of the curves' own descriptions: 0.5 on AgX's display, and 0.3 through Hill's fit.
    ['agx', 128],
    ['aces', 127],
  ])('%s keeps black, puts middle grey at %d, and takes a bright red towards white', async (toneMapping, middle) => {
    expectNear(await curve(toneMapping, grey(0)), [0, 0, 0, 255], 0);
    expectNear(await curve(toneMapping, grey(0.18)), [middle, middle, middle, 255], 2);
    expectNear(await curve(toneMapping, grey(50)), [255, 255, 255, 255], 1);
    const [dim, bright] = [await curve(toneMapping, [0.5, 0, 0]), await curve(toneMapping, [40, 0, 0])];
    expect(bright[1]).toBeGreaterThan(dim[1] + 80);
  });

  const spark = (radiance) =>
    stage([shown(square(), unlit(grey(radiance)), { scale: 1 / 16 })], {
      camera: HEAD_ON,
      background: grey(0),
      settings: { size: [128, 128] },
    });

  it('spreads what is brighter than white, and neither adds light nor loses it', async () => {
    const [sharp, bloomed] = [await renderHdr(spark(21)), await renderHdr(spark(21), { bloom: 0.5 })];
    expect(pixelAt(sharp, 80, 64)[0]).toBe(0);
    const glow = [72, 80, 90].map((x) => pixelAt(bloomed, x, 64)[0]);
    expect(glow.toSorted((a, b) => b - a)).toEqual(glow);
    expect(glow[1]).toBeGreaterThan(0.01);
    expect(totalOf(bloomed) / totalOf(sharp)).toBeCloseTo(1, 1);
  });

  it('leaves a picture without such light as it is', async () => {
    await expectSameBytes(await render(spark(0.6), { bloom: 1 }), await render(spark(0.6)));
  });

  it('keeps the glow over a transparent background, also when supersampled', async () => {
    for (const supersample of [1, 2]) {
      const [onBlack] = pixelAt(await render(spark(21), { bloom: 1, supersample }), 72, 64);
      const [red, , , alpha] = pixelAt(
        await render(spark(21), { bloom: 1, supersample, background: 'transparent' }),
        72,
        64,
      );
      expect(onBlack).toBeGreaterThan(20);
      expectNear([(red * alpha) / 255], [onBlack], 2);
    }
  });
});

const noise = (seed) =>
  new Texture(paint(8, 8, (x, y) => [0, 1, 2, 3].map((part) => 120 + ((x * 37 + y * 91 + part * 53 + seed) % 110))));
const NOISES = [20, 30, 40].map(noise);
const LAYERS = {
  clearcoat: {
    clearcoat: 1,
    clearcoatRoughness: 0.4,
    clearcoatMap: noise(1),
    clearcoatNormalMap: noise(2),
    emissive: grey(0.1),
  },
  sheen: { sheenColor: [1, 0.5, 0.8], sheenRoughness: 0.6, sheenColorMap: noise(3), sheenRoughnessMap: noise(4) },
  specular: { ior: 2, specularTintMap: noise(5), specularStrengthMap: noise(6) },
  anisotropy: { metallic: 1, anisotropy: 0.9, anisotropyRotation: 30, anisotropyMap: noise(7) },
  iridescence: { metallic: 0.5, iridescence: 1, iridescenceMap: noise(8), iridescenceThicknessMap: noise(9) },
  'diffuse transmission': {
    diffuseTransmission: 0.7,
    diffuseTransmissionMap: noise(10),
    diffuseTransmissionColorMap: noise(11),
  },
};
for (const [name, layer] of Object.entries(LAYERS)) {
  const lights = () => [sun(), lamp({ position: [2, 0, -2] })];
  const children = () => [shown(ball(1.3), { model: 'ggx', doubleSided: false, ...layer }), ...lights()];
  backendsAgree(name, () => stage(children(), { sky: new Sky({ clouds: 0 }) }));
}

backendsAgree('every layer and map at once', () => {
  const maps = Object.fromEntries(
    MAP_SLOTS.map((slot, i) => [slot, new Texture(NOISES[i % 3].picture, { anisotropic: true })]),
  );
  const glass = {
    transmission: 0.7,
    thickness: 0.5,
    dispersion: 2,
    attenuationColor: [1, 0.5, 0.5],
    attenuationDistance: 1,
  };
  const material = Object.assign(
    { model: 'ggx', alphaMode: 'opaque', doubleSided: false },
    ...Object.values(LAYERS),
    glass,
    maps,
  );
  return stage([shown(ball(1.3), material), sun(), lamp()], {
    sky: new Sky({ clouds: 0 }),
    settings: { shadows: true },
  });
});
