// `node bench/against.js OTHER_CHECKOUT`: the processor time of a CPU frame, here and in another built checkout.
// The two take turns frame by frame, so the ratio means something even on a busy machine.
import { join, resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { buildScene } from './scenes/build.js';
import { pose, SCENES } from './scenes/scenes.js';
import { ROOT } from './support/system.js';
import { median } from './support/timing.js';

const CASES = ['lights-4', 'dense', 'lights-256', 'shadows', 'transparency'];
const SIZE = [1280, 720];
const FRAMES = { warmUp: 15, timed: 41 };

const [other] = process.argv.slice(2);
if (!other) {
  console.error('usage: node bench/against.js OTHER_CHECKOUT');
  process.exit(2);
}

async function open(checkout) {
  const library = await import(pathToFileURL(join(checkout, 'dist/node/index.js')));
  return { library, renderer: await library.createRenderer({ backend: 'cpu' }) };
}

/** Milliseconds, over all of the process's threads. */
async function processorTime(work) {
  const start = process.cpuUsage();
  await work();
  const { user, system } = process.cpuUsage(start);
  return (user + system) / 1000;
}

async function medianTimes(builds, description) {
  const { warmUp, timed } = FRAMES;
  const players = builds.map(({ library, renderer }) => ({ renderer, times: [], ...buildScene(library, description) }));
  for (let frame = 0; frame < warmUp + timed; frame++) {
    for (const player of players) {
      pose(description, frame, player);
      player.times.push(await processorTime(() => player.renderer.render(player.scene, { size: SIZE })));
    }
  }
  return players.map(({ times }) => median(times.slice(warmUp)));
}

const builds = [await open(resolve(other)), await open(ROOT)];
console.log(builds[1].renderer.description);
for (const name of CASES) {
  const [theirs, ours] = await medianTimes(builds, SCENES[name]());
  console.log(`${name}: ${theirs.toFixed(1)} ms there, ${ours.toFixed(1)} ms here, ${(ours / theirs).toFixed(2)}x`);
}
for (const { renderer } of builds) renderer.dispose();
