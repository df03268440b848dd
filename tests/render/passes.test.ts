// What image passes and the outputs other than bytes give, against answers worked out by hand.
import { expect, it } from 'vitest';
import { Material, plane, probe, Scene, Sky, shader, Texture } from '../../src/node/index.ts';
import { onEachBackend } from './support/backends.ts';
import { expectNear, expectPicture, paint, pixelAt, pixelsOf } from './support/pictures.ts';
import { ball, HEAD_ON, shown, square, stage, stillLife, sun, unlit } from './support/scenes.ts';
import { grey } from './support/vectors.ts';

const SRGB = { colorSpace: 'srgb', size: [16, 16] };
const mean = (picture, part) =>
  pixelsOf(picture).reduce((sum, at) => sum + pixelAt(picture, ...at)[part], 0) / (picture.width * picture.height);

onEachBackend(({ render, renderHdr }) => {
  it('gives linear light above 1, exposed and not tone-mapped, over the background', async () => {
    const lamp = shown(square(), unlit([8, 2, 0.25]), { position: [-1, 0, 0] });
    const settings = { ...SRGB, toneMapping: 'neutral', exposure: 2, antialias: true };
    const picture = await renderHdr(stage([lamp], { camera: HEAD_ON, settings }));
    expect(picture.data).toBeInstanceOf(Float32Array);
    expectNear(pixelAt(picture, 3, 8), [16, 4, 0.5, 1], 1e-6);
    expectNear(pixelAt(picture, 12, 8), [0.2, 0.4, 0.6, 1], 1e-6);
  });

  it('gives linear light with straight alpha, also when it is supersampled', async () => {
    const pane = shown(square(), unlit([8, 2, 0.25], { opacity: 0.25 }));
    const scene = stage([pane], { camera: HEAD_ON, background: 'transparent', settings: SRGB });
    for (const supersample of [1, 3])
      expectNear(pixelAt(await renderHdr(scene, { supersample }), 8, 8), [8, 2, 0.25, 0.25], 0.01);
  });

  it.each([2, 3, 8])('averages %d times as many pixels each way, in linear light', async (supersample) => {
    // One white texel in each pixel's square of texels.
    const dots = paint(16 * supersample, 16 * supersample, (x, y) =>
      grey(x % supersample || y % supersample ? 0 : 255),
    );
    const scene = stage([shown(square(), unlit(grey(1), { map: new Texture(dots) }))], {
      camera: HEAD_ON,
      settings: SRGB,
    });
    const encoded = { 2: 137, 3: 94, 8: 34 }[supersample];
    await expectPicture(
      await render(scene, { supersample }),
      paint(16, 16, () => grey(encoded)),
      { tolerance: 1, share: 0 },
    );
  });

  it('averages dim light before it is rounded to bytes', async () => {
    // Half of each pixel has 0.8 of a step. The mean rounds to 0, where the mean of rounded halves would round to 1.
    const stripes = paint(32, 32, (x) => grey(x % 2 ? 0 : 255));
    const material = unlit(grey(0.8 / 255), { map: new Texture(stripes) });
    const scene = stage([shown(square(), material)], { camera: HEAD_ON, settings: { size: [16, 16] } });
    expectNear(pixelAt(await render(scene, { supersample: 2 }), 8, 8), [0, 0, 0], 0);
  });

  it.each([false, true])(
    'keeps the coverage of a cut-out whose holes are far below a pixel, with antialias %s',
    async (antialias) => {
      const wires = paint(512, 512, (x, y) => [255, 255, 255, x % 8 && y % 8 ? 0 : 255]);
      const mesh = shown(square(), unlit(grey(1), { map: new Texture(wires) }));
      const scene = stage([mesh], { camera: HEAD_ON, background: grey(0), settings: { size: [36, 36], antialias } });
      expect(Math.abs(mean(await render(scene), 0) / 255 - 15 / 64)).toBeLessThan(antialias ? 0.015 : 0.06);
    },
  );

  it('leaves a shrunk cut-out whole where all of it passes the test', async () => {
    const material = unlit(grey(1), {
      map: new Texture(paint(256, 256, () => [255, 255, 255, 160])),
      alphaMode: 'mask',
    });
    const scene = stage([shown(square(), material)], {
      camera: HEAD_ON,
      settings: { size: [12, 12], antialias: true },
    });
    expect(mean(await render(scene), 0)).toBe(255);
  });

  it('makes a sky of a picture that is cut into several strips', async () => {
    const sky = new Sky({ picture: paint(1500, 750, (_, y) => [y / 750, 1 - y / 750, 3], Float32Array) });
    const scene = stage([], {
      sky,
      camera: { position: [0, 0, 0], target: [0, 0, -1], fov: 90 },
      settings: { size: [3, 201] },
    });
    const picture = await renderHdr(scene);
    for (let row = 0; row < 201; row++) {
      const down = 0.5 + Math.atan(((row + 0.5) / 201) * 2 - 1) / Math.PI;
      expectNear(pixelAt(picture, 1, row), [down, 1 - down, 3], 0.012);
    }
  });

  it.each([0, 25])(
    'lets the latest of 300 coincident layers decide, when they are tilted by %d degrees',
    async (tilt) => {
      const mesh = square();
      const [blue, red] = [unlit([0, 0, 1]), unlit([1, 0, 0])].map(
        (options) => new Material({ ...options, opacity: 0.5 }),
      );
      // The first is red too, so that the red batch is drawn before the blue one.
      const layers = Array.from({ length: 300 }, (_, i) =>
        shown(mesh, i === 0 || i >= 288 ? red : blue, { rotation: [tilt, 0, 0], scale: 2 }),
      );
      const scene = stage(layers, {
        camera: HEAD_ON,
        background: grey(0),
        settings: { size: [8, 8], antialias: true },
      });
      await expectPicture(
        await render(scene),
        paint(8, 8, () => [255, 0, 0]),
        { tolerance: 1, share: 0 },
      );
    },
  );

  it.each(['#ffffff', '#c8b8a0'])("gives the ground's shadow the alpha that a page of %s needs", async (page) => {
    const build = (background) =>
      stage([shown(ball()), sun()], { background, settings: { ...SRGB, size: [64, 48], shadows: true, ground: true } });
    const [opaque, clear] = [await render(build(page)), await render(build('transparent'))];
    const paper = pixelAt(opaque, 0, 0);
    const shadow = pixelsOf(clear).filter((at) => pixelAt(clear, ...at)[3] > 0 && pixelAt(clear, ...at)[3] < 255);
    expect(shadow.length).toBeGreaterThan(50);
    for (const at of shadow) {
      const through = 1 - pixelAt(clear, ...at)[3] / 255;
      expectNear(
        paper.slice(0, 3).map((part) => Math.round(part * through)),
        pixelAt(opaque, ...at).slice(0, 3),
        page === '#ffffff' ? 1 : 3,
      );
    }
  });

  it('takes the same number from outside a model for the picture and for the probe', async () => {
    let brightness = 0.5;
    const model = ({ cosLight }) => ({ diffuse: shader.mul(cosLight, brightness), specular: 0 });
    const wall = shown(square(), { model, diffuse: grey(1) });
    const scene = stage([wall, sun({ direction: [0, 0, -1], intensity: 1 })], { camera: HEAD_ON, ambient: grey(0) });
    expectNear(pixelAt(await render(scene), 32, 24), grey(127.5), 0.5);
    brightness = 0.25;
    expectNear((await probe(scene, 32, 24)).color, grey(0.5), 1e-6);
    expectNear(pixelAt(await render(scene, { viewer: 'infinite', terms: ['diffuse'] }), 32, 24), grey(127.5), 0.5);
  });

  it("writes nothing into the scene's nodes", async () => {
    const scene = stage([...stillLife(), sun()]);
    const fields = () => scene.descendants().map((node) => Object.entries(node).map(([, value]) => value));
    const before = fields();
    await render(scene);
    expect(fields().every((values, i) => values.every((value, j) => value === before[i][j]))).toBe(true);
  });

  it('follows nodes that moved while another reader of the scene looked', async () => {
    const tiles = Array.from({ length: 9 }, (_, i) =>
      shown(plane({ size: 0.4 }), unlit([i / 8, 1, 0]), { position: [i * 0.4 - 1.6, 0, 0] }),
    );
    const scene = stage(tiles);
    await render(scene);
    for (const moved of [[0], [1, 2, 3]]) {
      for (const index of moved) {
        tiles[index].position = [index * 0.4 - 1.6, 0.5, 0];
        await probe(scene, 0, 0);
      }
      const picture = await render(scene);
      const copy = new Scene({ camera: scene.camera, background: scene.background, settings: scene.settings.values });
      for (const { mesh, material, position } of tiles) copy.add(shown(mesh, material, { position }));
      await expectPicture(picture, await render(copy), { tolerance: 0, share: 0 });
      await render(scene);
    }
  });
});
