// The viewer on a page of its own.
import '../../dist/browser/viewer.js';
import { elapsed } from '../support/timing.js';

const viewer = document.createElement('catchlight-viewer');
viewer.paused = true;
viewer.style.cssText = 'width: 100vw; height: 100vh';
document.querySelector('canvas').replaceWith(viewer);

async function show(address) {
  await new Promise((resolve, reject) => {
    viewer.addEventListener('frame', resolve);
    viewer.addEventListener('error', ({ error }) => reject(error));
    viewer.addEventListener('warning', ({ detail }) => reject(new Error(detail)));
    viewer.src = address;
  });
  await globalThis.gpuFinished();
}

const ACTIONS = {
  probe: () => viewer.probe(viewer.clientWidth / 2, viewer.clientHeight / 2),
  toPng: () => viewer.toPng(),
};

/** The time until the first picture of a file is finished, or that of the `action` which follows it. */
globalThis.timeViewer = async ({ address, action }) => {
  const first = await elapsed(() => show(address));
  return action ? elapsed(ACTIONS[action]) : first;
};
