// What a caller sees of the path tracer: seeds, progress, stopping, the denoiser, the ground, lines and the command.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { describe, expect, it, onTestFinished } from 'vitest';
import { box, createRenderer, Light, Mesh, plane, Texture } from '../../src/node/index.ts';
import { shown, square, stage, stillLife, sun, unlit } from '../render/support/scenes.ts';
import { boxFile, COMMAND, coverage, workshop } from '../support/command.ts';
import { at, channelOf, darkStage, mean, rendererOf, skyOf, trace, WHITE } from './support.ts';

const size = [40, 24];
const still = () => stage([...stillLife(), sun()], { ambient: [0.5, 0.5, 0.5], settings: { size } });
const render = async (pathTrace, options = {}) => (await rendererOf()).render(still(), { pathTrace, ...options });

describe('a seed', () => {
  it('gives the same bytes on any number of threads, and another gives others', async () => {
    const threaded = await createRenderer({ backend: 'cpu', threads: 3 });
    onTestFinished(() => threaded.dispose());
    const pathTrace = { samples: 40, tolerance: 2, seed: 7 };
    const alone = await render(pathTrace);
    expect((await threaded.render(still(), { pathTrace })).data).toEqual(alone.data);
    expect((await render({ ...pathTrace, seed: 8 })).data).not.toEqual(alone.data);
  });
});

describe('while it is traced', () => {
  it('a picture reports its progress and shows itself, and timers run', async () => {
    const [reports, pictures] = [[], []];
    let ticks = 0;
    const timer = setInterval(() => ticks++, 0);
    const watchers = { onProgress: (report) => reports.push(report), onPicture: (picture) => pictures.push(picture) };
    const picture = await render({ samples: 64, tolerance: 0, ...watchers });
    clearInterval(timer);
    expect(ticks).toBeGreaterThan(3);
    expect(reports.at(-1)).toEqual({ done: 1, samples: 64, secondsLeft: 0 });
    expect(reports[0].done).toBeLessThan(0.1);
    expect(pictures[0].data.length).toBe(picture.data.length);
    expect(Math.abs(mean([...pictures[0].data]) - mean([...picture.data]))).toBeLessThan(5);
  });

  it('it stops where it is clean, when it is told to finish, and at its time limit', async () => {
    const samplesOf = async (options, onProgress = (_) => {}) => {
      let last = 0;
      const note = (report) => {
        last = report.samples;
        onProgress(report);
      };
      await render({ samples: 2 ** 20, onProgress: note, ...options });
      return last;
    };
    expect(await samplesOf({ tolerance: 20 })).toBe(16);
    const finishing = new AbortController();
    expect(
      await samplesOf({ tolerance: 0, finish: finishing.signal }, ({ samples }) => samples === 8 && finishing.abort()),
    ).toBe(16);
    expect(await samplesOf({ tolerance: 0, timeLimit: 1e-6 })).toBe(1);
  });

  it('an abort rejects the call, and leaves the renderer fit', async () => {
    const expected = await render({ samples: 4 });
    const stop = new AbortController();
    const endless = render({ samples: 2 ** 20, tolerance: 0, onProgress: () => stop.abort() }, { signal: stop.signal });
    await expect(endless).rejects.toMatchObject({ name: 'AbortError' });
    expect((await render({ samples: 4 })).data).toEqual(expected.data);
  });

  it.each([{ samples: 0 }, { seed: 1.5 }, { aperture: -1 }, { sample: 4 }])('%j is refused', async (pathTrace) => {
    await expect(render(pathTrace)).rejects.toMatchObject({ code: 'invalid-argument' });
  });
});

describe('the denoiser', () => {
  it('takes most of the noise out of the light, and leaves a map as sharp as it is', async () => {
    const side = 32;
    const isDark = (i) => ((i % side) + Math.floor(i / side)) % 2 === 1;
    const data = new Uint8Array(side * side * 4).map((_, i) => (i % 4 < 3 && isDark(i >> 2) ? 51 : 255));
    const map = new Texture({ width: side, height: side, data }, { filter: 'nearest' });
    // Stripes of sky, which light an upright wall with half of their mean.
    const sky = skyOf((height) => (Math.floor((Math.acos(height) / Math.PI) * 128) % 8 < 2 ? 4 : 0));
    const scene = darkStage([shown(square(), { model: 'lambert', diffuse: WHITE, map })], { sky });
    const errorOf = async (denoise) => {
      const lights = channelOf(await trace(scene, { size: [side, side], samples: 8, denoise }));
      return mean(lights.map((light, i) => Math.abs(light / (isDark(i) ? 0.2 : 1) - 1)));
    };
    const [noisy, clean] = [await errorOf(false), await errorOf(true)];
    expect(noisy).toBeGreaterThan(0.1);
    expect(clean).toBeLessThan(noisy / 3);
  });
});

describe('over a transparent background', () => {
  it('the ground shows only its shadow', async () => {
    const light = new Light({ type: 'directional', direction: [1, -1, 0] });
    const camera = { projection: 'orthographic', height: 4, position: [0, 5, 0], target: [0, 0, 0], up: [0, 0, -1] };
    const scene = darkStage([shown(box()), light], { camera, background: 'transparent', settings: { ground: true } });
    const picture = await trace(scene, { size: [16, 16], samples: 8 });
    expect([at(picture, 8, 8)[3], at(picture, 3, 8)[3]]).toEqual([1, 0]);
    expect(at(picture, 10, 8)).toEqual([0, 0, 0, expect.closeTo(0.92, 1)]);
    expect(at(picture, 10, 3)[3]).toBe(0);
  });

  it('lines are drawn where nothing hides them', async () => {
    const line = new Mesh({ topology: 'lines', positions: [-1, 0, -1, 1, 0, -1] });
    const cover = shown(plane({ size: 1 }), unlit([0, 0, 1]), { rotation: [90, 0, 0] });
    const scene = darkStage([shown(line, unlit([1, 0, 0], { lineWidth: 2 })), cover], { background: 'transparent' });
    const picture = await trace(scene, { size: [16, 16], samples: 4 });
    expect([at(picture, 1, 8), at(picture, 8, 8), at(picture, 1, 2)]).toEqual([
      [1, 0, 0, 1],
      [0, 0, 1, 1],
      [0, 0, 0, 0],
    ]);
  });
});

describe('a scene without a triangle to meet', () => {
  it.each([
    ['nothing', []],
    ['a triangle that is not finite', [shown(new Mesh({ positions: [0, 0, 0, 1, 0, 0, 0, Number.NaN, 0] }))]],
    ['a node of no size', [shown(box(), {}, { scale: 0 })]],
  ])('but %s is its background', async (_, children) => {
    const picture = await trace(darkStage(children, { background: [0.25, 0.5, 1] }), { samples: 2, denoise: true });
    expect(at(picture, 4, 4)).toEqual([0.25, 0.5, 1, 1]);
  });
});

describe('the command', () => {
  const SMALL = '--size 32 --background transparent --path-trace';

  it('traces a batch, and a lone file to the same bytes', async () => {
    const shop = workshop({ 'a.obj': boxFile(), 'b.obj': boxFile('obj', [1, 2, 3]) });
    expect((await shop.catchlight(`render a.obj b.obj -o {name}.png ${SMALL} --samples 4 -j 1`)).status).toBe(0);
    await shop.catchlight(`render b.obj -o lone.png ${SMALL} --samples 4 -j 1`);
    const picture = await shop.picture('b.png');
    expect(coverage(picture).width).toBeGreaterThan(20);
    expect((await shop.picture('lone.png')).data).toEqual(picture.data);
  });

  it('refuses its options without --path-trace', async () => {
    const { status, stderr } = await workshop({ 'a.obj': boxFile() }).catchlight('render a.obj -o a.png --samples 4');
    expect([status, stderr]).toEqual([2, 'catchlight: --samples needs --path-trace\n']);
  });

  it.skipIf(process.platform === 'win32')('shows the time left, and keeps the picture so far at Ctrl-C', async () => {
    const shop = workshop({ 'a.obj': boxFile(), 'terminal.cjs': 'process.stderr.isTTY = true;' });
    const args = `render a.obj -o a.png ${SMALL} --samples 1000000 --tolerance 0 -j 1`.split(' ');
    const child = spawn(process.execPath, ['--require', shop.path('terminal.cjs'), COMMAND, ...args], {
      cwd: shop.folder,
    });
    onTestFinished(() => void child.kill('SIGKILL'));
    expect(String(await once(child.stderr, 'data'))).toMatch(/\d+ samples, \d+ s left/);
    child.kill('SIGINT');
    expect((await once(child, 'close'))[0]).toBe(0);
    expect(coverage(await shop.picture('a.png')).width).toBeGreaterThan(20);
  });
});
