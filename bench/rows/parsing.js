import { readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { writeModel } from '../scenes/files.js';
import { ball } from '../scenes/geometry.js';
import { contest } from '../support/contest.js';
import { catchlight, execute, executeWeighed } from '../support/processes.js';
import { BENCH, installPeers } from '../support/system.js';
import { median } from '../support/timing.js';

const TRIANGLES = 1e6;

async function timeParsing(reader, model, runs) {
  const times = [];
  while (times.length < runs) {
    const { stdout } = await execute([process.execPath, join(BENCH, 'rows/parse-once.js'), reader, model]);
    const { ms, triangles } = JSON.parse(stdout);
    if (triangles !== TRIANGLES) throw new Error(`it read ${triangles} triangles`);
    times.push(ms);
  }
  return { value: median(times) };
}

async function weighRender(model) {
  const { megabytes } = await executeWeighed(catchlight('render', model, '-o', `${model}.png`, '--backend', 'cpu'));
  return { value: megabytes, picture: readFileSync(`${model}.png`) };
}

export const parsing = {
  title: 'Parsing 1M triangles of text',
  async *lines(run) {
    if (run.peers) installPeers();
    const mesh = ball({ triangles: TRIANGLES, ripples: 7 });
    for (const [format, kind] of Object.entries({ OBJ: 'obj', PLY: 'text.ply' })) {
      if (!run.wants(format)) continue;
      const model = await writeModel(join(run.scratch, 'text'), kind, mesh);
      yield contest(run, {
        name: `${format}, ${Math.round(statSync(model).size / 1e6)} MB`,
        target: 8,
        ours: () => timeParsing('catchlight', model, run.effort.runs),
        peers: { 'three.js': () => timeParsing(`three.${kind}`, model, run.effort.runs) },
      });
      const name = `${format}, peak memory of the whole render`;
      yield contest(run, { name, unit: 'MB', limit: 200, ours: () => weighRender(model), peers: {} });
    }
  },
};
