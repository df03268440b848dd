import { describe, expect, it } from 'vitest';
import { Node, probe, TERMS, Texture, VIEWS } from '../../src/node/index.ts';
import { backendsAgree, cpu, onEachBackend } from './support/backends.ts';
import { colorsIn, expectNear, expectPicture, nearBorder, paint, pixelAt, pixelsOf } from './support/pictures.ts';
import { rayCaster } from './support/ray-caster.ts';
import { HEAD_ON, lamp, shown, square, stage, stillLife, sun } from './support/scenes.ts';
import { add, clamp, dot, encode, grey, mirror, mul, sub, unit } from './support/vectors.ts';

const room = (options = {}, material = {}) =>
  stage([...stillLife(material), sun(), lamp({ ambient: [0.2, 0, 0], range: 4.2 })], options);

/** What each view shows of a surface. The still life fills the box from (-2.5, -0.8, -2.5) to (2.5, 0.8, 2.5). */
function viewColors({ view: { eye, right, up, back }, shade }) {
  const inView = (vector) => [right, up, back].map((axis) => dot(vector, axis));
  const signed = (vector) => vector.map((part) => (part + 1) / 2);
  const [middle, reach] = [dot(eye, back), dot([2.5, 0.8, 2.5], back.map(Math.abs))];
  // Black to blue to red, by log2(count + 1) over a quarter of log2(65).
  const heat = (count) =>
    [
      [0, 0, 0],
      [0, 0, 0.664],
      [0.053, 0, 0.947],
    ][count];
  return {
    highlights: (surface) => shade(surface).terms.specular.map((part) => encode(clamp(part))),
    'base-color': ({ diffuse }) => diffuse.map(encode),
    'specular-intensity': ({ specular }) => grey(Math.max(...specular)),
    shininess: ({ shininess }) => grey(Math.log(shininess + 1) / Math.log(257)),
    depth: ({ hit }) => grey((middle + reach - hit.distance) / (2 * reach)),
    normal: ({ normal }) => signed(normal),
    'view-normal': ({ normal }) => signed(inView(normal)),
    position: ({ position }) => signed(mul(position, [1 / 2.5, 1 / 0.8, 1 / 2.5])),
    'view-position': ({ position }) => inView(sub(position, eye)),
    'light-count': (surface) => heat(shade(surface).lights.filter(({ illuminance }) => illuminance > 0).length),
  };
}

const inSrgb = () => room({ settings: { colorSpace: 'srgb' } }, { doubleSided: false });

for (const view of VIEWS.filter((name) => name !== 'lit')) {
  backendsAgree(
    `the ${view} view`,
    () => {
      const scene = inSrgb();
      scene.settings.view = view;
      return scene;
    },
    view === 'wireframe' ? { share: 0.03 } : {},
  );
}

onEachBackend(({ name, render, renderData }) => {
  it.each(Object.keys(viewColors(rayCaster(room()))))('shows the %s view', async (view) => {
    const caster = rayCaster(inSrgb());
    const color = viewColors(caster)[view];
    const expected = paint(64, 48, (x, y) => {
      const [surface] = caster.surfacesAt(x + 0.5, y + 0.5);
      return mul(surface ? color(surface) : [0.2, 0.4, 0.6].map(encode), 255);
    });
    await expectPicture(await render(inSrgb(), { view }), expected);
  });

  it.each([...TERMS.map((term) => [[term]]), [['emissive', 'specular']], [[]]])(
    'adds up the terms %j',
    async (terms) => {
      const scene = room({ settings: { terms } });
      await expectPicture(await render(scene), rayCaster(scene).picture());
    },
  );

  it('gives each node one colour in the id view', async () => {
    const { surfacesAt } = rayCaster(room());
    const picture = await render(room(), { view: 'id' });
    const pairs = pixelsOf(picture).map(
      ([x, y]) => `${surfacesAt(x + 0.5, y + 0.5)[0]?.hit.id} ${pixelAt(picture, x, y)}`,
    );
    const common = [...new Set(pairs)].filter((pair) => pairs.filter((other) => other === pair).length > 3);
    expect([common.length, colorsIn(picture).length]).toEqual([4, 4]);
  });

  it("draws a square's four sides and its diagonal as a wireframe", async () => {
    const scene = stage([shown(square(), {}, { scale: 16 / 21 })], { camera: HEAD_ON, background: grey(0) });
    const picture = await render(scene, { view: 'wireframe', size: [21, 21] });
    const onWire = (x, y) =>
      Math.max(Math.abs(x - 10), Math.abs(y - 10)) === 8 || (x + y === 20 && Math.abs(x - 10) < 8);
    const expected = paint(21, 21, (x, y) => (onWire(x, y) ? [0x9a, 0xa7, 0xb8] : grey(0)));
    const nearDiagonal = (x, y) => Math.abs(x + y - 20) === 1;
    const corner = (x, y) => Math.abs(x - 10) === 8 && Math.abs(y - 10) === 8;
    await expectPicture(picture, expected, { share: 0, excused: (x, y) => nearDiagonal(x, y) || corner(x, y) });
  });

  it.each([
    ['perspective', {}],
    ['orthographic', { projection: 'orthographic', height: 4 }],
  ])('returns exact depths, normals, positions and ids in %s', async (_, camera) => {
    const scene = room({ camera, settings: { antialias: true } });
    const { surfacesAt } = rayCaster(scene);
    const data = await renderData(scene);
    expect(data.nodes.map(({ name }) => name)).toEqual(['floor', 'ball', 'box']);
    const numbersAt = (x, y) => {
      const [found] = surfacesAt(x, y);
      return found ? [found.hit.distance, ...found.normal, ...found.position] : Array(7).fill(0);
    };
    // A GPU's snapping of vertices may move the surface by a sixteenth of a pixel each way.
    const snap = name === 'gpu' ? 1 / 16 : 0;
    const wrong = pixelsOf(data).filter(([column, row], pixel) => {
      const [x, y] = [column + 0.5, row + 0.5];
      const expected = numbersAt(x, y);
      const [across, down] = [sub(numbersAt(x + snap, y), expected), sub(numbersAt(x, y + snap), expected)];
      const three = (array) => array.subarray(pixel * 3, pixel * 3 + 3);
      const apart = sub([data.depth[pixel], ...three(data.normals), ...three(data.positions)], expected);
      const [depth, ...normal] = [0, 1, 2, 3].map((i) => Math.abs(across[i]) + Math.abs(down[i]));
      // A position lies on the pixel's ray, and so is as far off as its depth.
      const slack = [depth, ...normal, ...grey(depth)];
      const close = apart.every((part, i) => Math.abs(part) < 1e-3 + slack[i]);
      return !close || data.ids[pixel] !== (surfacesAt(x, y)[0]?.hit.id ?? 0);
    });
    // Only a centre that is within rounding of an edge may belong to the other side.
    expect(wrong.length).toBeLessThan(10);
  });

  it('measures a known plane through a hole, and says how the camera stood', async () => {
    const hole = shown(square(), { map: new Texture(paint(1, 1, () => [0, 0, 0, 0])) }, { position: [0, 0, 1] });
    const wall = shown(square(), { opacity: 0.5 }, { position: [0, 0, -2.25], scale: 9 });
    const scene = stage([hole, wall], { camera: { position: [0, 0, 5], fov: 90 } });
    const { depth, ids, camera } = await renderData(scene, { size: [8, 8] });
    expectNear(depth, Array(64).fill(7.25), 1e-5);
    expect(new Set(ids)).toEqual(new Set([2]));
    expectNear([camera.fx, camera.fy, camera.cx, camera.cy], [4, 4, 4, 4], 1e-9);
    expectNear(camera.cameraToWorld, [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 5, 1], 1e-9);
  });

  it('tells 70,000 nodes apart', async () => {
    const { mesh, material } = shown(square());
    const place = (i) => [((i % 280) + 0.5) / 125 - 1.12, 1 - (Math.floor(i / 280) + 0.5) / 125, 0];
    const tiles = Array.from(
      { length: 70_000 },
      (_, i) => new Node({ mesh, material, position: place(i), scale: 1 / 250 }),
    );
    const { ids } = await renderData(stage(tiles, { camera: HEAD_ON }), { size: [280, 250] });
    expect(ids.findIndex((id, i) => id !== i + 1)).toBe(-1);
  });
});

describe('the probe', () => {
  const everyFifth = pixelsOf({ width: 64, height: 48 }).filter(([x, y]) => x % 5 === 2 && y % 5 === 2);
  const degrees = (a, b) => (Math.acos(clamp(dot(a, b), -1, 1)) * 180) / Math.PI;
  const tiles = new Texture(paint(2, 2, (x, y) => [255, 100 + 150 * x, 100 + 150 * y]));

  it("gives the equation's own numbers", async () => {
    const scene = room({}, { map: tiles });
    const { surfacesAt, shade } = rayCaster(scene);
    for (const [x, y] of everyFifth) {
      const [found, [surface]] = [await probe(scene, x, y), surfacesAt(x + 0.5, y + 0.5)];
      expect(found?.node).toBe(surface?.hit.node);
      if (!surface) continue;
      const { normal, position, hit } = surface;
      const { color, terms, toEye, lights } = shade(surface);
      expect([found.triangle, found.material]).toEqual([hit.index, surface.material]);
      expectNear(
        [...found.position, ...found.normal, ...found.toEye, ...found.uv],
        [...position, ...normal, ...toEye, ...hit.at('uv')],
        1e-4,
      );
      expectNear(
        [...found.color, ...TERMS.flatMap((term) => found.terms[term])],
        [...color, ...TERMS.flatMap((term) => terms[term])],
        3e-3,
      );
      for (const expected of lights) {
        const index = found.lights.findIndex(({ light }) => light === expected.light);
        const probed = found.lights[index];
        const [halfway, reflection] = [unit(add(expected.toLight, toEye)), mirror(expected.toLight, normal)];
        for (const [key, value] of Object.entries({ halfway, reflection, toLight: expected.toLight }))
          expectNear(probed[key], value, 1e-4);
        for (const term of ['ambient', 'diffuse', 'specular']) expectNear(probed[term], expected[term], 3e-3);
        expectNear([probed.illuminance, 1 / probed.distance], [expected.illuminance, 1 / expected.distance], 1e-4);
        expectNear(
          Object.values(probed.angles),
          [degrees(normal, expected.toLight), degrees(normal, halfway), degrees(reflection, toEye)],
          0.01,
        );
        expectNear(found.lobe(index, toEye).specular, expected.specular, 3e-3);
      }
    }
  });

  it.each([
    ['vertex shading', { shading: 'vertex' }],
    ['a mixed map', { map: tiles, mapMix: 0.4 }],
    ['ggx', { model: 'ggx' }],
    ['unlit', { model: 'unlit' }],
  ])('has terms that add up to the pixel, with %s and shadows', async (_, material) => {
    const scene = room({ settings: { shadows: true, exposure: 0.5 } }, material);
    for (const light of scene.lights) light.intensity /= 2;
    const picture = await cpu.render(scene);
    for (const at of everyFifth) {
      const found = await probe(scene, ...at);
      if (!found) continue;
      expectNear(Object.values(found.terms).reduce(add), found.color, 1e-5);
      expectNear(pixelAt(picture, ...at), mul(found.color, 127.5), 3);
    }
  });

  it('finds the ray-cast shadows', async () => {
    const scene = stage([...stillLife({ shading: 'flat' }), sun({ direction: [1, -1, 1] })], {
      settings: { shadows: true },
    });
    const { shadows } = rayCaster(scene).picture();
    const soft = nearBorder(shadows, { width: 64, height: 48 }, 2);
    const seen = new Set();
    for (const [x, y] of everyFifth.filter((at) => !soft(...at))) {
      const found = await probe(scene, x, y);
      if (found?.node.name === 'floor') seen.add(`${shadows[y * 64 + x]} ${found.lights[0].shadow.toFixed(3)}`);
    }
    expect(seen).toEqual(new Set(['0 0.000', '1 1.000']));
  });

  it('refuses a pixel outside the picture', async () => {
    await expect(probe(room(), 64, 0)).rejects.toMatchObject({ code: 'invalid-argument' });
  });
});
