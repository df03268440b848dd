import { it } from 'vitest';
import { Texture, WRAPS } from '../../src/node/index.ts';
import { backendsAgree, drawsAsRayCast, onEachBackend } from './support/backends.ts';
import { expectNear, expectPicture, paint, pixelAt, pixelsOf } from './support/pictures.ts';
import { ball, GLOSSY, HEAD_ON, lamp, shown, square, stage, sun, unlit } from './support/scenes.ts';
import { encode, grey, mul, seeded, unit } from './support/vectors.ts';

function noise(seed, options = {}, low = 0, high = 255) {
  const random = seeded(seed);
  const picture = paint(4, 3, () => [0, 1, 2].map(() => low + random() * (high - low)));
  return new Texture(picture, options);
}

const TURNED = { offset: [0.3, -0.45], scale: [1.6, -1.3], rotation: 30 };

function panel(material, { mesh = square(), node = {}, colorSpace = 'srgb' } = {}) {
  const shownPanel = shown(mesh, { ...GLOSSY, ...material }, { rotation: [-25, 15, 0], ...node });
  return stage([shownPanel, sun({ intensity: 0.3 }), lamp({ position: [0.8, 1.4, 2], intensity: 2 })], {
    camera: { position: [0.2, 1, 2.8] },
    settings: { colorSpace },
  });
}

for (const [i, wrapU] of WRAPS.entries()) {
  const wrapV = WRAPS[(i + 1) % WRAPS.length];
  drawsAsRayCast(`a turned map that wraps by ${wrapU} and ${wrapV}`, () =>
    panel({ map: noise(1, { ...TURNED, wrapU, wrapV }) }),
  );
}

drawsAsRayCast('square texels', () => panel({ map: noise(1, { ...TURNED, filter: 'nearest' }) }));
drawsAsRayCast('a map that is mixed in', () => panel({ map: noise(2), mapMix: 0.3 }));

for (const colorSpace of ['srgb', 'none']) {
  drawsAsRayCast(`five maps, each placed in its own way, with the colour space ${colorSpace}`, () => {
    const maps = {
      map: noise(3),
      specularMap: noise(4, TURNED),
      shininessMap: noise(5, { rotation: 90 }),
      emissiveMap: noise(6, { uvSet: 1 }),
      occlusionMap: noise(7, { wrapU: 'clamp', offset: [0.2, 0] }),
    };
    const mesh = square({ uvs2: [1, 0.2, 0.9, 1, 0, 0.8, 0, 0], colors: [1, 1, 1, 1, 0.5, 1, 0.5, 1, 1, 1, 1, 0.5] });
    const material = { ...maps, emissive: [0.1, 0.2, 0.3], ambient: [2, 2, 1], occlusionStrength: 0.8 };
    return panel(material, { mesh, colorSpace });
  });
}

drawsAsRayCast('one picture as a colour and as numbers', () => {
  const texture = noise(8);
  return panel({ map: texture, shininessMap: texture });
});

function tilts(options) {
  const random = seeded(9);
  const normal = () => unit([random() - 0.5, random() - 0.5, 0.8]).map((part) => (part + 1) * 127.5);
  return new Texture(paint(4, 4, normal), options);
}

drawsAsRayCast('a normal map', () => panel({ normalMap: tilts(), normalScale: 1.5 }));
drawsAsRayCast('a turned normal map on a mirrored mesh without normals', () =>
  panel({ normalMap: tilts(TURNED) }, { mesh: square({ normals: undefined }), node: { scale: [-1, 1, 1] } }),
);
drawsAsRayCast('a normal map from behind', () => panel({ normalMap: tilts() }, { node: { rotation: [-25, 190, 0] } }));
drawsAsRayCast('a bump map', () => panel({ bumpMap: noise(10), bumpScale: 20 }));
drawsAsRayCast('a turned bump map over a normal map', () =>
  panel({ bumpMap: noise(10, TURNED), bumpScale: -15, normalMap: tilts() }),
);

backendsAgree('maps that wrap around a ball', () =>
  panel({ map: noise(11), normalMap: tilts(), specularMap: noise(12) }, { mesh: ball(1) }),
);

const checks = (width, height) => paint(width, height, (x, y) => grey((x + y) % 2 ? 255 : 0));

onEachBackend(({ render }) => {
  const facing = (material, children = [], settings = {}) =>
    stage([shown(square(), material), ...children], { camera: HEAD_ON, settings: { size: [16, 16], ...settings } });

  it.each([
    [256, 256],
    [200, 120],
    [255, 129],
    [1024, 1],
  ])('shrinks black and white checks of %dx%d to half of the light', async (width, height) => {
    const scene = facing(unlit(grey(1), { map: new Texture(checks(width, height)) }), [], { colorSpace: 'srgb' });
    const half = paint(16, 16, () => grey(255 * encode(0.5)));
    await expectPicture(await render(scene), half, { share: 0 });
  });

  it('keeps the last row and column of a picture with odd sides in its mip levels', async () => {
    const corner = paint(3, 3, (x, y) => grey(x === 2 || y === 2 ? 255 : 0));
    const scene = facing(unlit(grey(1), { map: new Texture(corner, { scale: [99, 99] }) }));
    expectNear(pixelAt(await render(scene), 8, 8), grey((255 * 5) / 9), 2);
  });

  it.each([1, 1.5, 2, 2.25, 3])('reads mip level %d where a pixel is as wide as its texels', async (level) => {
    // Stripes four texels wide are whole at levels 1 and 2, and grey at level 3. Here every pixel is in a white one.
    const stripes = paint(8, 8, (x) => grey(x < 4 ? 255 : 0));
    const map = new Texture(stripes, { scale: [0, 2 * 2 ** level], offset: [0.25, 0] });
    const expected = 255 - 127.5 * Math.max(level - 2, 0);
    expectNear(pixelAt(await render(facing(unlit(grey(1), { map }))), 8, 8), grey(expected), 2);
  });

  it('gives back every byte of a picture that is drawn texel for pixel', async () => {
    const ramp = paint(16, 16, (x, y) => [y * 16 + x, 255 - y * 16 - x, x * 16 + y]);
    const scene = facing(unlit(grey(1), { map: new Texture(ramp) }), [], { colorSpace: 'srgb' });
    await expectPicture(await render(scene), ramp, { tolerance: 1, share: 0 });
  });

  it('tilts a bump map that rises to the right and upwards by its slope', async () => {
    // White is a hundredth of the width high at a scale of 1, and the ramp climbs to 248 in 31 of 32 texels.
    const ramp = paint(32, 32, (x, y) => grey(x * 6 + (31 - y) * 2));
    const scene = facing({ bumpMap: new Texture(ramp), bumpScale: 100 }, [], { size: [32, 32] });
    const normal = unit([(-6 * 32) / 255, (-2 * 32) / 255, 1]);
    const expected = mul(normal, 127.5).map((part) => part + 127.5);
    expectNear(pixelAt(await render(scene, { view: 'normal' }), 16, 16), expected, 1);
  });

  it('leaves a map out on a mesh without UVs', async () => {
    const bare = shown(square({ uvs: undefined }), unlit([0.2, 0.4, 0.8], { map: noise(1), normalMap: tilts() }));
    const picture = await render(stage([bare], { camera: HEAD_ON, settings: { size: [4, 4] } }));
    for (const at of pixelsOf(picture)) expectNear(pixelAt(picture, ...at), [51, 102, 204], 0);
  });

  it('lights a mesh whose UVs are all the same as if it had no normal map', async () => {
    const flat = new Texture(paint(1, 1, () => [128, 128, 255]));
    const mesh = square({ uvs: Array(8).fill(0.5) });
    await expectPicture(await render(panel({ normalMap: flat }, { mesh })), await render(panel({})));
  });
});
