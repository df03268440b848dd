// Steady frames in Chromium.
import { bestAdapter, withPage } from '../support/browser.js';
import { contest, mapValues } from '../support/contest.js';
import { pageFor } from '../support/site.js';
import { remembered } from '../support/system.js';

const HD = [1280, 720];
/** Script time does not depend on the size, and a small picture keeps a software adapter out of the way. */
const SMALL = [320, 180];

// A player is a page under bench/page and its set-up. `packed` is one instanced draw for each group, from a buffer that
// the program fills by itself. `bundled` replays recorded WebGPU commands.
const catchlight = (backend) => ({ entry: 'catchlight', setup: { backend } });
const three = (api, setup) => ({ entry: `three-${api}`, setup });
const babylon = (api, setup) => ({ entry: 'babylon', setup: { api, ...setup } });
const lite = (setup) => ({ entry: 'lite', setup });

const PACKED = { packed: true };
const ON_WEBGPU = { 'three.js, WebGPU': three('webgpu', PACKED), 'Babylon.js, WebGPU': babylon('webgpu', PACKED) };

const measure = remembered(async (gpu, { entry, setup }, job) => {
  const url = await pageFor(`page/${entry}`);
  const { value, picture } = await withPage(gpu, async (page) => {
    await page.goto(url);
    return page.evaluate((request) => globalThis.measure(request), { ...job, setup });
  });
  return { value, picture: Buffer.from(picture.split(',')[1], 'base64') };
});

const playing = (gpu, players, job) => mapValues(players, (player) => () => measure(gpu, player, job));

export const browserCpu = {
  title: '720p in a browser without a GPU',
  async *lines(run) {
    run.note((await bestAdapter()).browser);
    for (const sceneName of ['lights-4', 'lights-256', 'lights-1024'].filter(run.wants)) {
      const job = { sceneName, size: HD, effort: run.effort };
      const onWebgl = { 'Babylon.js, WebGL 2': babylon('webgl', PACKED) };
      // Its WebGL renderer has no clusters, and runs out of uniforms.
      if (sceneName === 'lights-4') onWebgl['three.js, WebGL 2'] = three('webgl', PACKED);
      const peers = { ...playing('none', onWebgl, job), ...playing('software', ON_WEBGPU, job) };
      yield contest(run, { name: sceneName, target: 5, ours: () => measure('none', catchlight('cpu'), job), peers });
    }
  },
};

export const browserGpu = {
  title: '720p in a browser on WebGPU',
  async *lines(run) {
    const { gpu, label } = await bestAdapter();
    run.note(label);
    const targets = { 'lights-4': 1, 'lights-256': 2, 'lights-1024': 2, dense: 1 };
    for (const sceneName of [...Object.keys(targets), 'shadows', 'transparency'].filter(run.wants)) {
      const job = { sceneName, size: HD, effort: run.effort };
      const ours = () => measure(gpu, catchlight('gpu'), job);
      yield contest(run, { name: sceneName, target: targets[sceneName], ours, peers: playing(gpu, ON_WEBGPU, job) });
    }
  },
};

const WITH_NODES = {
  'three.js, WebGL 2': three('webgl', {}),
  'three.js, WebGPU': three('webgpu', { bundled: true }),
  'Babylon.js, WebGL 2': babylon('webgl', {}),
  'Babylon.js, WebGPU': babylon('webgpu', {}),
  'Babylon Lite': lite({}),
};
const WITH_STILL_NODES = {
  'three.js, WebGPU': three('webgpu', { bundled: true }),
  'Babylon.js, WebGPU': babylon('webgpu', { bundled: true }),
  'Babylon Lite': lite({}),
};
const WITH_BUFFERS = { 'three.js, WebGL 2': three('webgl', PACKED), 'Babylon Lite': lite(PACKED) };

export const script = {
  title: 'JavaScript time per frame, for 10,000 meshes in 50 materials',
  async *lines(run) {
    const { gpu, label } = await bestAdapter();
    run.note(label);
    // Time goes to the GPU between the frames, and V8 needs a number of them before it has optimised the code.
    const { warmUp, timed } = run.effort;
    const effort = { warmUp: { ...warmUp, least: run.quick ? 5 : 12 }, timed: { ...timed, least: run.quick ? 5 : 9 } };
    const job = (sceneName) => ({ sceneName, size: SMALL, effort, scriptOnly: true });
    const ours = (sceneName) => () => measure(gpu, catchlight('gpu'), job(sceneName));
    const line = (name, sceneName, players, target) =>
      contest(run, { name, target, ours: ours(sceneName), peers: playing(gpu, players, job(sceneName)) });

    if (run.wants('moving nodes')) {
      const moving = await line('moving nodes', 'moving', WITH_NODES, 5);
      yield moving;
      // These are times of another scene, whose pictures have been checked above.
      const counted = moving.peers.filter(({ name }) => name === moving.best);
      const peers = Object.fromEntries(counted.map(({ name, value }) => [name, () => ({ value })]));
      yield contest(run, { name: 'still, against the peer moving', target: 50, ours: ours('still'), peers });
    }
    if (run.wants('still')) yield line('still', 'still', WITH_STILL_NODES);
    if (run.wants('bare buffers')) yield line('moving, against bare buffers', 'moving', WITH_BUFFERS);
  },
};
