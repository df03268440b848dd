import { readFileSync, statSync } from 'node:fs';
import sharp from 'sharp';
import { describe, expect, test } from 'vitest';
import { encodePng } from '../../src/node/index.ts';
import { boxFile, coverage, decode, run, workshop } from '../support/command.ts';

const BRICK = { 'brick.obj': boxFile('obj', [4, 2, 1]) };
const RISING = {
  nodes: [
    {
      mesh: 'brick.obj',
      keyframes: [
        {
          property: 'position',
          times: [0, 1],
          values: [
            [0, 0, 0],
            [0, 6, 0],
          ],
        },
      ],
    },
  ],
  lights: [{ type: 'directional', direction: [0, -1, 0] }],
};

/** Draws the 4 by 2 by 1 brick at 100x100 over nothing. */
async function drawBrick(flags, files = {}, input = 'brick.obj') {
  const shop = workshop({ ...BRICK, ...files });
  const ran = await shop.catchlight(`render ${input} -o out.png --size 100 --background transparent ${flags}`.trim());
  expect(ran).toMatchObject({ status: 0, stderr: '', stdout: '' });
  return shop.picture('out.png');
}

describe('the camera', () => {
  test.each([
    ['--view front', 90, 45],
    ['--view right', 45, 90],
    ['--view top', 90, 22.5],
    ['--view front --zoom 0.5', 45, 22.5],
    ['--view front --up z', 90, 22.5],
    ['--azimuth 90 --elevation 0', 45, 90],
  ])('%s shows the brick %d by %d pixels', async (flags, width, height) => {
    const box = coverage(await drawBrick(`--orthographic ${flags}`));
    expect(Math.abs(box.width - width)).toBeLessThan(1.6);
    expect(Math.abs(box.height - height)).toBeLessThan(1.6);
  });

  test('--time picks the moment of an animation', async () => {
    const flags = '--time 0.5 --position 0,0,10.5 --target 0,0,0 --fov 90';
    const box = coverage(await drawBrick(flags, { 'rise.json': JSON.stringify(RISING) }, 'rise.json'));
    // The front face has risen by 3 units, at 5 pixels each.
    expect(box.top).toBe(30);
  });

  test('position, target and field of view make a pinhole camera', async () => {
    // The front face is 10 away, where 90 degrees span 20 units, at 5 pixels each.
    const box = coverage(await drawBrick('--position -1,0,10.5 --target -1,0,0 --fov 90'));
    expect(box).toMatchObject({ left: 45, right: 65, top: 45, bottom: 55 });
  });
});

describe('the look', () => {
  const FRONT = '--view front --orthographic --tone-mapping none';

  test('an unlit colour arrives as it was given', async () => {
    expect((await drawBrick(`${FRONT} --model unlit --color 3366cc`)).at(50, 50)).toEqual([0x33, 0x66, 0xcc, 255]);
  });

  test("a light by flag follows Lambert's law", async () => {
    const flags = '--model lambert --color 1,1,1 --ambient 0,0,0 --color-space none';
    const picture = await drawBrick(`${FRONT} ${flags} --light directional:azimuth=60:elevation=0:color=0.8,0.4,0`);
    expect(picture.at(50, 50)).toEqual([102, 51, 0, 255]);
  });

  test('--terms leaves out the other terms', async () => {
    const picture = await drawBrick(`${FRONT} --color 1,1,1 --ambient 0.2,0.2,0.2 --color-space none --terms ambient`);
    expect(picture.at(50, 50)).toEqual([51, 51, 51, 255]);
  });

  test('edges follow the creases and not the diagonals', async () => {
    const picture = await drawBrick('--view iso --orthographic --model unlit --color white --edges --edge-color black');
    const row = Array.from({ length: 100 }, (_, x) => picture.at(x, 62));
    const dark = row.map(([red, , , alpha]) => alpha > 64 && red < 200);
    // This row crosses the bottom of the long face, the nearest upright edge, and the far one of the end face.
    expect(dark.filter((isDark, x) => isDark && !dark[x - 1])).toHaveLength(3);
  });

  test('the grid lies on the floor, and does not change the framing', async () => {
    const [plain, gridded] = [await drawBrick('--model unlit'), await drawBrick('--model unlit --grid')];
    expect(coverage(gridded).width).toBeGreaterThan(coverage(plain).width);
    expect(gridded.at(50, 50)).toEqual(plain.at(50, 50));
  });

  test('supersampled edges have partial alpha and no fringe', async () => {
    const { data } = await drawBrick('--model unlit --color ff8000 --tone-mapping none --supersample 3 --no-antialias');
    const alphas = new Set();
    for (let i = 0; i < data.length; i += 4) {
      alphas.add(data[i + 3]);
      if (data[i + 3] > 0) expect([...data.subarray(i, i + 3)]).toEqual([255, 128, 0]);
    }
    expect(alphas.size).toBe(10);
  });

  test("a scene file's settings stand until a flag overrides them", async () => {
    const files = { 'scene.json': JSON.stringify({ nodes: [{ mesh: 'brick.obj' }], render: { antialias: false } }) };
    const alphasOf = ({ data }) => new Set(data.filter((_, i) => i % 4 === 3)).size;
    expect(alphasOf(await drawBrick('', files, 'scene.json'))).toBe(2);
    expect(alphasOf(await drawBrick('--antialias', files, 'scene.json'))).toBeGreaterThan(2);
  });
});

describe('outputs', () => {
  test.each([
    ['a.png', 'png'],
    ['a.JPG', 'jpeg'],
    ['deep/er/a.webp', 'webp'],
  ])('%s is a %s', async (name, format) => {
    const shop = workshop(BRICK);
    await shop.catchlight(`render brick.obj -o ${name} --size 30x20`);
    expect(await sharp(shop.path(name)).metadata()).toMatchObject({ format, width: 30, height: 20 });
  });

  test.each(['', ' --timeout 30'])('a model is piped in, and its picture out%s', async (flags) => {
    const shop = workshop({ 'a.stl': boxFile('stl') });
    await shop.catchlight('render a.stl -o a.png --size 900');
    const { bytes } = await shop.catchlight(`render - -o - --size 900${flags}`, { input: boxFile('stl') });
    expect(bytes.equals(readFileSync(shop.path('a.png')))).toBe(true);
  });

  test('views and frames get names of their own', async () => {
    const shop = workshop(BRICK);
    await shop.catchlight('render brick.obj -o out/{name}.png --view front,top --turntable 2 --size 16');
    expect(shop.list('out')).toEqual(['front-0000', 'front-0001', 'top-0000', 'top-0001'].map((x) => `brick-${x}.png`));
  });

  test('a turntable keeps its scale, and the model whole', async () => {
    const shop = workshop(BRICK);
    const flags = '--turntable 8 --view front --orthographic --size 100 --background transparent';
    await shop.catchlight(`render brick.obj -o out/{frame}.png ${flags}`);
    const boxes = await Promise.all(shop.list('out').map(async (name) => coverage(await shop.picture(`out/${name}`))));
    expect(boxes).toHaveLength(8);
    const scale = 90 / Math.hypot(4, 1);
    for (const [frame, { width }] of boxes.entries()) {
      const angle = (frame * Math.PI) / 4;
      expect(Math.abs(width - scale * (4 * Math.abs(Math.cos(angle)) + Math.abs(Math.sin(angle))))).toBeLessThan(1.6);
    }
  });

  test('the ground stays where it is while a model leaves it', async () => {
    const shop = workshop({ ...BRICK, 'rise.json': JSON.stringify(RISING) });
    const flags = '--frames 2 --ground --position 0,10,30 --target 0,0,0 --size 100 --background transparent';
    await shop.catchlight(`render rise.json -o {frame}.png ${flags}`);
    const [first, second] = [
      coverage(await shop.picture('0000.png'), 16),
      coverage(await shop.picture('0001.png'), 16),
    ];
    expect(second.top).toBeLessThan(first.top - 10);
    expect(Math.abs(second.bottom - first.bottom)).toBeLessThan(2);
  });

  test('frames in a WebP are one animation', async () => {
    const shop = workshop(BRICK);
    await shop.catchlight('render brick.obj -o spin.webp --turntable 5 --fps 10 --size 32');
    expect(await sharp(shop.path('spin.webp')).metadata()).toMatchObject({ pages: 5, delay: Array(5).fill(100) });
  });

  test('a pipe is written to, and not replaced', async () => {
    const shop = workshop(BRICK);
    await run('mkfifo', [shop.path('pipe')]);
    const [{ bytes }] = await Promise.all([
      run('cat', [shop.path('pipe')]),
      shop.catchlight('render brick.obj -o pipe --size 8'),
    ]);
    expect((await decode(bytes)).width).toBe(8);
    expect(statSync(shop.path('pipe')).isFIFO()).toBe(true);
  });
});

test('a data set holds exact numbers that agree with its camera', async () => {
  const shop = workshop(BRICK);
  await shop.catchlight('render brick.obj -o a.png --size 40x30 --position 1,2,9 --data all');
  const load = (channel, type, header) => {
    const bytes = readFileSync(shop.path(`a.${channel}.npy`));
    const start = 10 + bytes.readUInt16LE(8);
    expect(bytes.toString('latin1', 0, start)).toMatch(header);
    return new type(Uint8Array.from(bytes.subarray(start)).buffer);
  };
  const depth = load('depth', Float32Array, /^\x93NUMPY.*'<f4'.*\(30, 40,\), } *\n$/s);
  const normals = load('normals', Float32Array, /'<f4'.*\(30, 40, 3,\)/);
  const positions = load('positions', Float64Array, /'<f8'.*\(30, 40, 3,\)/);
  const ids = load('ids', Uint32Array, /'<u4'.*\(30, 40,\)/);
  const { intrinsics, extrinsics, cameraToWorld, objects } = JSON.parse(
    readFileSync(shop.path('a.camera.json'), 'utf8'),
  );

  const times = (rows, vector) => rows.map((row) => row.reduce((sum, value, i) => sum + value * vector[i], 0));
  const pixel = 17 * 40 + 12;
  const point = [...positions.subarray(pixel * 3, pixel * 3 + 3), 1];
  const [u, v, w] = times(intrinsics, times(extrinsics, point));
  const closeTo = (values) => values.map((value) => expect.closeTo(value, 2));
  expect([point[2], u / w, v / w, w]).toEqual(closeTo([0.5, 12.5, 17.5, depth[pixel]]));
  expect([...normals.subarray(pixel * 3, pixel * 3 + 3)]).toEqual(closeTo([0, 0, 1]));
  expect(times(cameraToWorld, [0, 0, 0, 1])).toEqual([1, 2, 9, 1]);
  expect([ids[0], ids[pixel]]).toEqual([0, objects[0].id]);
  expect((await shop.picture('a.ids.png')).at(12, 17)).toEqual([...objects[0].color, 255]);
  expect((await shop.picture('a.normals.png')).at(12, 17)[2]).toBe(255);
  const greys = (await shop.picture('a.depth.png')).data.filter((_, i) => i % 4 === 1);
  const seen = depth.filter(Boolean);
  expect([0, Math.min(...seen), Math.max(...seen)].map((at) => greys[depth.indexOf(at)])).toEqual([0, 255, 32]);
});

test("a data set tells an OBJ file's groups apart", async () => {
  const shop = workshop({ 'a.obj': 'v 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\ng low\nf 1 2 3\ng high\nf 1 3 4\n' });
  await shop.catchlight('render a.obj -o a.png --size 16 --data ids');
  const { objects } = JSON.parse(readFileSync(shop.path('a.camera.json'), 'utf8'));
  expect(objects.map(({ name }) => name).sort()).toEqual(['high', 'low']);
});

describe('errors', () => {
  test.each([
    ['render brick.obj', /-o picture.png/],
    ['render -o a.png', /name a model/],
    ['render brick.obj -o a.bmp', /\.png, \.jpg, \.webp, \.exr or \.hdr/],
    ['render brick.obj -o a.png --sise 4', /--size/],
    ['render brick.obj -o a.png --size 0x4', /size/],
    ['render brick.obj -o a.png --size 99999', /16384/],
    ['render brick.obj -o a.png --zoom -1', /zoom/],
    ['render brick.obj -o a.png --opacity 2', /opacity/],
    ['render brick.obj -o a.png --light lamp', /directional/],
    ['render brick.obj -o a.png --view top --position 1,2,3', /not both/],
    ['render brick.obj -o a.png --shard 3/2', /shard/],
    ['render brick.obj -o {nmae}.png', /nmae/],
    ['render brick.obj -o - --turntable 3', /one picture/],
    ['render brick.obj -o brick.obj --format png', /is an input/],
    ['render brick.obj -o a.png --report brick.obj', /is an input/],
    ['render brick.obj -o a.png --report a.png', /both be written/],
    ['render brick.obj -o a.png --format jpeg', /extension says/],
    ['render brick.obj -o a.png --color 200,30,30', /#rrggbb/],
    ['bench brick.obj --frames 0', /frames/],
    ['paint brick.obj', /paint/],
  ])('%s is a wrong call', async (line, message) => {
    const shop = workshop(BRICK);
    expect(await shop.catchlight(line)).toMatchObject({
      status: 2,
      stdout: '',
      stderr: expect.stringMatching(message),
    });
    expect(shop.list()).toEqual(['brick.obj']);
    expect(readFileSync(shop.path('brick.obj'), 'utf8')).toBe(BRICK['brick.obj']);
  });

  test.each(['render bad.obj -o a.png', 'render gone.obj -o a.png', 'info bad.obj', 'bench bad.obj'])(
    '%s ends with one line that names the file',
    async (line) => {
      const shop = workshop({ 'bad.obj': 'v 0 0 0\nf 1 2 3\n' });
      const stderr = expect.stringMatching(new RegExp(`^catchlight: ${line.split(' ')[1]}.*\n$`));
      expect(await shop.catchlight(line)).toMatchObject({ status: 1, stderr });
      expect(shop.list()).toEqual(['bad.obj']);
    },
  );

  test('a pipe that is named as a file is not said to be missing', async () => {
    expect((await workshop().catchlight('info /dev/stdin')).stderr).toMatch(/pipe.* as -/);
  });

  test('a warning fails only under --strict', async () => {
    const shop = workshop({ 'a.obj': `mtllib gone.mtl\n${boxFile()}` });
    const stderr = expect.stringContaining('gone.mtl');
    expect(await shop.catchlight('render a.obj -o a.png --size 8 --strict')).toMatchObject({ status: 1, stderr });
    expect(await shop.catchlight('render a.obj -o a.png --size 8')).toMatchObject({ status: 0, stderr });
  });

  test("control characters in a file's name do not reach the terminal", async () => {
    const { stderr } = await workshop().catchlight('render \x1b[31m.obj -o a.png');
    expect(stderr).toContain('\uFFFD[31m.obj');
  });

  test.each([
    ['its own model', 'render wood.obj -o {name}.png'],
    ['another model', 'render wood.stl chair.obj -o {name}.png'],
  ])('a texture is not overwritten by the picture of %s', async (_, line) => {
    const texture = Buffer.from(await encodePng({ width: 1, height: 1, data: Uint8Array.of(1, 2, 3, 255) }));
    const model = 'mtllib wood.mtl\nusemtl wood\nv 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nf 1/1 2/1 3/1\n';
    const shop = workshop({
      'wood.png': texture,
      'wood.mtl': 'newmtl wood\nmap_Kd wood.png\n',
      'wood.obj': model,
      'chair.obj': model,
      'wood.stl': boxFile('stl'),
    });
    const stderr = expect.stringContaining('wood.png is an input');
    expect(await shop.catchlight(`${line} --size 8`)).toMatchObject({ status: 1, stderr });
    expect(readFileSync(shop.path('wood.png'))).toEqual(texture);
  });
});

test("info measures in the file's own axes", async () => {
  const shop = workshop({ 'a.stl': boxFile('stl', [2, 4, 6]) });
  const info = JSON.parse((await shop.catchlight('info a.stl --json')).stdout);
  expect(info).toMatchObject({ triangles: 12, lines: 0, points: 0, min: [-1, -2, -3], max: [1, 2, 3] });
  expect((await shop.catchlight('info a.stl')).stdout).toMatch(/^size +2, 4, 6$/m);
});

test('bench reports the frames that it drew', async () => {
  const { stdout } = await workshop(BRICK).catchlight('bench brick.obj --frames 3 --size 64x32 --backend cpu --json');
  const result = JSON.parse(stdout);
  expect(result).toMatchObject({ frames: 3, width: 64, height: 32, backend: 'cpu' });
  expect(result.medianMs).toBeGreaterThanOrEqual(result.minMs);
  expect(result.medianMs).toBeLessThanOrEqual(result.maxMs);
});

test('the help is grouped, and has examples', async () => {
  const { status, stdout } = await workshop().catchlight('render --help');
  expect(status).toBe(0);
  for (const heading of ['Output', 'Camera', 'Lighting', 'Batches', 'Examples'])
    expect(stdout).toContain(`\n${heading}:\n`);
});
