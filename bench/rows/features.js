// Every feature without peers, at a usual size and at ten times that.
import { existsSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, dirname, join } from 'node:path';
import * as library from '../../dist/node/index.js';
import { DRAWN, stage } from '../scenes/features.js';
import { ktx2Glb, WRITERS, writeModel } from '../scenes/files.js';
import { ball } from '../scenes/geometry.js';
import { PICTURE_WRITERS, pictureFile } from '../scenes/pictures.js';
import { bestAdapter, withPage } from '../support/browser.js';
import { attempt, mapValues } from '../support/contest.js';
import { blankness, mismatch } from '../support/pictures.js';
import { catchlight, execute } from '../support/processes.js';
import { pageFor, withFolder } from '../support/site.js';
import { BENCH, installPeers, Missing, remembered } from '../support/system.js';
import { elapsed, median, repeat } from '../support/timing.js';

const SWIFTSHADER = '/usr/lib/chromium/vk_swiftshader_icd.json';
/** There are some three hundred cells to fill, so each gets little time. */
const SAMPLES = { least: 1, most: 15, ms: 150 };
const COLUMNS = { cpu: 'Library, CPU', gpu: 'Library, WebGPU', command: 'Command', viewer: 'Viewer' };
/** A new browser is still busy with its own start for a moment. */
const SETTLE_MS = 300;
const SHORT = new Intl.NumberFormat('en', { notation: 'compact' });

async function openGpu() {
  process.env.XDG_RUNTIME_DIR ??= tmpdir();
  const open = () => library.createRenderer({ backend: 'gpu' });
  const openSoftware = () => {
    if (!existsSync(SWIFTSHADER)) throw new Missing('A WebGPU adapter', 'sudo apt-get install chromium libvulkan1');
    process.env.VK_ICD_FILENAMES = SWIFTSHADER;
    return open();
  };
  return open().catch(openSoftware);
}

/** The median time of `work` after one call to warm up, and that call's `result`. */
async function timed(work) {
  const result = await work();
  return { value: median(await repeat(SAMPLES, () => elapsed(work))), result };
}

async function expectShown(picture) {
  const fault = await blankness(picture);
  if (fault) throw new Error(fault);
}

/** The time of `catchlight render` with these words. */
async function command(output, ...words) {
  const { ms } = await execute(catchlight('render', ...words, '-o', output, '--backend', 'cpu'));
  await expectShown(readFileSync(output));
  return { value: ms };
}

/** The viewer takes a hardware adapter, and otherwise the CPU. */
const viewerSetting = remembered(async () => {
  const { gpu, browser, label } = await bestAdapter();
  return gpu === 'hardware' ? { gpu, label } : { gpu: 'none', label: `${browser}, where the viewer draws on the CPU` };
});

/** The time that the viewer takes to show a file in a new browser, and a screenshot. page/viewer.js has the actions. */
async function viewer(file, { size, action } = {}) {
  const url = await pageFor('page/viewer');
  const visit = (folder) => async (page) => {
    if (size) await page.setViewportSize(size);
    await page.goto(url);
    await page.waitForTimeout(SETTLE_MS);
    const request = { address: folder + basename(file), action };
    const value = await page.evaluate((request) => globalThis.timeViewer(request), request);
    const picture = await page.screenshot();
    await expectShown(picture);
    return { value, picture };
  };
  const { gpu } = await viewerSetting();
  return withFolder(dirname(file), (folder) => withPage(gpu, visit(folder)));
}

/** The columns that take a file from its bytes to a picture. */
const showing = (file, output) => ({ command: () => command(output, file), viewer: () => viewer(file) });

// A job has a `unit`, its `usual` count, and `prepare(count, tools)`, which gives a measuring function for each column.

const drawing = ({ scene: describe, ...sizes }) => ({
  ...sizes,
  async prepare(count, { save, saveScene, rendererFor, output }) {
    const file = saveScene(await describe(count, save));
    const scene = await library.loadScene(file);
    const drawOn = remembered(async (backend) => {
      const renderer = await rendererFor(backend);
      let frame = 0;
      const { value, result } = await timed(() => {
        scene.camera.changed();
        return renderer.render(scene, { time: frame++ / 60 });
      });
      return { value, picture: await library.encodePng(result) };
    });
    const likeCpu = async ({ value, picture }) => ({
      value,
      picture,
      fault: await mismatch((await drawOn('cpu')).picture, picture),
    });
    return {
      cpu: () => drawOn('cpu'),
      gpu: () => drawOn('gpu').then(likeCpu),
      command: () => command(output, file),
      viewer: () => viewer(file).then(likeCpu),
    };
  },
});

const exactData = {
  unit: 'triangles',
  usual: 100_000,
  async prepare(triangles, { saveScene, rendererFor, output }) {
    const file = saveScene(stage({ triangles }));
    const scene = await library.loadScene(file);
    const on = (backend) => () => timed(async () => (await rendererFor(backend)).renderData(scene));
    return { cpu: on('cpu'), gpu: on('gpu'), command: () => command(output, file, '--data', 'all') };
  },
};

const probing = {
  unit: 'triangles',
  usual: 100_000,
  async prepare(triangles, { saveScene }) {
    const file = saveScene(stage({ triangles, render: { shadows: true } }));
    const scene = await library.loadScene(file);
    const [width, height] = scene.settings.size;
    return {
      cpu: () => timed(() => library.probe(scene, width / 2, height / 2)),
      viewer: () => viewer(file, { action: 'probe' }),
    };
  },
};

const ballOf = remembered((triangles) => ball({ triangles, ripples: 7 }));

const loadingModel = (kind) => ({
  unit: 'triangles',
  usual: kind === 'text.stl' ? 30_000 : 100_000,
  async prepare(triangles, { folder, output }) {
    const file = await writeModel(join(folder, 'model'), kind, ballOf(triangles));
    return { cpu: () => timed(() => library.loadScene(file)), ...showing(file, output) };
  },
});

const loadingPicture = (kind) => ({
  unit: 'pixels',
  usual: 500_000,
  async prepare(pixels, { save, saveScene, folder, output }) {
    const picture = save(`picture.${kind}`, await pictureFile(kind, pixels));
    const file = saveScene(stage(kind === 'hdr' ? { sky: { picture } } : { material: { map: picture } }));
    return { cpu: () => timed(() => library.loadPicture(join(folder, picture))), ...showing(file, output) };
  },
});

/** KTX2 comes only inside glTF. */
const loadingKtx2 = (coding) => ({
  unit: 'pixels',
  usual: 500_000,
  async prepare(pixels, { save, folder, output }) {
    installPeers();
    const [picture, texture] = [save('picture.jpg', await pictureFile('jpg', pixels)), 'texture.ktx2'].map((name) =>
      join(folder, name),
    );
    await execute([process.execPath, join(BENCH, 'scenes/write-ktx2.js'), picture, texture, coding]);
    const file = join(folder, save('model.glb', await ktx2Glb(ballOf(10_000), readFileSync(texture))));
    return { cpu: () => timed(() => library.loadScene(file, { strict: true })), ...showing(file, output) };
  },
});

const loadingSceneFile = {
  unit: 'nodes',
  usual: 1000,
  prepare(count, { saveScene, output }) {
    const node = (_, i) => ({ mesh: 'cube', position: [2 * Math.sin(i), Math.sin(3.1 * i), Math.sin(7.7 * i)] });
    const file = saveScene(
      stage({ meshes: { cube: { shape: 'box', size: 0.1 } }, nodes: Array.from({ length: count }, node) }),
    );
    return { cpu: () => timed(() => library.loadScene(file)), ...showing(file, output) };
  },
};

const encoding = (format) => ({
  unit: 'pixels',
  usual: 1e6,
  async prepare(pixels, { saveScene, rendererFor, folder }) {
    const side = Math.round(Math.sqrt(pixels));
    const file = saveScene(stage({ render: { size: [side, side] } }));
    const picture = await (await rendererFor('cpu')).render(await library.loadScene(file));
    return {
      cpu: () => timed(() => library.encodePicture(picture, format)),
      command: () => command(join(folder, `output.${format}`), file),
      ...(format === 'png' && { viewer: () => viewer(file, { size: { width: side, height: side }, action: 'toPng' }) }),
    };
  },
});

const named = (verb, kinds, job) => Object.fromEntries(kinds.map((kind) => [`${verb} .${kind}`, job(kind)]));

const JOBS = {
  ...mapValues(DRAWN, drawing),
  renderData: exactData,
  probe: probing,
  ...named('load', Object.keys(WRITERS), loadingModel),
  'load a scene file': loadingSceneFile,
  ...named('load', Object.keys(PICTURE_WRITERS), loadingPicture),
  'load .ktx2, ETC1S': loadingKtx2('etc1s'),
  'load .ktx2, UASTC': loadingKtx2('uastc'),
  ...named('encode', library.PICTURE_FORMATS, encoding),
};

async function measureJob(run, name, rendererFor) {
  const { unit, usual, prepare } = JOBS[name];
  const counts = run.quick ? [usual] : [usual, 10 * usual];
  const folder = mkdtempSync(join(run.scratch, 'job-'));
  const save = (file, bytes) => {
    writeFileSync(join(folder, file), bytes);
    return file;
  };
  const saveScene = (json) => join(folder, save('scene.json', JSON.stringify(json)));
  const tools = { folder, output: join(folder, 'output.png'), save, saveScene, rendererFor };
  const cells = {};
  for (const count of counts) {
    for (const [column, measure] of Object.entries(await prepare(count, tools))) {
      const { value, fault, missing, picture } = await attempt(measure);
      run.keep(`${name} ${count} ${column}`, picture);
      cells[COLUMNS[column]] ??= [];
      cells[COLUMNS[column]].push({ value: fault ? undefined : value, fault, missing });
    }
  }
  rmSync(folder, { recursive: true });
  return { name, sizes: `${counts.map(SHORT.format).join(' / ')} ${unit}`, cells };
}

export const features = {
  title: 'Every feature, in milliseconds',
  async *lines(run) {
    const opened = [];
    const rendererFor = remembered(async (backend) => {
      const renderer = await (backend === 'gpu' ? openGpu() : library.createRenderer({ backend }));
      opened.push(renderer);
      run.note(renderer.description);
      return renderer;
    });
    const { label } = await attempt(viewerSetting);
    if (label) run.note(label);
    try {
      for (const name of Object.keys(JOBS).filter(run.wants)) yield measureJob(run, name, rendererFor);
    } finally {
      for (const renderer of opened) renderer.dispose();
    }
  },
};
