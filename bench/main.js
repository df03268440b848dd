// `npm run bench`. docs/performance.md gives the method.
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { availableParallelism, cpus, loadavg, tmpdir } from 'node:os';
import { join } from 'node:path';
import { Command, Option } from 'commander';
import { browserCpu, browserGpu, script } from './rows/browser.js';
import { batch, oneShot } from './rows/f3d.js';
import { features } from './rows/features.js';
import { llvmpipe } from './rows/llvmpipe.js';
import { parsing } from './rows/parsing.js';
import { download, firstFrame } from './rows/startup.js';
import { attempt } from './support/contest.js';
import { figure, formatRow, troublesOf, writeDocs } from './support/report.js';
import { PEER_VERSIONS, ROOT } from './support/system.js';
import { EFFORTS } from './support/timing.js';

/** A row has a `title`, and `lines(run)`, which yields the lines of its table. */
const ROWS = {
  'one-shot': oneShot,
  llvmpipe,
  'browser-cpu': browserCpu,
  'browser-gpu': browserGpu,
  script,
  'first-frame': firstFrame,
  download,
  parsing,
  batch,
  features,
};

const options = new Command('npm run bench --')
  .description('Measures Catchlight and its peers on the same scenes.')
  .addOption(new Option('--only <rows...>', 'the rows to run').choices(Object.keys(ROWS)))
  .option('--case <words...>', 'only the lines whose name holds one of these')
  .option('--quick', 'fewer frames and runs, and no ten-times sizes')
  .option('--no-peers', 'measure Catchlight alone')
  .option('--json', 'print JSON')
  .addOption(new Option('--write-docs', 'fill in docs/performance.md').conflicts(['quick', 'case', 'peers']))
  .parse()
  .opts();

async function runRow(id, folder) {
  const row = { id, title: ROWS[id].title, notes: [], lines: [] };
  const run = {
    scratch: mkdtempSync(join(folder, 'inputs-')),
    quick: options.quick,
    peers: options.peers,
    effort: options.quick ? EFFORTS.quick : EFFORTS.full,
    wants: (name) => options.case?.some((word) => name.includes(word)) ?? true,
    note: (text) => row.notes.includes(text) || row.notes.push(text),
    keep(name, picture) {
      if (picture) writeFileSync(join(folder, `${`${id} ${name}`.replace(/\W+/g, '-')}.png`), picture);
      return picture;
    },
  };
  const start = performance.now();
  const trouble = await attempt(async () => {
    for await (const line of ROWS[id].lines(run)) {
      row.lines.push(line);
      if (process.stderr.isTTY) console.error(`${id}: ${line.name}`);
    }
  });
  rmSync(run.scratch, { recursive: true });
  return { ...row, ...trouble, seconds: (performance.now() - start) / 1000 };
}

const machine = `${availableParallelism()} cores of ${cpus()[0].model.trim()}, ${process.platform}, Node ${process.versions.node}`;
const folder = mkdtempSync(join(tmpdir(), 'catchlight-bench-'));
const report = { machine, loadAtStart: loadavg()[0], peers: PEER_VERSIONS, pictures: folder, rows: [] };
if (report.loadAtStart > availableParallelism()) console.error('The machine is busy, so these times will be off.');

for (const id of options.only ?? Object.keys(ROWS)) {
  const row = await runRow(id, folder);
  report.rows.push(row);
  if (!options.json) console.log(`## ${row.title} (${figure(row.seconds, ' s')})\n\n${formatRow(row, machine)}\n`);
}
console.log(options.json ? JSON.stringify(report, undefined, 2) : `The pictures are in ${folder}`);
if (options.writeDocs) writeDocs(join(ROOT, 'docs/performance.md'), report);

// A missed target is a result. A crash or a wrong picture is a failure.
const troubles = report.rows.flatMap((row) => [row, ...row.lines.flatMap(troublesOf)]);
process.exitCode = troubles.some(({ fault }) => fault) ? 1 : 0;
