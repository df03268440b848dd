import { describe, expect, it } from 'vitest';
import { box, createRenderer, Mesh, Sky, sphere, Texture } from '../../src/node/index.ts';
import { backendsAgree, drawsAsRayCast, onEachBackend } from './support/backends.ts';
import { colorsIn, expectNear, expectPicture, expectSameBytes, paint, pixelAt, pixelsOf } from './support/pictures.ts';
import { ball, GLOSSY, HEAD_ON, lamp, shown, square, stage, stillLife, sun, unlit } from './support/scenes.ts';
import { grey, seeded } from './support/vectors.ts';

/** Over black, a sample is 0 in a crack, 102 where it is drawn once, and 163 where it is drawn twice. */
const FILM = unlit(grey(1), { opacity: 0.4 });
const ONCE = ['102,102,102,255'];

/** A sheet of triangles over the square from -1 to 1, with `place` deciding where each vertex goes. */
function sheet(cells, place) {
  const side = cells + 1;
  const positions = Array.from({ length: side ** 2 }, (_, i) =>
    place(((i % side) / cells) * 2 - 1, (Math.floor(i / side) / cells) * 2 - 1),
  );
  const indices = Array.from({ length: cells ** 2 }, (_, i) => {
    const at = i + Math.floor(i / cells);
    return i % 3
      ? [at, at + 1, at + side + 1, at, at + side + 1, at + side]
      : [at, at + 1, at + side, at + 1, at + side + 1, at + side];
  });
  return new Mesh({ positions: Float32Array.from(positions.flat()), indices: indices.flat() });
}

function jittered(cells, reach) {
  const random = seeded(cells);
  const shake = (part) => (part + (random() - 0.5) / cells) * reach;
  return sheet(cells, (x, y) => [shake(x), shake(y), random() / cells]);
}

const COVERS = {
  'a sheet with its vertices on pixel centres and corners': () => [
    sheet(40, (x, y) => [x * 1.875, y * 1.875, 0]),
    HEAD_ON,
  ],
  'a sheet of uneven triangles': () => [jittered(30, 1.3), HEAD_ON],
  'a sheet of triangles smaller than a pixel': () => [jittered(100, 1.1), HEAD_ON],
  'a sheet far larger than the guard band': () => [jittered(2, 1e4), HEAD_ON],
  'a ball from inside': () => [sphere({ segments: 24 }), { position: [0.1, 0.2, 0.3], fov: 120, near: 0.001 }],
  'a corridor that passes the camera': () => [
    box({ size: [2, 2, 200] }),
    { position: [0.1, 0, 0], target: [0.3, 0.2, -1] },
  ],
};

/** How these are clipped on a GPU is the adapter's own affair, and software adapters get them wrong. */
const GRAZING_COVERS = {
  'a box from just inside its wall': () => [
    box({ segments: 3 }),
    { position: [0.4999, 0.1, 0.2], target: [0.4, 0, -1], fov: 100 },
  ],
  'a pipe that is 20,000 times as long as it is wide': () => [
    box({ size: [0.01, 0.01, 200] }),
    { position: [0.001, 0, 0], target: [0.3, 0.2, -1], near: 1e-4 },
  ],
};

describe.each([false, true])('with antialias %s', (antialias) =>
  onEachBackend(({ name, render }) => {
    const covers = name === 'cpu' ? { ...COVERS, ...GRAZING_COVERS } : COVERS;
    it.each(Object.keys(covers))('draws each sample of %s exactly once', async (cover) => {
      const [mesh, camera] = covers[cover]();
      const options = { camera, background: grey(0), settings: { size: [64, 64], antialias } };
      expect(colorsIn(await render(stage([shown(mesh, FILM)], options)))).toEqual(ONCE);
      expect(colorsIn(await render(stage([shown(mesh, unlit(grey(0.4)))], options)))).toEqual(ONCE);
    });

    it('draws as many front as back faces of a closed mesh at each sample', async () => {
      const random = seeded(5);
      const mesh = sphere({ segments: 24 });
      for (let turn = 0; turn < 8; turn++) {
        const placing = {
          rotation: [random() * 360, random() * 360, 0],
          scale: [1 + random() * 2, 1 + random() * 2, 2],
        };
        const draw = (material) =>
          render(stage([shown(mesh, material, placing)], { background: grey(0), settings: { antialias } }));
        // Two layers of 0.4 cover 0.64.
        await expectPicture(await draw(FILM), await draw(unlit(grey(0.64), { doubleSided: false })), {
          tolerance: 1,
          share: 0,
        });
      }
    });

    it.each([
      [1, 1],
      [4097, 3],
      [3, 4097],
      [63, 65],
      [129, 1],
    ])('fills a picture of %dx%d', async (width, height) => {
      const colors = [0, 0, 0, 1, 0, 0, 1, 1, 0, 0, 1, 0];
      const ramp = shown(square({ colors }), unlit(grey(1)), { scale: [width / height, 1, 1] });
      const picture = await render(stage([ramp], { camera: HEAD_ON }), { width, height, antialias });
      const expected = paint(width, height, (x, y) => [(255 * (x + 0.5)) / width, 255 - (255 * (y + 0.5)) / height, 0]);
      // Where two triangles share a pixel, each is shaded at its own samples.
      await expectPicture(picture, expected, { tolerance: antialias ? 1 + 32 / Math.min(width, height) : 1, share: 0 });
    });
  }),
);

drawsAsRayCast('a wall that fills whole tiles, and ends at the far plane', () =>
  stage([shown(square(), GLOSSY, { position: [-9, -4, 0], rotation: [0, 30, 0], scale: 20 }), sun()], {
    camera: { position: [0, 0, 1], target: [0, 0, 0], far: 7 },
    settings: { size: [160, 100], antialias: true },
  }),
);

drawsAsRayCast('near and far planes that cut through things', () =>
  stage([...stillLife(), sun()], { camera: { near: 3.7, far: 5.5 } }),
);

drawsAsRayCast('an orthographic camera that cuts through things', () =>
  stage([...stillLife(), sun(), lamp({ range: 5 })], {
    camera: { projection: 'orthographic', height: 3, near: 3.7, far: 5.5 },
  }),
);

drawsAsRayCast('a speck before the eye and walls a millimetre apart, a kilometre away', () => {
  const wall = (z, color, scale) => shown(square(), unlit(color), { position: [0, 0, z], scale });
  const walls = [wall(-1000, [0, 1, 0], 200), wall(-1000.001, [1, 0, 0], 300), wall(-0.05, [1, 1, 0], 0.004)];
  return stage(walls, { camera: { position: [0, 0, 0], target: [0, 0, -1] } });
});

const strokes = (topology, positions, material, arrays = {}) =>
  shown(new Mesh({ topology, positions, ...arrays }), material);

backendsAgree('lines and points', () => {
  const random = seeded(3);
  const cloud = () => Array.from({ length: 72 }, () => random() * 3 - 1.5);
  const colors = Array.from({ length: 72 }, random);
  return stage(
    [
      ...stillLife(),
      sun(),
      strokes('lines', [...cloud(), 0.2, 0, 0, 0.5, 1, 9], { lineWidth: 2, diffuse: [1, 1, 0] }),
      strokes('points', cloud(), { pointSize: 4, diffuse: grey(1) }, { colors }),
      strokes('points', cloud(), { pointSize: 3, opacity: 0.5 }, { normals: cloud() }),
    ],
    { settings: { size: [128, 96] } },
  );
});

onEachBackend(({ render, renderData }) => {
  const flat = (children, options = {}) =>
    render(stage(children, { camera: HEAD_ON, background: grey(0) }), { size: [40, 40], ...options });
  const mask = (inside) => paint(40, 40, (x, y) => grey(inside(x, y) ? 255 : 0));
  const WHITE = { diffuse: grey(1) };

  it('draws lines as wide as asked, times the pixel ratio', async () => {
    const lines = () => [
      strokes('lines', [-2, 0.5, 0, 2, 0.5, 0, -0.5, -2, 0, -0.5, 2, 0], { ...WHITE, lineWidth: 2 }),
    ];
    const crossing = (width) => mask((x, y) => Math.min(Math.abs(x - 9.5), Math.abs(y - 9.5)) < width / 2);
    await expectSameBytes(await flat(lines()), crossing(2));
    await expectSameBytes(await flat(lines(), { pixelRatio: 3 }), crossing(6));
  });

  it('covers a slanted line with its width times its length', async () => {
    const picture = await flat([strokes('lines', [-0.8, -0.6, 0, 0.8, 0.6, 0], { ...WHITE, lineWidth: 3 })], {
      antialias: true,
    });
    const covered = pixelsOf(picture).reduce((sum, at) => sum + pixelAt(picture, ...at)[0] / 255, 0);
    expectNear([covered], [3 * 40], 10);
  });

  it('draws points of their size, however far away', async () => {
    const points = strokes('points', [0, 0, 0, -50, 50, -95], { ...WHITE, pointSize: 2 });
    const scene = stage([points], { camera: { position: [0, 0, 5], fov: 90 }, background: grey(0) });
    const near = (x, y, middle) => Math.max(Math.abs(x - middle), Math.abs(y - middle)) < 1;
    await expectSameBytes(
      await render(scene, { size: [40, 40] }),
      mask((x, y) => near(x, y, 19.5) || near(x, y, 9.5)),
    );
  });

  it('shows a line that lies on a face, and hides one behind it', async () => {
    const lines = strokes('lines', [-2, 0.5, 0, 2, 0.5, 0, -2, -0.5, -1, 2, -0.5, -1], { ...WHITE, lineWidth: 2 });
    await expectSameBytes(
      await flat([lines, shown(square(), unlit(grey(0)))]),
      mask((_, y) => y === 9 || y === 10),
    );
  });

  it('lights points that have normals', async () => {
    const point = strokes(
      'points',
      [0, 0, 0],
      { ...WHITE, model: 'lambert', pointSize: 6 },
      { normals: [0.6, 0, 0.8] },
    );
    const picture = await flat([point, sun({ direction: [0, 0, -1], intensity: 0.5 })]);
    expectNear(pixelAt(picture, 20, 20), grey(255 * (0.1 + 0.5 * 0.8)), 1);
  });

  it('draws the background of a scene with nothing to show', async () => {
    const nothing = [
      [],
      [sun()],
      [shown(new Mesh({ positions: [] }))],
      [shown(ball(), {}, { visible: false })],
      [shown(ball(), {}, { scale: 0 })],
    ];
    for (const children of nothing) {
      const scene = stage(children, { settings: { shadows: true, ground: true, antialias: true } }).set({
        camera: undefined,
      });
      expect(colorsIn(await render(scene))).toEqual(['51,102,153,255']);
      expect(new Set((await renderData(scene)).ids)).toEqual(new Set([0]));
    }
  });

  it.each([Number.NaN, Infinity, -Infinity])(
    'leaves out a triangle with a corner at %d, and draws the rest',
    async (bad) => {
      const scene = (extra) => {
        const mesh = new Mesh({ positions: [-1, -1, 0, 1, -1, 0, 0, 1, 0, ...extra] });
        return stage([shown(mesh), shown(ball(0.4), {}, { position: [0, 0, 0.6] }), sun()], {
          settings: { shadows: true },
        });
      };
      const spoilt = () => scene([-1, -1, 0, 1, -1, 0, 0, bad, 0]);
      await expectSameBytes(await render(spoilt()), await render(scene([])));
      await expectSameBytes(
        await render(spoilt().set({ camera: undefined })),
        await render(scene([]).set({ camera: undefined })),
      );
    },
  );

  it.each(['normals', 'uvs', 'colors'])('keeps NaN in %s from spreading past its own mesh', async (name) => {
    const arrays = { [name]: Array({ normals: 12, uvs: 8, colors: 16 }[name]).fill(Number.NaN) };
    const map = new Texture(paint(4, 4, () => grey(200)));
    const scene = stage([shown(square(arrays), { map }, { scale: 0.5 }), sun()], {
      camera: HEAD_ON,
      background: grey(0),
      settings: { shadows: true },
    });
    const picture = await render(scene, { size: [40, 40], antialias: true });
    const inside = (x, y) => Math.max(Math.abs(x - 19.5), Math.abs(y - 19.5)) < 10;
    await expectPicture(
      picture,
      mask(() => false),
      { share: 0, excused: inside },
    );
    expect(pixelAt(picture, 20, 20)[3]).toBe(255);
  });

  it('grows its bins for long, thin triangles and loses none', async () => {
    // Each one crosses the whole picture, and so a great many tiles.
    const count = 6000;
    const corner = (i) => [
      3 * Math.cos((i % count) * ((2 * Math.PI) / count)),
      3 * Math.sin((i % count) * ((2 * Math.PI) / count)),
      0,
    ];
    const fan = new Mesh({
      positions: Array.from({ length: count }, (_, i) => [-1.1, 0.2, 0, ...corner(i), ...corner(i + 1)]).flat(),
    });
    const picture = await flat([shown(fan, unlit(grey(0.4)))], { size: [512, 512], antialias: true });
    expect(new Set(new Uint32Array(picture.data.buffer))).toEqual(new Set([0xff666666]));
  });
});

it('draws a picture that leaves the CPU in several bands', async () => {
  const renderer = await createRenderer({ backend: 'cpu' });
  const scene = stage(
    [shown(square({ colors: [0, 0, 0, 0, 0, 0, 1, 1, 1, 1, 1, 1] }), unlit(grey(1)), { scale: [60, 1, 1] })],
    { camera: HEAD_ON },
  );
  const picture = await renderer.render(scene, { size: [16_384, 300] }).finally(() => renderer.dispose());
  for (let y = 0; y < 300; y++) expectNear(pixelAt(picture, y * 54, y), grey(255 - (255 * (y + 0.5)) / 300), 1);
});

it.each([false, true])('gives the same bytes on 1 and 4 threads, with antialias %s', async (antialias) => {
  const dense = shown(
    sphere({ segments: 200 }),
    { map: new Texture(paint(9, 9, (x, y) => [x * 28, y * 28, 99])) },
    { position: [0, 0.8, 0] },
  );
  const twins = [0, 1].map((i) => shown(dense.mesh, { diffuse: [i, 1, 0] }, { position: [1.5, 0.8, 0] }));
  const glass = [0, 1].map((i) => shown(dense.mesh, { diffuse: [i, 0, 1], opacity: 0.4 }, { position: [0, 0, 1.5] }));
  const scene = stage([...stillLife({ shading: 'vertex' }), dense, ...twins, ...glass, sun(), lamp({ range: 9 })], {
    sky: new Sky(),
    settings: { size: [300, 200], shadows: true, antialias },
  });
  const pictures = [];
  for (const options of [
    { threads: 1 },
    { threads: 4 },
    { threads: 1, blocking: true },
    { threads: 4, blocking: true },
  ]) {
    const renderer = await createRenderer({ backend: 'cpu', ...options });
    pictures.push(await renderer.render(scene), await renderer.render(scene));
    renderer.dispose();
  }
  for (const picture of pictures) await expectSameBytes(picture, pictures[0]);
});
