import { expect, it } from 'vitest';
import { Sky, sphere } from '../../src/node/index.ts';
import { specularAlbedo } from '../shading/specification.ts';
import { onEachBackend } from './support/backends.ts';
import { expectNear, paint, pixelAt, pixelsOf } from './support/pictures.ts';
import { HEAD_ON, shown, square, stage } from './support/scenes.ts';
import { add, dot, grey, mul, turn, unit } from './support/vectors.ts';

const [WIDTH, HEIGHT] = [512, 256];
const directionOf = (x, y) =>
  turn(turn([0, 0, -1], 0, 90 - ((y + 0.5) * 180) / HEIGHT), 1, 180 - ((x + 0.5) * 360) / WIDTH);
const solidAngleOf = (y) => (Math.sin(((y + 0.5) * Math.PI) / HEIGHT) * 2 * Math.PI ** 2) / (WIDTH * HEIGHT);

/** A dim gradient, and a sun of one texel that is brighter than a 16-bit float goes and gives an irradiance of 20. */
function sunny(column, row) {
  const radiance = (x, y) => 0.3 + 0.2 * directionOf(x, y)[1] + (x === column && y === row ? 20 / solidAngleOf(y) : 0);
  const picture = paint(WIDTH, HEIGHT, (x, y) => grey(radiance(x, y)), Float32Array);
  const texels = pixelsOf(picture).map(([x, y]) => [directionOf(x, y), radiance(x, y), solidAngleOf(y)]);
  /** The mean radiance around a direction, weighted by a GGX lobe that is seen head on. */
  function gathered(normal, roughness) {
    let [total, weights] = [0, 0];
    for (const [toLight, value, solidAngle] of texels) {
      const cosine = Math.max(dot(normal, toLight), 0);
      const weight = (solidAngle * cosine) / (((1 + cosine) / 2) * (roughness ** 4 - 1) + 1) ** 2;
      total += value * weight;
      weights += weight;
    }
    return total / weights;
  }
  return { picture, gathered, sun: directionOf(column, row) };
}

const SUNS = { 'a low sun': sunny(77, 101), 'a sun near the zenith': sunny(300, 9) };
const LINEAR = { colorSpace: 'srgb', size: [4, 4] };

/** A square that faces a direction, seen head on. */
function facing(normal, material, sky) {
  const corner = (u, v) => {
    const right = unit([normal[2], 0, -normal[0]]);
    const up = [0, 1, 2].map(
      (i) => normal[(i + 1) % 3] * right[(i + 2) % 3] - normal[(i + 2) % 3] * right[(i + 1) % 3],
    );
    return add(mul(right, u * 9), mul(up, v * 9));
  };
  const positions = [corner(-1, -1), corner(1, -1), corner(1, 1), corner(-1, 1)].flat();
  const mesh = square({ positions, normals: Array(4).fill(normal).flat() });
  const camera = { ...HEAD_ON, position: mul(normal, 5) };
  return stage([shown(mesh, material)], { sky: new Sky(sky), camera, ambient: grey(0), settings: LINEAR });
}

const MATT = { model: 'ggx', diffuse: grey(1), specularStrength: 0 };
const metal = (roughness) => ({ model: 'ggx', diffuse: grey(1), metallic: 1, roughness });

onEachBackend(({ renderHdr }) => {
  const shade = async (...args) => pixelAt(await renderHdr(facing(...args)), 2, 2)[0];

  it.each(Object.keys(SUNS))('gives a matt surface the irradiance of %s', async (name) => {
    const { picture, gathered, sun } = SUNS[name];
    for (const degrees of [0, 30, 60, 80, 110, 170]) {
      const normal = turn(sun, 0, degrees);
      const expected = gathered(normal, 1);
      expect(Math.abs((await shade(normal, MATT, { picture })) / expected - 1), `${degrees}`).toBeLessThan(0.025);
    }
  });

  it.each(Object.keys(SUNS))("spreads %s as a metal's lobe does", async (name) => {
    const { picture, gathered, sun } = SUNS[name];
    // The worst cases are a peak between the alphas that have maps, and a tail that reaches over the pole.
    for (const roughness of [0.18, 0.25, 0.3, 0.35, 0.5, 0.7, 0.85]) {
      for (const widths of [0, 1, 2, 4, 8]) {
        const normal = turn(sun, 0, Math.min(widths * roughness ** 2 * 57, 150));
        const ratio = (await shade(normal, metal(roughness), { picture })) / gathered(normal, roughness);
        expect(Math.abs(ratio - 1), `roughness ${roughness} at ${widths}: ${ratio}`).toBeLessThan(
          roughness < 0.4 ? 0.3 : 0.1,
        );
      }
    }
  });

  const even = { picture: paint(16, 8, () => grey(1), Float32Array) };
  const WHITES = [
    ...[0, 0.3, 0.6, 1].flatMap((roughness) => [0, 0.5, 1].map((metallic) => ({ roughness, metallic }))),
    { clearcoat: 1, sheenColor: grey(1), sheenRoughness: 0.4, anisotropy: 0.7, diffuseTransmission: 0.5, ior: 2 },
    { transmission: 1, thickness: 1, roughness: 0.3, dispersion: 2 },
  ];
  it.each(WHITES)('lets a white ball vanish under an even sky: %o', async (material) => {
    const ball = shown(sphere({ radius: 0.9 }), { model: 'ggx', diffuse: grey(1), ...material });
    const scene = stage([ball], {
      sky: new Sky(even),
      camera: HEAD_ON,
      ambient: grey(0),
      settings: { size: [48, 48] },
    });
    const { data } = await renderHdr(scene);
    expect(Math.min(...data)).toBeGreaterThan(0.98);
    expect(Math.max(...data)).toBeLessThan(1.02);
  });

  it('mirrors an even sky in black plastic by the integral of its lobe', async () => {
    for (const roughness of [0.2, 0.6, 1]) {
      const found = await shade([0, 0, 1], { model: 'ggx', diffuse: grey(0), roughness }, even);
      expectNear([found], [specularAlbedo(1, roughness, 0.04)], 0.003);
    }
  });

  it('lights the classic models only where it is told to', async () => {
    const { picture, gathered, sun } = SUNS['a low sun'];
    for (const shading of ['pixel', 'vertex']) {
      const paint = { diffuse: grey(0.1), shading };
      expect(await shade(sun, paint, { picture })).toBe(0);
      expectNear([await shade(sun, paint, { picture, lightsClassic: true })], [0.1 * gathered(sun, 1)], 0.015);
    }
  });

  it('gathers the procedural sky, again when it changes', async () => {
    for (const color of [
      [0.5, 0.25, 0],
      [0, 0.25, 0.5],
    ]) {
      const sky = { zenith: color, horizon: color, ground: color, clouds: 0, sun: [0, 0.2, -1] };
      expectNear(pixelAt(await renderHdr(facing([0, 0, 1], MATT, sky)), 2, 2), [...color, 1], 0.01);
    }
  });
});
