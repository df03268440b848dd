import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { setImmediate } from 'node:timers/promises';
import { afterEach, describe, expect, it, onTestFinished, vi } from 'vitest';
import { CpuBackend } from '../../src/cpu/backend.ts';
import { AutoBackend } from '../../src/node/auto.ts';
import { coreQuota } from '../../src/node/cores.ts';
import { blinnPhong, Camera, CatchlightError, createRenderer, Spin, shader, Texture } from '../../src/node/index.ts';
import { startThread } from '../../src/node/threads.ts';
import { BaseRenderer } from '../../src/renderer/renderer.ts';
import { describeGpu } from '../support/gpu.ts';
import { expectPicture, expectSameBytes, paint } from './support/pictures.ts';
import { rayCaster } from './support/ray-caster.ts';
import { lamp, stage, stillLife, sun } from './support/scenes.ts';

const small = (material) => stage([...stillLife(material), sun()]);
const textured = () => small({ map: new Texture(paint(2, 2, (x, y) => [255, 255 * x, 255 * y])) });
const LARGE = { size: [1200, 900], antialias: true };
const failure = (code, pattern = /./) => ({ name: 'CatchlightError', code, message: expect.stringMatching(pattern) });

function disposedLater(renderer) {
  onTestFinished(() => renderer.dispose());
  return renderer;
}

const expectRight = async (renderer, scene = small()) =>
  expectPicture(await renderer.render(scene), rayCaster(scene).picture());

function behavesAsRenderer(backend) {
  const open = async () => disposedLater(await createRenderer({ backend, threads: 2 }));

  it('takes overlapping calls in turn, each at its own time and size', async () => {
    const renderer = await open();
    const scene = small();
    scene.animations.push(new Spin(scene.find('box')));
    const calls = [0, 1, 2, 3].map((time) => ({ time, size: [40 + time, 30] }));
    const pictures = await Promise.all(calls.map((options) => renderer.render(scene, options)));
    for (const [i, { time, size }] of calls.entries()) {
      scene.set({ time }).settings.size = size;
      await expectPicture(pictures[i], rayCaster(scene).picture());
    }
    expect(renderer.backend).toBe(backend);
  });

  it('draws the scene as it was when its turn came', async () => {
    const renderer = await open();
    const scene = textured();
    const expected = rayCaster(scene).picture();
    const drawing = renderer.render(scene);
    await setImmediate();
    const { mesh, material } = scene.find('ball').set({ position: [0, 9, 0] });
    mesh.positions.fill(0);
    material.map.picture.data.fill(0);
    material.diffuse = [0, 0, 0];
    await expectPicture(await drawing, expected);
  });

  it('overrides the scene for one picture only, into the pixels that it is given', async () => {
    const renderer = await open();
    const [scene, changed] = [small(), small()];
    const camera = new Camera({ position: [3, 1, 2], target: [0, 0, 0] });
    const into = new Uint8Array(30 * 48 * 4 + 8).subarray(8);
    const picture = await renderer.render(scene, { camera, width: 30, exposure: 2, background: [1, 0, 0], into });
    changed.set({ camera, background: [1, 0, 0] }).settings.set({ size: [30, 48], exposure: 2 });
    expect(picture.data).toBe(into);
    await expectPicture(picture, rayCaster(changed).picture());
    await expectRight(renderer, scene);
  });

  it('rejects an aborted call, before, while and behind drawing, and goes on', async () => {
    const renderer = await open();
    const [controller, reason, scene] = [new AbortController(), new Error('enough'), textured()];
    const { signal } = controller;
    const calls = [renderer.render(scene, { ...LARGE, signal }), renderer.render(scene, { signal })];
    await setImmediate();
    controller.abort(reason);
    calls.push(renderer.render(scene, { signal }));
    await Promise.all(calls.map((call) => expect(call).rejects.toBe(reason)));
    await expectRight(renderer, scene);
  });

  it('writes nothing into the given pixels once a call has rejected', async () => {
    const renderer = await open();
    const controller = new AbortController();
    const into = new Uint8Array(1200 * 900 * 4);
    const call = renderer.render(small(), { ...LARGE, into, signal: controller.signal });
    await setImmediate();
    controller.abort();
    await expect(call).rejects.toThrow();
    into.fill(7);
    await expectRight(renderer);
    expect(into.every((byte) => byte === 7)).toBe(true);
  });

  it('rejects the calls that it has and those that follow once it is disposed', async () => {
    const renderer = await open();
    const calls = [renderer.render(small(), LARGE), renderer.render(small())];
    await setImmediate();
    renderer.dispose();
    calls.push(renderer.renderData(small()));
    await Promise.all(calls.map((call) => expect(call).rejects.toMatchObject(failure('disposed'))));
  });

  it('names what is wrong with a call, and goes on', async () => {
    const renderer = await open();
    const refuses = (scene, options, ...error) =>
      expect(renderer.render(scene, options)).rejects.toMatchObject(failure(...error));
    await refuses({}, {}, 'invalid-argument', /must be a Scene/);
    await refuses(small(), { width: 0 }, 'invalid-argument', /size/);
    await refuses(small(), { height: 16_385 }, 'limit', /16385.*16384/);
    await refuses(small(), { shadow: true }, 'invalid-argument', /"shadow"/);
    await refuses(small(), { into: new Uint8Array(3) }, 'invalid-argument', /into/);
    await refuses(small(), { camera: new Camera({ near: 2, far: 1 }) }, 'invalid-argument', /far.*near/);
    const crowd = Array.from({ length: 60 }, () => lamp({ position: [0, 0.1, 0], castShadow: true }));
    await refuses(stage([...stillLife(), ...crowd]), { shadows: true }, 'limit', /shadow maps/);
    await expectRight(renderer);
  });

  it.each([
    ['uses an operator', ({ cosLight }) => ({ diffuse: cosLight * 2, specular: 0 }), /mul\(a, b\)/],
    [
      'chooses with ?:',
      ({ cosLight }) => ({ diffuse: shader.less(cosLight, 0.5) ? 0 : 1, specular: 0 }),
      /where\(less/,
    ],
    [
      'chooses with if, and only inside a highlight',
      (incidence) => ({ diffuse: 0, specular: shader.less(blinnPhong(incidence).specular, 0.9) ? 0 : 1 }),
      /where\(less/,
    ],
    [
      'adds a condition',
      ({ cosLight }) => ({ diffuse: shader.add(shader.less(cosLight, 0), 1), specular: 0 }),
      /expected a number, not a condition/,
    ],
    [
      'misspells a name',
      ({ cosLight, cosine }) => ({ diffuse: shader.mul(cosLight, cosine), specular: 0 }),
      /not undefined/,
    ],
    ['leaves out a term', ({ cosLight }) => ({ diffuse: cosLight }), /diffuse.*specular/],
    ['returns nothing', () => {}, /diffuse.*specular/],
  ])('explains a model that %s, and goes on', async (_, model, pattern) => {
    const renderer = await open();
    await expect(renderer.render(small({ model }))).rejects.toMatchObject(failure('invalid-argument', pattern));
    await expectRight(renderer);
  });
}

describe('cpu', () => behavesAsRenderer('cpu'));
describeGpu('gpu', () => behavesAsRenderer('gpu'));

it.each([{ backend: 'metal' }, { threads: 0 }, { threads: 1.5 }, { threads: 1000 }])(
  'refuses the options %j',
  async (options) => {
    await expect(createRenderer(options)).rejects.toMatchObject(
      failure('invalid-argument', new RegExp(Object.keys(options)[0])),
    );
  },
);

describe("the CPU's workers", () => {
  const rendererOn = (start, options = {}) =>
    disposedLater(
      new BaseRenderer(
        new CpuBackend({ threads: 2, blocking: false, sharesMemory: true, startThread: start, ...options }),
      ),
    );

  it('are replaced when one dies, between frames or in one', async () => {
    const threads = [];
    const renderer = rendererOn((...args) => threads[threads.push(startThread(...args)) - 1]);
    const scene = textured();
    const expected = await renderer.render(scene, LARGE);
    threads.at(-1).stop();
    await vi.waitUntil(async () => (await renderer.render(scene)) && threads.length === 4);
    await expectRight(renderer, scene);

    const drawing = renderer.render(scene, LARGE);
    await setImmediate();
    for (const thread of threads) thread.stop();
    await expectSameBytes(await drawing, expected);
    expect(threads).toHaveLength(6);
  });

  it('are reported when they cannot run', async () => {
    const renderer = rendererOn((_, ...callbacks) => startThread('throw new Error("broken")', ...callbacks));
    await expect(renderer.render(small())).rejects.toMatchObject({
      ...failure('device-lost'),
      cause: { message: 'broken' },
    });
  });

  it('draw without shared memory', () =>
    expectRight(rendererOn(startThread, { threads: 1, sharesMemory: false }), textured()));
});

describe("the backend 'auto'", () => {
  afterEach(() => vi.useRealTimers());

  /** Frames on the fake CPU take as many milliseconds as they say. */
  function setUp(open = async (gpu) => gpu) {
    vi.useFakeTimers({ toFake: ['performance'] });
    const fake = (name, draw) => ({ name, description: name, draw: vi.fn(draw), dispose: vi.fn() });
    const [cpu, gpu] = [fake('cpu', async (ms) => vi.advanceTimersByTime(ms)), fake('gpu', async () => {})];
    const openGpu = vi.fn(() => open(gpu));
    const auto = new AutoBackend(cpu, openGpu);
    const draw = async (...frames) => {
      for (const ms of frames) await auto.draw(ms).then(() => setImmediate());
      return auto.name;
    };
    return { auto, cpu, gpu, openGpu, draw };
  }

  it('never starts a GPU for quick frames, or for one slow picture', async () => {
    const { draw, openGpu } = setUp();
    expect(await draw(...Array(200).fill(20), 5000)).toBe('cpu');
    expect(openGpu).not.toHaveBeenCalled();
  });

  it('moves to the GPU once slow frames would have repaid it', async () => {
    const { draw, openGpu, auto, gpu } = setUp();
    expect(await draw(800, 800, 800)).toBe('cpu');
    expect(await draw(800, 800)).toBe('gpu');
    expect(openGpu).toHaveBeenCalledOnce();
    auto.dispose();
    expect(gpu.dispose).toHaveBeenCalledOnce();
  });

  it('stays on the CPU where there is no GPU', async () => {
    const { draw, openGpu } = setUp(() => Promise.reject(new CatchlightError('no-gpu', 'none')));
    expect(await draw(2000, 2000, 2000, 2000)).toBe('cpu');
    expect(openGpu).toHaveBeenCalledOnce();
  });

  it('leaves to the CPU what the GPU cannot take, and hides no other fault', async () => {
    const { draw, gpu } = setUp();
    expect(await draw(2000, 30, 30)).toBe('gpu');
    for (const code of ['limit', 'device-lost', 'unsupported']) {
      gpu.draw.mockRejectedValueOnce(new CatchlightError(code, code));
      expect(await draw(30)).toBe('cpu');
    }
    gpu.draw.mockRejectedValueOnce(new CatchlightError('invalid-argument', 'refused'));
    await expect(draw(30)).rejects.toMatchObject(failure('invalid-argument'));
  });

  it('disposes of a GPU that opens too late', async () => {
    const opening = [];
    const { draw, auto, gpu } = setUp(() => new Promise((resolve) => opening.push(resolve)));
    await draw(2000, 30);
    auto.dispose();
    opening[0](gpu);
    await setImmediate();
    expect(gpu.dispose).toHaveBeenCalledOnce();
  });
});

it.each([
  [{ 'cpu.max': '250000 100000\n' }, 3],
  [{ 'cpu.max': '50000 100000\n' }, 1],
  [{ 'cpu.max': 'max 100000\n' }, Infinity],
  [{ 'cpu/cpu.cfs_quota_us': '200000\n', 'cpu/cpu.cfs_period_us': '100000\n' }, 2],
  [{ 'cpu/cpu.cfs_quota_us': '-1\n', 'cpu/cpu.cfs_period_us': '100000\n' }, Infinity],
  [{}, Infinity],
])("reads a container's quota of %j as %d cores", (files, cores) => {
  const root = mkdtempSync(join(tmpdir(), 'catchlight-cgroup-'));
  onTestFinished(() => rmSync(root, { recursive: true }));
  for (const [name, text] of Object.entries(files)) {
    mkdirSync(dirname(join(root, name)), { recursive: true });
    writeFileSync(join(root, name), text);
  }
  expect(coreQuota(root)).toBe(cores);
});
