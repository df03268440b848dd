// The command against F3D: one picture from a fresh process, and a batch.
import { mkdirSync, readdirSync, readFileSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { basename, join } from 'node:path';
import { writeModel } from '../scenes/files.js';
import { ball } from '../scenes/geometry.js';
import { contest } from '../support/contest.js';
import { outlineMismatch } from '../support/pictures.js';
import { catchlight, execute, executeWeighed, openDisplay } from '../support/processes.js';
import { findProgram, remembered } from '../support/system.js';
import { elapsed, median } from '../support/timing.js';

/** Both get this camera, so that their outlines can be compared. The background is F3D's own. */
const VIEW = { position: '2.4,1.7,3.5', target: '0.1,0,0', fov: 30 };
const OUR_VIEW = ['--position', VIEW.position, '--target', VIEW.target, '--fov', VIEW.fov, '--up', 'y'];
const OUR_LOOK = [...OUR_VIEW, '--background', '#333333', '--backend', 'cpu'];
/** F3D has neither by default. */
const PLAIN = ['--no-antialias', '--no-shadows'];

const f3dPath = () => findProgram(['f3d'], 'f3d');

function f3d(model, output, side) {
  const view = [
    `--camera-position=${VIEW.position}`,
    `--camera-focal-point=${VIEW.target}`,
    `--camera-view-angle=${VIEW.fov}`,
    '--camera-view-up=0,1,0',
  ];
  return [f3dPath(), model, `--output=${output}`, `--resolution=${side},${side}`, ...view];
}

/** Gives `lines` a function for F3D's variables. The display opens when they are first asked for. */
function withDisplay(lines) {
  return async function* (run) {
    let display;
    const variables = remembered(async () => {
      const { stdout } = await execute([f3dPath(), '--version']);
      display = await openDisplay();
      run.note(`F3D ${stdout.match(/\d+\.\d+\.\d+/)} ${display.label}`);
      return display.variables;
    });
    try {
      yield* lines(run, variables);
    } finally {
      display?.close();
    }
  };
}

async function* oneModel(run, model, variables) {
  const output = `${model}.png`;
  const sample = remembered(async (command, environment) => {
    const results = [];
    for (let turn = 0; turn <= run.effort.runs; turn++) results.push(await executeWeighed(command, environment));
    // The first run fills the system's file cache, and Mesa's shader cache.
    return { results: results.slice(1), picture: readFileSync(output) };
  });
  const medianOf = (key, { results, picture }) => ({ value: median(results.map((result) => result[key])), picture });
  const line = (name, key, flags, goal) =>
    contest(run, {
      name: `${basename(model)}, ${name}`,
      ...goal,
      ours: async () =>
        medianOf(key, await sample(catchlight('render', model, '-o', output, '-s', 1024, ...OUR_LOOK, ...flags))),
      peers: { F3D: async () => medianOf(key, await sample(f3d(model, output, 1024), await variables())) },
      compare: outlineMismatch,
    });
  yield line('time', 'ms', PLAIN, { target: 2 });
  yield line('with our anti-aliasing and shadows', 'ms', [], { target: 1 });
  yield line('peak memory', 'megabytes', PLAIN, { target: 2, unit: 'MB' });
}

export const oneShot = {
  title: 'A fresh process turns a model into a 1024x1024 PNG',
  lines: withDisplay(async function* (run, variables) {
    const meshOf = remembered((triangles) => ball({ triangles, ripples: 7 }));
    for (const [size, triangles] of Object.entries({ '5k': 5000, '1M': 1e6 })) {
      for (const kind of ['glb', 'stl', 'obj'].filter((kind) => run.wants(`${size}.${kind}`))) {
        const mesh = kind === 'obj' ? { ...meshOf(triangles), normals: undefined } : meshOf(triangles);
        yield* oneModel(run, await writeModel(join(run.scratch, size), kind, mesh), variables);
      }
    }
  }),
};

const BATCH = { models: 400, quickModels: 100, side: 256, kinds: ['glb', 'stl', 'obj', 'ply'] };

async function writeSmallModels(folder, count) {
  mkdirSync(folder);
  const models = [];
  for (let i = 0; i < count; i++) {
    const mesh = ball({ triangles: 500 + 450 * (i % 11), ripples: i % 9 });
    models.push(await writeModel(join(folder, `${i}`), BATCH.kinds[i % BATCH.kinds.length], mesh));
  }
  return models;
}

export const batch = {
  title: 'A batch of small models at 256x256, per picture',
  lines: withDisplay(async function* (run, variables) {
    const [inputs, outputs] = ['models', 'thumbnails'].map((name) => join(run.scratch, name));
    const models = await writeSmallModels(inputs, run.quick ? BATCH.quickModels : BATCH.models);

    async function ours() {
      const { ms } = await execute(
        catchlight('render', inputs, '-o', `${outputs}/{name}.png`, '-s', BATCH.side, ...OUR_LOOK),
      );
      if (readdirSync(outputs).length !== models.length) throw new Error('some pictures are missing');
      return { value: ms / models.length, picture: readFileSync(join(outputs, '0.png')) };
    }

    /** As many at once as there are cores. F3D's time for each does not depend on their number, so a few will do. */
    async function theirs() {
      const environment = await variables();
      const draw = (model) => execute(f3d(model, `${model}.png`, BATCH.side), environment);
      const cores = availableParallelism();
      const queue = models.slice(0, cores * BATCH.kinds.length * (run.quick ? 1 : 3));
      const count = queue.length;
      const drain = async () => {
        while (queue.length > 0) await draw(queue.pop());
      };
      await draw(models[0]);
      const ms = await elapsed(() => Promise.all(Array.from({ length: cores }, drain)));
      return { value: ms / count, picture: readFileSync(`${models[0]}.png`) };
    }

    const name = `${models.length} models of 500 to 5,000 triangles`;
    yield contest(run, { name, target: 20, ours, peers: { F3D: theirs }, compare: outlineMismatch });
  }),
};
