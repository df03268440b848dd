// The path tracer against answers that are known in closed form.
import { describe, expect, it } from 'vitest';
import { box, Light, Mesh, plane, shader, sphere, Texture } from '../../src/node/index.ts';
import { HEAD_ON, shown, square, unlit } from '../render/support/scenes.ts';
import { describeGpu } from '../support/gpu.ts';
import { at, BLACK, channelOf, darkStage, mean, meanLight, rendererOf, skyOf, trace, WHITE } from './support.ts';

const matt = (albedo, others = {}) => ({ model: 'lambert', diffuse: [albedo, albedo, albedo], ...others });
const GLASS = { model: 'ggx', diffuse: WHITE, metallic: 0, roughness: 0, transmission: 1, thickness: 1 };
const CLOSE_UP = { ...HEAD_ON, height: 0.002 };
const FROM_ABOVE = {
  projection: 'orthographic',
  height: 0.002,
  position: [0, 0.5, 0],
  target: [0, 0, 0],
  up: [0, 0, -1],
};

function expectWithin(value, expected, share) {
  expect(Math.abs(value / expected - 1), `${value} for ${expected}`).toBeLessThan(share);
}

describe('in a furnace', () => {
  const sky = skyOf(() => 1);
  const inFurnace = (material) => darkStage([shown(sphere({ radius: 1.05 }), material)], { sky });

  it.each([
    ['a matt ball', matt(1), 0.01],
    ['rough metal', { model: 'ggx', diffuse: WHITE, metallic: 1, roughness: 0.7 }, 0.015],
    ['plastic', { model: 'ggx', diffuse: WHITE, metallic: 0, roughness: 0.3 }, 0.015],
    ['solid glass', GLASS, 0.01],
    ['frosted glass', { ...GLASS, roughness: 0.3 }, 0.015],
    ['a thin wall of glass', { ...GLASS, thickness: 0, roughness: 0.2 }, 0.02],
    [
      'varnished velvet',
      { model: 'ggx', diffuse: WHITE, metallic: 0, clearcoat: 1, sheenColor: WHITE, sheenRoughness: 0.5 },
      0.03,
    ],
  ])('%s vanishes', async (_, material, share) => {
    expectWithin(await meanLight(inFurnace(material), { size: [16, 16], bounces: 64 }), 1, share);
  });

  it.each([
    ['a broad white highlight on white', { diffuse: WHITE, specular: WHITE, shininess: 1 }],
    [
      "a user's model that multiplies light",
      { diffuse: WHITE, model: ({ cosLight }) => ({ diffuse: shader.mul(shader.max(cosLight, 0), 50), specular: 0 }) },
    ],
  ])('%s gains nothing', async (_, material) => {
    const light = await meanLight(inFurnace(material), { size: [16, 16] });
    expect(light).toBeGreaterThan(0.7);
    expect(light).toBeLessThan(1.01);
  });
});

/** Walls that glow with 1 and return half: each bounce adds the next term of 1 + 1/2 + 1/4... */
const closedRoom = (size = 1, middle = 0) =>
  darkStage([shown(box(), matt(0.5, { emissive: WHITE }), { scale: size, position: [middle, 0, 0] })], {
    camera: { position: [middle, 0, 0], target: [middle + size, size * 0.3, size * 0.5], fov: 90 },
  });

describe('a closed room', () => {
  it('holds its glow over one less its albedo', async () => {
    expectWithin(await meanLight(closedRoom(), { bounces: 40 }), 2, 0.01);
  });

  it.each([0, 1, 2])('holds a part of that series after %d bounces', async (bounces) => {
    expectWithin(await meanLight(closedRoom(), { bounces }), 2 - 0.5 ** (bounces + 1), 0.01);
  });

  it.each([
    [1e-6, 0],
    [1e6, 0],
    [1, 5e6],
  ])('of size %d at %d lets in nothing of a bright sky', async (size, middle) => {
    const room = closedRoom(size, middle).set({ sky: skyOf(() => 1e4) });
    room.children[0].set({ rotation: [10, 20, 30] }).material.emissive = BLACK;
    expect(Math.max(...channelOf(await trace(room, { size: [24, 24] })))).toBe(0);
  });
});

/** From a point to a parallel square whose middle is straight above it, as four corners (Hamilton and Morgan 1952). */
function formFactor(halfSide, height) {
  const x = halfSide / height / Math.hypot(1, halfSide / height);
  return (4 / Math.PI) * x * Math.atan(x);
}

describe('a floor', () => {
  const floor = (material = matt(0.5)) => shown(plane({ size: 4 }), material);
  const under = (lights, options = {}) => darkStage([floor(), ...lights], { camera: FROM_ABOVE, ...options });

  it('under a glowing square gets its form factor', async () => {
    const panel = shown(plane({ size: 2 }), matt(0, { emissive: [3, 3, 3] }), { position: [0, 1, 0] });
    expectWithin(await meanLight(under([panel])), 0.5 * 3 * formFactor(1, 1), 0.01);
  });

  it('under a rectangular lamp gets the same', async () => {
    const lamp = new Light({ type: 'rectangle', width: 2, height: 2, position: [0, 1, 0], direction: [0, -1, 0] });
    expectWithin(await meanLight(under([lamp])), (0.5 * Math.PI * formFactor(1, 1)) / 4, 0.01);
  });

  it('under a bulb gets the inverse square, whatever its radius', async () => {
    const lamp = new Light({ position: [0, 2, 0], radius: 1, intensity: 8 });
    expectWithin(await meanLight(under([lamp])), (0.5 * 8) / 4, 0.01);
  });

  it('under two thousand lamps gets their sum', async () => {
    const places = Array.from({ length: 2000 }, (_, i) => [Math.sin(i) * 3, 1 + (i % 7) / 4, Math.cos(i * 1.7) * 3]);
    const lamps = places.map((position) => new Light({ position, intensity: 0.01 }));
    const expected = places.reduce((sum, [x, y, z]) => sum + (0.5 * 0.01 * y) / Math.hypot(x, y, z) ** 3, 0);
    expectWithin(await meanLight(under(lamps)), expected, 0.01);
  });

  it('under a bright cap of sky gets the square of its sine', async () => {
    const edge = (16 / 128) * Math.PI;
    const sky = skyOf((height) => (height > Math.cos(edge) ? 20 : 0));
    expectWithin(await meanLight(under([], { sky })), 0.5 * 20 * Math.sin(edge) ** 2, 0.015);
  });

  it('inside a shell that is turned inside out gets the sun', async () => {
    const { positions, indices } = box();
    const shell = new Mesh({ positions, indices: indices.toReversed() });
    const sun = () => new Light({ type: 'directional', direction: [0, -1, 0] });
    const within = (doubleSided) => under([sun(), shown(shell, matt(0, { doubleSided }), { scale: 6 })]);
    expect([await meanLight(within(false)), await meanLight(within(true))]).toEqual([expect.closeTo(0.5, 3), 0]);
  });

  it('under a see-through sheet gets what that lets pass', async () => {
    const sun = new Light({ type: 'directional', direction: [0, -1, 0] });
    const sheets = [1, 2].map((y) => shown(plane({ size: 2 }), matt(0, { opacity: 0.25 }), { position: [0, y, 0] }));
    expectWithin(await meanLight(under([sun, ...sheets])), 0.5 * 0.75 ** 2, 0.001);
  });
});

describe('a slab of glass', () => {
  const slab = (material = {}, options = {}) =>
    shown(box(), { ...GLASS, ...material }, { scale: [6, 6, 1], ...options });
  const wall = (options = {}) => shown(square(), unlit(WHITE), { position: [0, 0, -4], scale: 9, ...options });
  const seen = (nodes, options = {}) => meanLight(darkStage(nodes, { camera: CLOSE_UP }), { samples: 256, ...options });
  const through = (ior) => {
    const mirrored = ((ior - 1) / (ior + 1)) ** 2;
    return (1 - mirrored) / (1 + mirrored);
  };

  it.each([1.5, 2.4])("of index %d passes what Fresnel's equations leave, with its inner reflections", async (ior) => {
    const light = await meanLight(darkStage([slab({ ior }), wall()], { camera: CLOSE_UP, sky: skyOf(() => 0) }), {
      samples: 256,
    });
    expectWithin(light, through(ior), 0.005);
  });

  it("absorbs by Beer and Lambert's law", async () => {
    const tinted = slab({ ior: 1, attenuationColor: [0.5, 0.5, 0.5], attenuationDistance: 0.5, thickness: 7 });
    expectWithin(await seen([tinted, wall()]), 0.25, 0.005);
  });

  it('inside another of its index reflects nothing more', async () => {
    const nodes = [slab({ ior: 2 }), slab({ ior: 2 }, { scale: [5, 5, 0.5] }), wall()];
    const light = await meanLight(darkStage(nodes, { camera: CLOSE_UP, sky: skyOf(() => 0) }), { samples: 256 });
    expectWithin(light, through(2), 0.005);
  });

  it("shifts an edge behind it as Snell's law says", async () => {
    const tilt = Math.PI / 4;
    const bent = Math.asin(Math.sin(tilt) / 1.5);
    const nodes = [slab({}, { rotation: [0, 45, 0] }), wall({ position: [9, 0, -4] })];
    const scene = darkStage(nodes, { camera: { ...HEAD_ON, height: 0.01 }, sky: skyOf(() => 0) });
    const row = channelOf(await trace(scene, { size: [100, 1] }));
    const edge = (row.findIndex((light) => light > 0.5) - 50) * 0.01;
    expect(edge).toBeCloseTo(Math.sin(tilt - bent) / Math.cos(bent), 1.7);
  });
});

describe('with one lamp and nothing to bounce off', () => {
  const texture = { width: 2, height: 1, data: Uint8Array.of(255, 60, 0, 255, 20, 200, 255, 255) };
  const spot = () =>
    new Light({
      type: 'spot',
      position: [0.4, 0.3, 1],
      direction: [-0.3, -0.2, -1],
      angle: 70,
      innerAngle: 10,
      range: 4,
    });

  it.each([
    ['phong', { model: 'phong', specular: [0.3, 0.2, 0.1], shininess: 8 }],
    ['blinn-phong', { specular: WHITE, shininess: 20 }],
    ['ggx', { model: 'ggx', metallic: 0.5, roughness: 0.5, clearcoat: 0.5, clearcoatRoughness: 0.4 }],
  ])('%s is what the rasteriser draws', async (_, material) => {
    const surface = shown(square(), { ...material, map: new Texture(texture) }, { scale: 1.2 });
    const scene = darkStage([surface, spot()], { sky: skyOf(() => 0) });
    const size = [32, 32];
    const drawn = await (await rendererOf()).renderHdr(scene, { size });
    const traced = await trace(scene, { size, samples: 16 });
    expect(Math.max(...channelOf(drawn))).toBeGreaterThan(0.3);
    expect(mean([...drawn.data].map((light, i) => Math.abs(light - traced.data[i])))).toBeLessThan(0.001);
  });

  it('a coarse ball has no steps in its shadow', async () => {
    const sun = new Light({ type: 'directional', direction: [-1, -0.3, -0.2] });
    const scene = darkStage([shown(sphere({ radius: 1.6, segments: 12 }), matt(1)), sun]);
    const size = [32, 32];
    const drawn = channelOf(await (await rendererOf()).renderHdr(scene, { size }));
    const traced = channelOf(await trace(scene, { size, samples: 16, bounces: 0 }));
    expect(Math.max(...drawn.map((light, i) => light - traced[i]))).toBeLessThan(0.05);
  });
});

describe('a lens', () => {
  const edgeAt = (z) =>
    darkStage([shown(new Mesh({ positions: [0, -9, z, 9, 0, z, 0, 9, z] }), unlit(WHITE))], {
      camera: { position: [0, 0, 4], target: [0, 0, 0], fov: (2 * Math.atan(1 / 320) * 180) / Math.PI },
    });
  const blurredPixels = async (z) => {
    const picture = await trace(edgeAt(z), { size: [64, 1], aperture: 0.2, samples: 1024 });
    return Array.from({ length: 64 }, (_, x) => at(picture, x, 0)[0]).filter((light) => light > 0 && light < 1).length;
  };

  it('keeps its target sharp, and spreads the rest over the circle of confusion', async () => {
    expect(await blurredPixels(0)).toBe(0);
    // Twice as far away, the circle is half the lens: 0.1 radians, at 160 pixels each.
    expect(await blurredPixels(-4)).toBe(16);
  });
});

describeGpu('on the GPU', () => {
  it('a room of glass, lamps and a sky comes out as on the CPU', { timeout: 240_000 }, async () => {
    const nodes = [
      shown(plane({ size: 6 }), matt(0.6), { position: [0, -0.8, 0] }),
      shown(sphere({ radius: 0.7, segments: 16 }), GLASS),
      shown(square(), matt(0, { emissive: [4, 2, 1] }), { position: [1.5, 0, -1], scale: 0.4 }),
      new Light({ position: [-1, 2, 1], intensity: 3 }),
    ];
    const scene = darkStage(nodes, {
      camera: { position: [0, 1, 4], target: [0, 0, 0] },
      sky: skyOf((height) => 1 + height),
    });
    const [cpu, gpu] = [
      await trace(scene, { size: [20, 12], samples: 16 }),
      await trace(scene, { size: [20, 12], samples: 16, backend: 'gpu' }),
    ];
    expect(mean(channelOf(cpu))).toBeGreaterThan(0.5);
    expect(mean([...cpu.data].map((light, i) => Math.abs(light - gpu.data[i])))).toBeLessThan(0.005);
  });
});
