// What it takes to get the first picture of a minimal app, one lit cube, into a page.
import { bestAdapter, withPage } from '../support/browser.js';
import { contest, mapValues } from '../support/contest.js';
import { bytesFetched, emptyPage, pageFor } from '../support/site.js';
import { remembered } from '../support/system.js';
import { median } from '../support/timing.js';

const ON_WEBGL = { 'three.js, WebGL 2': 'three-webgl', 'Babylon.js, WebGL 2': 'babylon-webgl' };
const ON_WEBGPU = {
  'three.js, WebGPU': 'three-webgpu',
  'Babylon.js, WebGPU': 'babylon-webgpu',
  'Babylon Lite': 'lite',
};
/** The browser is still busy with its own start for a moment. */
const SETTLE_MS = 300;

/** A user's browser has been running for a while, so its GPU process is up and has loaded its drivers. */
async function warmUp(page) {
  await page.goto(await emptyPage());
  await page.evaluate(async () => {
    (await (await navigator.gpu?.requestAdapter())?.requestDevice())?.destroy();
    new OffscreenCanvas(1, 1).getContext('webgl2')?.getExtension('WEBGL_lose_context').loseContext();
  });
  await page.waitForTimeout(SETTLE_MS);
}

/** The `turn`-th visit to an app, each in a new browser. */
const visit = remembered(async (gpu, app, _turn) => {
  const url = `${await pageFor(`apps/${app}`)}#${gpu === 'none' ? 'cpu' : 'gpu'}`;
  return withPage(gpu, async (page) => {
    await warmUp(page);
    let ms;
    const bytes = await bytesFetched(async () => {
      await page.goto(url, { waitUntil: 'commit' });
      ms = await page.evaluate(() => globalThis.firstFrame);
    });
    return { ms, bytes, picture: await page.screenshot() };
  });
});

export const firstFrame = {
  title: 'Time to the first frame in a browser',
  async *lines(run) {
    const { gpu, label } = await bestAdapter();
    run.note(label);
    const timing = (where) => (app) => async () => {
      const visits = [];
      while (visits.length < run.effort.runs) visits.push(await visit(where, app, visits.length));
      return { value: median(visits.map(({ ms }) => ms)), picture: visits[0].picture };
    };
    const cases = [
      ['with WebGPU', timing(gpu), { ...ON_WEBGPU, ...ON_WEBGL }],
      ['without a GPU', timing('none'), ON_WEBGL],
    ];
    for (const [name, time, apps] of cases) {
      if (run.wants(name)) yield contest(run, { name, ours: time('catchlight'), peers: mapValues(apps, time) });
    }
  },
};

export const download = {
  title: 'Download of a minimal WebGPU app, gzipped',
  async *lines(run) {
    const { gpu } = await bestAdapter();
    const weigh = (app) => async () => {
      const { bytes, picture } = await visit(gpu, app, 0);
      return { value: bytes / 1000, picture };
    };
    const peers = mapValues(ON_WEBGPU, weigh);
    yield contest(run, { name: 'one lit cube', unit: 'kB', limit: 60, ours: weigh('catchlight'), peers });
  },
};
